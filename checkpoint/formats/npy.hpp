// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

// The tensor is left unnamed.
Tensor read_npy(const std::shared_ptr<const InputFile>& file);

// What comes before the values of an FP32 array in C order.
std::string npy_header(const Shape& shape);

}  // namespace mxhw::io
