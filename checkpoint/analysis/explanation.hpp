// One block's encoding, step by step, for `mxhw explain`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint/analysis/width_error.hpp"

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
  int e8m0_code = 0;  // before any narrowing
  int base = 0;
  ScaleResult field;
  std::vector<ExplainedValue> values;  // without the padding
  Distortion distortion;

  bool is_nan() const { return e8m0_code == e8m0_nan; }
  int exponent() const { return base + field.scale - e8m0_bias; }  // of the scale that is used
  double scale() const;
  float largest_element() const;
  double rms_error() const;
  int block_bits() const { return config.block_size * config.format.bits + config.scale_bits; }
  double bits_per_value() const { return static_cast<double>(block_bits()) / config.block_size; }
};

// Rounds to FP32. Throws Error for a word that is not a number, or is beyond FP32's range.
float parse_value(const std::string& word);

// Without a base, a narrow scale takes the one that this block alone would give.
Explanation explain(const Config& config, const std::vector<float>& values, std::optional<int> base);

// Each takes the same values in one or more formats.
std::string explanation_text(const std::vector<Explanation>& formats);
std::string explanation_json(const std::vector<Explanation>& formats);

}  // namespace mxhw::analysis
