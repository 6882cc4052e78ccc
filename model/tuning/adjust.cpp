#include "model/reference/adjust.hpp"

#include <cmath>
#include <mxhw/tuning.hpp>
#include <vector>

#include "model/fast/float_environment.hpp"
#include "model/fast/kernels.hpp"
#include "model/tensor_checks.hpp"

namespace mxhw {

using namespace detail;

float gain_value(std::uint8_t code) {
  float value = 0;
  reference::store_bits(reference::pack_ieee(reference::fp32, reference::gain_of(code)), &value);
  return value;
}

std::uint8_t nearest_gain(float gain) {
  const std::uint32_t bits = reference::bits_at(&gain);
  if (bits == 0 || bits > reference::fp32.largest_code()) throw Error("a gain must be positive and finite");
  const auto wide_code = static_cast<int>(reference::round_shifted(
      bits, reference::fp32.mantissa_bits - gain_fraction_bits, Rounding::ties_even));
  return static_cast<std::uint8_t>(
      std::clamp(wide_code - ((e8m0_bias - gain_bias) << gain_fraction_bits), 0, 255));
}

void adjust(const Config& config, const float* values, Shape shape, const float* offsets,
            const std::uint8_t* gains, float* adjusted) {
  check_buffer(values, shape, "the buffer of values");
  check_buffer(adjusted, shape, "the buffer of results");
  if ((offsets == nullptr) != (gains == nullptr))
    throw Error("give both the offsets and the gains, or neither");
  if (shape.rows == 0) return;
  std::vector<float> own_offsets(shape.cols);
  std::vector<float> factors(shape.cols, 1);
  for (std::size_t col = 0; gains != nullptr && col < shape.cols; ++col) {
    reference::store_bits(reference::rounded_to(config.in_type, reference::bits_at(offsets + col)),
                          &own_offsets[col]);
    factors[col] = gain_value(gains[col]);
  }

  const fast::Kernels* kernels = fast::kernels();
  const fast::DefaultFloatEnvironment environment;
  for (std::size_t row = 0; row < shape.rows; ++row, values += shape.cols, adjusted += shape.cols) {
    std::size_t col = kernels == nullptr ? 0
                                         : kernels->adjust(config.in_type, values, shape.cols,
                                                           own_offsets.data(), factors.data(), adjusted);
    for (; col < shape.cols; ++col) {
      reference::store_bits(
          reference::adjusted(config.in_type, reference::bits_at(values + col),
                              reference::bits_at(&own_offsets[col]), nearest_gain(factors[col])),
          adjusted + col);
    }
  }
}

}  // namespace mxhw
