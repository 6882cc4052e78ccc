// One block's encoding, step by step, for `mxhw explain`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/analysis/width_error.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::analysis {

struct ExplainedValue {
  float value = 0;
  double scaled = 0;  // the value divided by the scale
  std::uint8_t code = 0;
  float element = 0;
  float decoded = 0;
  bool saturated = false;  // it lay beyond the largest element
  bool became_zero = false;

  double error() const { return double{decoded} - value; }
};

struct Explanation {
  Config config;
  float amax = 0;
  int e8m0_code = 0;  // the scale's exponent + 127, before any narrowing
  int fraction = 0;   // the bits of a mantissa that go with that code
  int base = 0;
  float global_scale = 1;
  ScaleResult field;
  std::vector<ExplainedValue> values;  // without the padding; or else the whole rotated block
  std::vector<float> given;            // under a rotation: the user's values,
  std::vector<float> restored;         // and what they decode to
  Distortion distortion;

  std::size_t given_count() const { return config.rotate ? given.size() : values.size(); }
  bool is_nan() const { return e8m0_code == e8m0_nan; }
  detail::ScaleKind kind() const { return detail::scale_of(config).kind; }
  double block_scale() const;  // what the field stands for
  double scale() const { return block_scale() * global_scale; }
  float largest_element() const;
  double rms_error() const;
  int block_bits() const { return config.block_size * config.format.bits + config.scale_bits; }
  double bits_per_value() const { return static_cast<double>(block_bits()) / config.block_size; }
};

// Rounds to FP32. Throws Error for a word that is not a number, or is beyond FP32's range.
float parse_value(const std::string& word);

// Without a base or a global scale, a format that needs one takes that which this block alone would give.
Explanation explain(const Config& config, const std::vector<float>& values, std::optional<int> base,
                    std::optional<float> global_scale);

// Each takes the same values in one or more formats.
std::string explanation_text(const std::vector<Explanation>& formats);
std::string explanation_json(const std::vector<Explanation>& formats);

}  // namespace mxhw::analysis
