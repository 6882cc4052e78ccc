// The checks of a caller's buffers, shapes and bases. Each throws Error.
#pragma once

#include <cstdint>
#include <mxhw/tensor.hpp>
#include <string>

#include "model/reference/number.hpp"

namespace mxhw::detail {

// The refusals stand apart so that the checks inline: a short call spends much of its time on them.
[[noreturn, gnu::noinline]] inline void refuse_null(const char* name) {
  throw Error(std::string(name) + " is null");
}

[[noreturn, gnu::noinline]] inline void refuse_base(const Config& config, int base, int greatest) {
  throw Error("the base must be 0 to " + std::to_string(greatest) + " with " +
              std::to_string(config.scale_bits - config.scale_mantissa) +
              (config.scale_mantissa > 0 ? " exponent" : " scale") + " bits, not " + std::to_string(base));
}

[[noreturn, gnu::noinline]] inline void refuse_global_scale() {
  throw Error("the global scale must be positive and finite");
}

[[noreturn, gnu::noinline]] inline void refuse_shape(Shape shape) {
  throw Error("a shape of " + std::to_string(shape.rows) + " by " + std::to_string(shape.cols) +
              " is too large for any buffer");
}

// No count of values, blocks or bytes can overflow, even with a block of padding on each row and a BlockInfo
// for each value.
inline void check_shape(Shape shape) {
  constexpr std::size_t most = PTRDIFF_MAX / sizeof(BlockInfo);
  std::size_t padded = 0;
  if (shape.cols > most || __builtin_mul_overflow(shape.rows, shape.cols + max_block_size, &padded) ||
      padded > most)
    refuse_shape(shape);
}

inline void check_buffer(const void* buffer, Shape shape, const char* name) {
  check_shape(shape);
  if (buffer == nullptr && shape.rows != 0 && shape.cols != 0) refuse_null(name);
}

inline void check_base(const Config& config, int base, int greatest) {
  if (config.is_narrow() && (base < 0 || base > greatest)) refuse_base(config, base, greatest);
}

inline void check_tensor(const Config& config, const TensorView& tensor) {
  check_buffer(tensor.elements, tensor.shape, "the buffer of elements");
  check_buffer(tensor.scales, tensor.shape, "the buffer of scales");
  check_base(config, tensor.base, e8m0_nan);
  if (!config.format.has_float_scale()) return;
  const std::uint32_t bits = reference::bits_at(&tensor.global_scale);
  if (bits == 0 || bits > reference::fp32.largest_code()) refuse_global_scale();
}

}  // namespace mxhw::detail
