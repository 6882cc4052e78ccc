// Opens whatever holds the user's numbers.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checkpoint/tensor.hpp"

namespace mxhw::io {

struct Input {
  std::string path;
  bool is_checkpoint = false;   // safetensors, rather than the one array of a .npy or text file
  std::vector<Tensor> tensors;  // by name, with "h.2" before "h.10"
  std::map<std::string, std::string> metadata;
  std::string model_type;  // from config.json, if there is one
  std::string note;        // what was passed over, or could have been meant otherwise

  // For each tensor of an MXFP4 checkpoint, the two that store it.
  std::map<std::string, std::vector<Tensor>> parts;
};

// A .npy, text or safetensors file, a shard index, a model's folder or its Hugging Face cache folder.
// Throws Error, naming the file, the place and the remedy.
Input open_input(const std::filesystem::path& path);

// One file's contents, of whichever kind they are.
Input read_file(const std::shared_ptr<const InputFile>& file);

}  // namespace mxhw::io
