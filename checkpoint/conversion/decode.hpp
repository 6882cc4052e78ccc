// Turns a packed file, or a quantised checkpoint, back into floats.
#pragma once

#include <filesystem>
#include <mxhw/config.hpp>
#include <string>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

// Throws Error unless the name ends in .safetensors or, for FP32, in .npy.
void check_decoded_name(const std::filesystem::path& output, FloatType type);

// Tensors that are not quantised pass through unchanged. Returns what the user should be told, if anything.
std::string decode_input(const Input& input, const std::filesystem::path& output, FloatType type);

}  // namespace mxhw::io
