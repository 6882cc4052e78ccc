// Finds a checkpoint's files: in a model's folder, in the Hugging Face cache, or through a shard index.
#pragma once

#include <filesystem>

#include "checkpoint/formats/input.hpp"

namespace mxhw::io {

// The folder that holds the files: for a model's folder in the Hugging Face cache, its current snapshot.
std::filesystem::path snapshot_of(const std::filesystem::path& folder);

// Both give the shards' tensors together, as they are stored.
Input read_folder(const std::filesystem::path& folder);
Input read_shards(const InputFile& index);

}  // namespace mxhw::io
