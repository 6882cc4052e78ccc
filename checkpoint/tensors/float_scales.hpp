// The float scales of a quantised tensor: FP8's by tile, and NVFP4's global one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

// Scales the values that start at this stored index, and rounds each once, to the tensor's read_as.
void apply_float_scales(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values);

}  // namespace mxhw::io
