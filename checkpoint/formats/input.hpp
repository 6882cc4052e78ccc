// Opens whatever holds the user's numbers.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checkpoint/formats/model_config.hpp"
#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

struct Input {
  std::string path;
  bool is_checkpoint = false;  // safetensors or GGUF, rather than the one array of a .npy or text file
  bool is_gguf = false;
  std::vector<Tensor> tensors;  // by name, with "h.2" before "h.10"
  std::map<std::string, std::string> metadata;
  ModelConfig model;
  std::string note;  // what was passed over, or could have been meant otherwise

  // For each tensor that safetensors cannot hold as it is, those that store it unchanged.
  std::map<std::string, std::vector<Tensor>> parts;
};

// Adds it to a note that does not have it yet.
void add_sentence(std::string& note, const std::string& sentence);

// The metadata for a file in which these tensors are stored anew: without what describes their old form.
std::map<std::string, std::string> metadata_without(const Input& input,
                                                    const std::vector<std::string>& converted);

// A .npy, text, safetensors or GGUF file, a shard index, a model's folder or its Hugging Face cache folder,
// or a tuned folder. Throws Error, naming the file, the place and the remedy.
Input open_input(const std::filesystem::path& path);

// One file's contents, of whichever kind they are.
Input read_file(const std::shared_ptr<const InputFile>& file);

}  // namespace mxhw::io
