// The rotation of whole tensors. The arguments have been checked.
#pragma once

#include <mxhw/tensor.hpp>
#include <vector>

namespace mxhw::detail {

inline Shape padded_shape(const Config& config, Shape shape) {
  return {shape.rows, blocks_per_row(config, shape.cols) * static_cast<std::size_t>(config.block_size)};
}

// Of padded_shape().
std::vector<float> rotated_tensor(const Config& config, const float* values, Shape shape);

void decode_rotated(const Config& config, const TensorView& tensor, float* values);
void decode_rotated(const Config& config, const TensorView& tensor, std::uint16_t* bf16_bits);

}  // namespace mxhw::detail
