// A model in GGUF, the format of llama.cpp.
#pragma once

#include <memory>
#include <string_view>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

inline constexpr std::string_view gguf_magic = "GGUF";

// Any shard stands for the whole model. MXFP4 and NVFP4 tensors get an encoding; those of other block types
// have no values.
Input read_gguf(const std::shared_ptr<const InputFile>& file);

}  // namespace mxhw::io
