// Random runs for a GPU's sum. A term's low bits show only where greater terms cancel, so these often do.
#pragma once

#include "model/spec/accumulator.hpp"
#include "tb/stimulus/term_composer.hpp"

namespace mxhw::tb {

class StepComposer {
 public:
  StepComposer(const Config& config, Random& random)
      : config_(config),
        step_(detail::accumulator_of(config).step),
        random_(random),
        pairs_(config, random) {}

  Run compose();
  // An FP32 value for a run to start from: often near its terms, or one that cancels some of them.
  std::uint32_t start_for(const Run& run);

 private:
  int exponent_of_field_0() const;
  int draw_field_sum();
  Pair beat(int field_sum, bool is_anchor);
  void fill(Pair& pair, int first_lane, int lanes, bool is_anchor);
  std::uint8_t nonzero_code(const Operand& operand, int greatest);
  double product(const Pair& pair, int lane) const;
  std::uint32_t float_near(int exponent);

  Config config_;
  detail::StepSpec step_;
  Random& random_;
  PairComposer pairs_;
};

}  // namespace mxhw::tb
