// A fixed-point number wide enough to hold any sum of scaled block products exactly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "model/reference/number.hpp"

namespace mxhw::detail::reference {

// Two's complement, from 2^-320 to 2^703. The smallest step of a product is 2^-300. The largest block
// product, under two narrow scales with base 255, is below 2^553, which leaves room for any number of them.
class FixedPoint {
 public:
  // Adds term * 2^exponent.
  void add(Int128 term, int exponent);

  // The value, with the bits below its first 62 ORed into the last: enough to round correctly. Zero is +0.
  Number value() const;

 private:
  static constexpr int lowest_exponent = -320;
  std::array<std::uint64_t, 16> words_{};
};

}  // namespace mxhw::detail::reference
