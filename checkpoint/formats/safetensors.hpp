// The safetensors container: a JSON header, then the tensors' bytes.
#pragma once

#include <memory>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

inline constexpr const char* metadata_key = "__metadata__";

// Fills `tensors`, as they are stored, and `metadata`.
Input read_safetensors(const std::shared_ptr<const InputFile>& file);

}  // namespace mxhw::io
