// A tensor's values in the order in which its file stores them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

// For each axis, how many stored values apart its neighbours are.
Shape strides_of(const Tensor& tensor);

// Quantised values are decoded and rounded once, to the tensor's read_as. They do not include their padding.
void read_stored(const Tensor& tensor, std::uint64_t first, std::size_t count, float* values);

}  // namespace mxhw::io
