// The accumulators that take a block at a time. Each adds finite terms, sum * 2^exponent, and rounds its own
// way.
#pragma once

#include <mxhw/mac.hpp>
#include <mxhw/unit.hpp>

#include "model/reference/fixed_point.hpp"

namespace mxhw::detail::reference {

class RoundingAccumulator {
 public:
  void add(Int128 sum, int exponent);
  Number value() const { return value_; }

 private:
  Number value_;  // always an FP32 value
};

class TruncatingAccumulator {
 public:
  // `sum_bits` is the width of a term: the dot unit's out_sum, times the scales' significands.
  explicit TruncatingAccumulator(int sum_bits) : sum_bits_(sum_bits) {}
  void add(Int128 sum, int exponent);
  Number value() const;

 private:
  int sum_bits_;
  bool empty_ = true;
  std::int64_t significand_ = 0;
  int exponent_ = 0;
};

// Of the flags that a sum's terms raised, keeps at most one of NaN and the infinities.
std::uint8_t resolve_specials(std::uint8_t flags);

// The MAC's output, from its accumulator and the flags that the run raised.
MacResult mac_result(const Number& accumulated, std::uint8_t flags);

// The same result, but with a NaN in the bits that the configuration's accumulator gives it.
MacResult with_own_nan(const Config& config, MacResult result);

}  // namespace mxhw::detail::reference
