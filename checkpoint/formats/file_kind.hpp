#pragma once

#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {

enum class FileKind { npy, safetensors, gguf, json, text };

// By the first bytes, and failing that by the name's ending. Throws Error, with the remedy, for a kind of
// file that is often mistaken for these.
FileKind kind_of(const InputFile& file);

}  // namespace mxhw::io
