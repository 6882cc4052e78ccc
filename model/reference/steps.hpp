// A GPU's accumulator, which adds a few exact terms at a time as its StepSpec says.
#pragma once

#include <array>

#include "model/reference/number.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::detail::reference {

// value * 2^exponent.
struct StepTerm {
  std::int32_t value = 0;
  int exponent = 0;
  int nominal_exponent = 0;
  bool takes_part = false;  // one that does not is zero
};

class SteppingAccumulator {
 public:
  explicit SteppingAccumulator(const StepSpec& step, std::uint32_t start_bits = 0)
      : step_(step), sum_bits_(start_bits) {}

  void add(const StepTerm& term);

  // With the last step filled with zeros.
  Number value() const { return unpack(fp32, stepped()); }

 private:
  std::uint32_t stepped() const;

  StepSpec step_;
  std::uint32_t sum_bits_;  // before the waiting terms
  int waiting_ = 0;
  std::array<StepTerm, blackwell.other_pairs.terms> terms_{};
};

}  // namespace mxhw::detail::reference
