// What each accumulator is. Ask for a fact, or switch on the kind with no default, so that the compiler
// points to every place that a new kind concerns.
#pragma once

#include <cstdint>
#include <mxhw/unit.hpp>

namespace mxhw::detail {

// How a GPU's matrix instruction adds. A run is cut into steps. Each takes the FP32 sum so far and some exact
// terms, cuts them all toward zero at `window` bits below the greatest of their nominal exponents and the
// floor, adds them, and cuts the sum toward zero to FP32.
struct StepSpec {
  int terms = 0;  // in a step
  int group = 0;  // the products that a term sums
  int window = 0;
  int floor = 0;

  // Otherwise a term's nominal exponent is its scales' alone.
  bool counts_elements() const { return group == 1; }
};

// Another GPU is another row, and a value of Accumulator.
struct GpuSpec {
  Accumulator kind;
  StepSpec fp4_by_fp4;
  StepSpec other_pairs;
  std::uint32_t nan_bits;
};

// As MMA-Sim (arXiv:2511.10909) found them.
inline constexpr GpuSpec blackwell{Accumulator::blackwell, {4, 16, 35, -139}, {32, 1, 25, -133}, 0x7FFFFFFF};

struct AccumulatorSpec {
  Accumulator kind = Accumulator::fp32;
  // Nothing is lost before the read-out, so blocks may come in any order, and the loop is one short add.
  bool is_exact = false;
  int window = 0;      // the bits that it keeps, cutting all below; 0 if it cuts none
  int max_blocks = 0;  // of a run; 0 for no limit
  StepSpec step{};     // of a GPU's sum, which starts from a given FP32 value
  std::uint32_t nan_bits = 0x7FC00000;

  bool adds_in_steps() const { return step.terms > 0; }
  bool limits_runs() const { return max_blocks > 0; }
  bool is_too_long(std::uint64_t blocks) const {
    return limits_runs() && blocks > static_cast<std::uint64_t>(max_blocks);
  }
};

inline AccumulatorSpec accumulator_of(const GpuSpec& gpu, const Config& config) {
  const bool is_fp4_by_fp4 = config.format.bits == 4 && config.format_b.value_or(config.format).bits == 4;
  return {gpu.kind, false, 0, 0, is_fp4_by_fp4 ? gpu.fp4_by_fp4 : gpu.other_pairs, gpu.nan_bits};
}

inline AccumulatorSpec accumulator_of(const Config& config) {
  switch (config.acc) {
    case Accumulator::exact:
      return {config.acc, true, 0, config.max_blocks};
    case Accumulator::truncate:
      return {config.acc, false, truncate_bits, 0};
    case Accumulator::blackwell:
      return accumulator_of(blackwell, config);
    case Accumulator::fp32:
      break;
  }
  return {};
}

}  // namespace mxhw::detail
