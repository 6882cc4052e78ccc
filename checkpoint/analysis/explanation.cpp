#include "checkpoint/analysis/explanation.hpp"

#include <fmt/format.h>

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <mxhw/tuning.hpp>

#include "model/reference/block.hpp"
#include "model/reference/scale.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::analysis {
namespace {

void check_base(const Config& config, int base) {
  const detail::ScaleSpec scale = detail::scale_of(config);
  if (scale.has_base() && base > scale.greatest_base()) {
    throw Error(fmt::format("--base can be at most {} with {} {} bits", scale.greatest_base(),
                            scale.exponent_bits, scale.is_power_of_two() ? "scale" : "exponent"));
  }
}

Distortion distortion_of(const std::vector<float>& values, const std::vector<float>& decoded) {
  Distortion distortion(values, decoded);
  if (std::isnan(distortion.noise)) distortion.max_error = distortion.noise;
  return distortion;
}

}  // namespace

double Explanation::block_scale() const {
  if (is_nan()) return std::nan("");
  const auto number = detail::reference::field_value(detail::scale_of(config), field.scale, base);
  return std::ldexp(static_cast<double>(number.significand), number.exponent);
}

float Explanation::largest_element() const {
  return element_value(config.format, static_cast<std::uint8_t>(config.format.largest_code()));
}

double Explanation::rms_error() const {
  return std::sqrt(distortion.noise / static_cast<double>(given_count()));
}

float parse_value(const std::string& word) {
  char* end = nullptr;
  errno = 0;
  const float value = std::strtof(word.c_str(), &end);
  if (word.empty() || *end != '\0') throw Error(fmt::format("'{}' is not a number", word));
  if (errno == ERANGE && std::isinf(value)) throw Error(fmt::format("{} is beyond FP32's range", word));
  return value;
}

namespace {

// The steps are those of the rotated values, as weights. The totals are those of the user's own.
Explanation explain_rotated(const Config& config, const std::vector<float>& values, std::optional<int> base,
                            std::optional<float> global_scale) {
  const Shape shape{1, values.size()};
  std::vector<float> rotated(config.block_size);
  rotate(config, values.data(), shape, rotated.data());
  Explanation result = explain(detail::without_rotation(config), rotated, base, global_scale);
  result.config = config;
  std::vector<std::uint8_t> elements(block_bytes(config));
  std::uint8_t scale = 0;
  encode(config, values.data(), shape, elements.data(), &scale, result.base, result.global_scale);
  result.given = result.restored = values;
  decode(config, {elements.data(), &scale, shape, result.base, result.global_scale}, result.restored.data());
  result.distortion = distortion_of(values, result.restored);
  return result;
}

}  // namespace

Explanation explain(const Config& config, const std::vector<float>& values, std::optional<int> base,
                    std::optional<float> global_scale) {
  const std::size_t block_size = config.block_size;
  if (values.empty()) throw Error("give at least one value");
  if (values.size() > block_size) {
    throw Error(fmt::format("{} values do not fit one block of {}; give fewer, or a greater --block-size",
                            values.size(), block_size));
  }
  if (base) check_base(config, *base);
  if (config.rotate) return explain_rotated(config, values, base, global_scale);
  std::vector<float> block = values;
  block.resize(block_size);
  const BlockInfo info = scan_block(config, block.data());
  const detail::ScaleSpec scale = detail::scale_of(config);
  if (!info.is_finite() && !scale.has_nan) {
    throw Error("the block holds a NaN or an infinity, which a narrow scale can store only with --scale-nan");
  }
  Span span;
  span.add(info);

  Explanation result;
  result.config = config;
  result.amax = std::bit_cast<float>(info.amax_bits);
  result.e8m0_code = info.code;
  result.fraction = info.fraction;
  if (scale.has_base()) result.base = base.value_or(span.base(config));
  if (config.format.has_float_scale()) {
    result.global_scale = global_scale.value_or(
        detail::reference::own_global_scale(config, finite_amax(values.data(), {1, values.size()})));
  }
  const auto factor = detail::reference::tensor_factor(config, result.global_scale);
  std::vector<std::uint8_t> codes(block_size);
  std::vector<float> decoded(block_size);
  result.field = detail::reference::encode_block(config, block.data(), codes.data(), result.base, factor);
  detail::reference::decode_block(config, {codes.data(), result.field.scale, result.base}, factor,
                                  decoded.data());
  if (config.format.has_float_scale() && info.is_finite() && !info.is_zero())
    result.e8m0_code = std::ilogb(result.block_scale()) + e8m0_bias;
  result.distortion = distortion_of(values, decoded);

  for (std::size_t i = 0; i < values.size(); ++i) {
    const double scaled = result.scale() == 0 ? 0 : values[i] / result.scale();
    result.values.push_back({values[i], scaled, codes[i], element_value(config.format, codes[i]), decoded[i],
                             std::abs(scaled) > result.largest_element(), values[i] != 0 && decoded[i] == 0});
  }
  return result;
}

}  // namespace mxhw::analysis
