#include "checkpoint/analysis/explanation.hpp"

#include <fmt/core.h>

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>

namespace mxhw::analysis {
namespace {

void check_base(const Config& config, int base) {
  if (!config.is_narrow()) throw Error("--base needs a narrow scale: add --scale-bits, from 1 to 7");
  const int greatest = e8m0_nan - config.scale_codes();
  if (base > greatest) {
    throw Error(fmt::format("--base can be at most {} with {} scale bits", greatest, config.scale_bits));
  }
}

}  // namespace

double Explanation::scale() const { return is_nan() ? std::nan("") : std::ldexp(1.0, exponent()); }

float Explanation::largest_element() const {
  return element_value(config.format, static_cast<std::uint8_t>(config.format.largest_code()));
}

double Explanation::rms_error() const {
  return std::sqrt(distortion.noise / static_cast<double>(values.size()));
}

float parse_value(const std::string& word) {
  char* end = nullptr;
  errno = 0;
  const float value = std::strtof(word.c_str(), &end);
  if (word.empty() || *end != '\0') throw Error(fmt::format("'{}' is not a number", word));
  if (errno == ERANGE && std::isinf(value)) throw Error(fmt::format("{} is beyond FP32's range", word));
  return value;
}

Explanation explain(const Config& config, const std::vector<float>& values, std::optional<int> base) {
  const std::size_t block_size = config.block_size;
  if (values.empty()) throw Error("give at least one value");
  if (values.size() > block_size) {
    throw Error(fmt::format("{} values do not fit one block of {}; give fewer, or a greater --block-size",
                            values.size(), block_size));
  }
  if (base) check_base(config, *base);
  std::vector<float> block = values;
  block.resize(block_size);
  const BlockInfo info = scan_block(config, block.data());
  if (!info.is_finite() && config.is_narrow() && !config.scale_nan) {
    throw Error("the block holds a NaN or an infinity, which a narrow scale can store only with --scale-nan");
  }
  Span span;
  span.add(info);

  Explanation result;
  result.config = config;
  result.amax = std::bit_cast<float>(info.amax_bits);
  result.e8m0_code = info.code;
  result.base = base.value_or(span.base(config));
  std::vector<std::uint8_t> codes(block_size);
  std::vector<float> decoded(block_size);
  result.field = encode_block(config, block.data(), codes.data(), result.base);
  decode_block(config, {codes.data(), result.field.scale, result.base}, decoded.data());
  result.distortion = Distortion(values, decoded);
  if (std::isnan(result.distortion.noise)) result.distortion.max_error = result.distortion.noise;

  for (std::size_t i = 0; i < values.size(); ++i) {
    const double scaled = values[i] / result.scale();
    result.values.push_back({values[i], scaled, codes[i], element_value(config.format, codes[i]), decoded[i],
                             std::abs(scaled) > result.largest_element(), values[i] != 0 && decoded[i] == 0});
  }
  return result;
}

}  // namespace mxhw::analysis
