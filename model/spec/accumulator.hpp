// What each accumulator is. Ask for a fact, or switch on the kind with no default, so that the compiler
// points to every place that a new kind concerns.
#pragma once

#include <cstdint>
#include <mxhw/unit.hpp>

namespace mxhw::detail {

struct AccumulatorSpec {
  Accumulator kind = Accumulator::fp32;
  // Nothing is lost before the read-out, so blocks may come in any order, and the loop is one short add.
  bool is_exact = false;
  int window = 0;      // the bits that it keeps, cutting all below; 0 if it cuts none
  int max_blocks = 0;  // of a run; 0 for no limit

  bool limits_runs() const { return max_blocks > 0; }
  bool is_too_long(std::uint64_t blocks) const {
    return limits_runs() && blocks > static_cast<std::uint64_t>(max_blocks);
  }
};

inline AccumulatorSpec accumulator_of(const Config& config) {
  switch (config.acc) {
    case Accumulator::exact:
      return {config.acc, true, 0, config.max_blocks};
    case Accumulator::truncate:
      return {config.acc, false, truncate_bits, 0};
    case Accumulator::fp32:
      break;
  }
  return {};
}

}  // namespace mxhw::detail
