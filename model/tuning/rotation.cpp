#include "model/tuning/rotation.hpp"

#include <cmath>
#include <limits>
#include <mxhw/tuning.hpp>

#include "model/fast/float_environment.hpp"
#include "model/fast/kernels.hpp"
#include "model/reference/number.hpp"
#include "model/reference/rotation.hpp"
#include "model/spec/operand.hpp"
#include "model/tensor_checks.hpp"

namespace mxhw {

using namespace detail;

namespace {

using WideBlock = std::array<double, max_block_size>;

// Offline, so in doubles, which leaves one rounding that matters.
void rotate_wide(const float* values, int size, double factor, WideBlock& rotated) {
  std::copy_n(values, size, rotated.begin());
  reference::hadamard(rotated.data(), size);
  for (int i = 0; i < size; ++i) rotated[i] *= factor;
}

void narrow(double wide, float& value) {
  value = std::isnan(wide) ? std::numeric_limits<float>::quiet_NaN() : static_cast<float>(wide);
}

void narrow(double wide, std::uint16_t& bf16_bits) {
  reference::Number number{std::isnan(wide) ? reference::Kind::nan : reference::Kind::infinity,
                           std::signbit(wide)};
  if (std::isfinite(wide)) {
    constexpr int digits = std::numeric_limits<double>::digits;
    number.kind = reference::Kind::finite;
    number.significand =
        static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(wide), &number.exponent), digits));
    number.exponent -= digits;
  }
  bf16_bits = static_cast<std::uint16_t>(reference::pack_ieee(reference::bf16, number));
}

void rotate_block(const Config& config, const fast::Kernels* kernels, const float* values, float* rotated) {
  const int size = config.block_size;
  if (!config.is_activations) {
    WideBlock wide;
    rotate_wide(values, size, 1.0 / size, wide);
    for (int i = 0; i < size; ++i) narrow(wide[i], rotated[i]);
  } else if (kernels == nullptr || !kernels->rotate(values, static_cast<std::size_t>(size), rotated)) {
    std::copy_n(reference::rotated_block(config, values).begin(), size, rotated);
  }
}

template <typename Value>
void decode_and_rotate_back(const Config& config, const TensorView& tensor, Value* values) {
  const auto size = static_cast<std::size_t>(config.block_size);
  const std::size_t blocks = blocks_per_row(config, tensor.shape.cols);
  const fast::DefaultFloatEnvironment environment;
  // g comes last, so that all before it is exact.
  const double factor = (config.format.has_float_scale() ? double{tensor.global_scale} : 1) /
                        (config.is_activations ? config.block_size : 1);
  std::vector<float> stored(blocks * size);
  WideBlock wide;
  for (std::size_t row = 0; row < tensor.shape.rows && blocks > 0; ++row) {
    const TensorView one{tensor.elements + row * blocks * block_bytes(config),
                         tensor.scales + row * blocks,
                         {1, stored.size()},
                         tensor.base};
    decode(without_rotation(config), one, stored.data());
    for (std::size_t col = 0; col < tensor.shape.cols; col += size) {
      rotate_wide(&stored[col], config.block_size, factor, wide);
      for (std::size_t i = 0; i < std::min(size, tensor.shape.cols - col); ++i) narrow(wide[i], *values++);
    }
  }
}

}  // namespace

void rotate(const Config& config, const float* values, Shape shape, float* rotated) {
  validate_one_pair(config);
  check_buffer(values, shape, "the buffer of values");
  check_buffer(rotated, shape, "the buffer of results");
  const auto size = static_cast<std::size_t>(config.block_size);
  const fast::Kernels* kernels = fast::kernels();
  const fast::DefaultFloatEnvironment environment;
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t col = 0; col < shape.cols; col += size, rotated += size) {
      const float* block = values + row * shape.cols + col;
      if (!config.rotate || shape.cols - col < size) {
        std::fill(std::copy_n(block, std::min(size, shape.cols - col), rotated), rotated + size, 0.0F);
        block = rotated;
      }
      if (config.rotate) rotate_block(config, kernels, block, rotated);
    }
  }
}

namespace detail {

std::vector<float> rotated_tensor(const Config& config, const float* values, Shape shape) {
  std::vector<float> rotated(shape.rows * padded_shape(config, shape).cols);
  rotate(config, values, shape, rotated.data());
  return rotated;
}

void decode_rotated(const Config& config, const TensorView& tensor, float* values) {
  decode_and_rotate_back(config, tensor, values);
}

void decode_rotated(const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits) {
  decode_and_rotate_back(config, tensor, bf16_bits);
}

}  // namespace detail
}  // namespace mxhw
