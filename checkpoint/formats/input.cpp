#include "checkpoint/formats/input.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "checkpoint/formats/checkpoint_folder.hpp"
#include "checkpoint/formats/file_kind.hpp"
#include "checkpoint/formats/gguf.hpp"
#include "checkpoint/formats/layouts.hpp"
#include "checkpoint/formats/npy.hpp"
#include "checkpoint/formats/packed_format.hpp"
#include "checkpoint/formats/safetensors.hpp"
#include "checkpoint/formats/shard_name.hpp"
#include "checkpoint/formats/sort_tensors.hpp"
#include "checkpoint/formats/text.hpp"
#include "checkpoint/formats/tuned_folder.hpp"
#include "support/file_guard.hpp"

namespace mxhw::io {
namespace fs = std::filesystem;
namespace {

Input read_as_stored(const std::shared_ptr<const InputFile>& file) {
  const FileKind kind = kind_of(*file);
  if (kind == FileKind::safetensors) return read_safetensors(file);
  if (kind == FileKind::gguf) return read_gguf(file);
  if (kind == FileKind::json) return read_shards(*file);

  Input input;
  input.tensors.push_back(kind == FileKind::npy ? read_npy(file) : read_text(*file, input.note));
  input.tensors.front().name = fs::path(file->name()).stem();
  return input;
}

Input in_order(Input input, const std::string& path) {
  input.path = path;
  sort_tensors(input.tensors, [](const Tensor& a, const Tensor& b) {
    return ::strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return input;
}

Input with_weights_joined(Input input, const std::string& path) {
  input.path = path;
  if (is_packed(input)) {
    // The configuration beside it is that of its source.
    input.model.method.clear();
    join_packed_pairs(input);
    mark_quantised_parts(input);
  } else if (input.is_checkpoint && !input.is_gguf) {
    join_quantised_weights(input);
  }
  return in_order(std::move(input), path);
}

}  // namespace

void add_sentence(std::string& note, const std::string& sentence) {
  if (note.find(sentence) == std::string::npos) note += (note.empty() ? "" : " ") + sentence;
}

std::map<std::string, std::string> metadata_without(const Input& input,
                                                    const std::vector<std::string>& converted) {
  std::map<std::string, std::string> metadata = input.metadata;
  for (const std::string& name : converted) {
    // torchao describes each weight under its name, and lists those names.
    if (input.parts.contains(name) && metadata.erase(name) != 0) metadata.erase("tensor_names");
  }
  return metadata;
}

Input read_file(const std::shared_ptr<const InputFile>& file) {
  return with_weights_joined(read_as_stored(file), file->name());
}

Input open_input(const fs::path& path) {
  if (path.empty()) throw Error("the input's name is empty");
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  if (is_folder && is_tuned_folder(path)) return in_order(read_tuned_folder(path), path);
  const fs::path folder = is_folder ? snapshot_of(path) : path.parent_path();
  Input input = is_folder ? read_folder(folder) : read_as_stored(InputFile::open(path));
  if (input.is_checkpoint && !input.is_gguf) {
    if (const auto shard = shard_name_of(path); shard && shard->count > 1 && !is_folder) {
      add_sentence(
          input.note,
          fmt::format("This is shard {} of {}, so no answer for the whole model; name its folder for that.",
                      shard->number, shard->count));
    }
    for (const char* name : model_config_files) support::note_input(folder / name);
    input.model = read_model_config(folder);
  }
  return with_weights_joined(std::move(input), path == "-" ? "stdin" : path.string());
}

}  // namespace mxhw::io
