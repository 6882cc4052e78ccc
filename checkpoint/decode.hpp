// Turns a packed file, or an MXFP4 checkpoint, back into floats.
#pragma once

#include <filesystem>
#include <mxhw/config.hpp>

#include "checkpoint/input.hpp"

namespace mxhw::io {

// Throws Error unless the name ends in .safetensors or, for FP32, in .npy.
void check_decoded_name(const std::filesystem::path& output, FloatType type);

// Tensors with no encoding pass through unchanged.
void decode_input(const Input& input, const std::filesystem::path& output, FloatType type);

}  // namespace mxhw::io
