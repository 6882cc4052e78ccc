#include "checkpoint/formats/checkpoint_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "checkpoint/formats/file_kind.hpp"
#include "checkpoint/formats/gguf.hpp"
#include "checkpoint/formats/json.hpp"
#include "checkpoint/formats/safetensors.hpp"
#include "checkpoint/formats/shard_name.hpp"
#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {
namespace fs = std::filesystem;
namespace {

bool is_present(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

std::vector<fs::path> entries_ending(const fs::path& folder, std::string_view ending) {
  std::error_code error;
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(ending) && !name.starts_with('.')) paths.push_back(entry.path());
  }
  if (error) throw Error(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::sort(paths.begin(), paths.end());
  return paths;
}

// Gathers shards into one input.
class Shards {
 public:
  // Of a tensor that is in two shards, the index says which counts.
  explicit Shards(std::map<std::string, std::string> indexed_homes = {})
      : indexed_(std::move(indexed_homes)) {}

  void add(const fs::path& path) {
    if (!is_present(path)) throw missing_shard(path);
    const auto file = InputFile::open(path);
    if (kind_of(*file) != FileKind::safetensors) throw file->error("is not safetensors, as a shard must be");
    Input shard = read_safetensors(file);
    check_tensor_count(input_.tensors.size() + strays_.size() + shard.tensors.size(),
                       path.string() + " and the shards before it");
    for (Tensor& tensor : shard.tensors) {
      if (const auto home = indexed_.find(tensor.name);
          home != indexed_.end() && home->second != path.string()) {
        strays_.push_back(std::move(tensor));
        continue;
      }
      if (const auto [other, is_new] = homes_.emplace(tensor.name, path); !is_new) {
        throw Error(fmt::format("{} is also in {}; name the one file or index to read", place_of(tensor),
                                other->second));
      }
      input_.tensors.push_back(std::move(tensor));
    }
    input_.metadata.merge(shard.metadata);
  }

  Input take() {
    // A copy in another shard serves only where the index is wrong.
    std::vector<std::string> copies;
    for (Tensor& tensor : strays_) {
      if (homes_.emplace(tensor.name, tensor.data.file->name()).second) {
        input_.tensors.push_back(std::move(tensor));
      } else {
        copies.push_back(tensor.name);
      }
    }
    if (!copies.empty())
      add_sentence(input_.note, fmt::format("Of tensors in two shards ({}), the indexed copy was read.",
                                            first_few(copies)));
    input_.is_checkpoint = true;
    return std::move(input_);
  }

 private:
  Input input_;
  std::map<std::string, std::string> homes_;
  std::map<std::string, std::string> indexed_;
  std::vector<Tensor> strays_;
};

// Shards named as model-00002-of-00005.safetensors show, even with no index, whether one is missing.
void check_numbering(const fs::path& shard) {
  const std::optional<ShardName> name = shard_name_of(shard);
  if (!name) return;
  for (const unsigned neighbour : {name->number - 1, name->number + 1}) {
    const fs::path path = name->path_of(neighbour);
    if (neighbour >= 1 && neighbour <= name->count && !is_present(path)) throw missing_shard(path);
  }
}

Error no_checkpoint(const fs::path& folder) {
  for (const char* ending : {".bin", ".pt", ".pth"}) {
    for (const fs::path& path : entries_ending(folder, ending))
      kind_of(*InputFile::open(path));  // names a pickle
  }
  return Error{fmt::format("{}: holds no .safetensors file, and no .gguf; name a model's folder, or a file",
                           folder.string())};
}

// A projector for images is no part of the language model.
Input read_gguf_folder(const fs::path& folder, std::vector<fs::path> files) {
  const auto is_projector = [](const fs::path& path) {
    return path.filename().string().find("mmproj") != std::string::npos;
  };
  if (!std::all_of(files.begin(), files.end(), is_projector)) std::erase_if(files, is_projector);
  std::set<std::string> models;
  for (const fs::path& file : files) models.insert(shard_name_of(file).value_or(ShardName{file}).prefix);
  if (models.size() > 1) {
    throw Error(
        fmt::format("{}: holds {} GGUF models; name the file of one", folder.string(), models.size()));
  }
  return read_gguf(InputFile::open(files.front()));
}

Input read_safetensors_folder(const fs::path& folder, const std::vector<fs::path>& files) {
  const std::vector<fs::path> indexes = entries_ending(folder, ".safetensors.index.json");
  const fs::path usual_file = folder / "model.safetensors";
  const fs::path usual_index = folder / "model.safetensors.index.json";
  Shards shards;
  if (is_present(usual_file)) {
    shards.add(usual_file);
  } else if (is_present(usual_index) || indexes.size() == 1) {
    return read_shards(*InputFile::open(indexes.size() == 1 ? indexes.front() : usual_index));
  } else if (files.empty()) {
    throw no_checkpoint(folder);
  } else {
    for (const fs::path& file : files) {
      check_numbering(file);
      shards.add(file);
    }
  }
  return shards.take();
}

void note_files_not_read(const std::vector<fs::path>& files, Input& input) {
  std::set<std::string> sources;
  for (const Tensor& tensor : input.tensors) sources.insert(tensor.data.file->name());
  std::vector<std::string> read;
  std::vector<std::string> unread;
  for (const fs::path& file : files) (sources.contains(file) ? read : unread).push_back(file.filename());
  if (read.empty() || unread.empty()) return;
  add_sentence(
      input.note,
      fmt::format("Of the folder's files, mxhw read {}, and not {}; name a file or an index to read another.",
                  first_few(read), first_few(unread)));
}

}  // namespace

fs::path snapshot_of(const fs::path& folder) {
  const fs::path snapshots = folder / "snapshots";
  if (!is_present(snapshots) || !entries_ending(folder, ".safetensors").empty()) return folder;
  if (is_present(folder / "refs/main")) {
    const std::string revision = InputFile::open(folder / "refs/main")->text(0, FILENAME_MAX);
    return snapshots / revision.substr(0, revision.find_first_of(" \r\n"));
  }
  const std::vector<fs::path> revisions = entries_ending(snapshots, "");
  if (revisions.size() != 1) {
    throw Error(
        fmt::format("{}: holds {} revisions; name the folder of one", snapshots.string(), revisions.size()));
  }
  return revisions.front();
}

Input read_folder(const fs::path& folder) {
  std::vector<fs::path> files = entries_ending(folder, ".safetensors");
  const std::vector<fs::path> gguf_files = entries_ending(folder, ".gguf");
  Input input = files.empty() && !gguf_files.empty() ? read_gguf_folder(folder, gguf_files)
                                                     : read_safetensors_folder(folder, files);
  files.insert(files.end(), gguf_files.begin(), gguf_files.end());
  note_files_not_read(files, input);
  return input;
}

Input read_shards(const InputFile& index) {
  const Json document = read_object(index);
  if (!document.contains("weight_map")) {
    throw index.error(
        "is JSON but not a shard index; name the model's folder, or a .safetensors, .npy or text file");
  }
  const Json& homes = object_at(document, "weight_map", index.name());
  std::map<std::string, std::string> paths;
  std::set<std::string> files;
  for (const auto& item : homes.items()) {
    const std::string home = text_at(homes, item.key(), index.name());
    if (home.starts_with('/') || ("/" + home).find("/../") != std::string::npos) {
      throw index.error(fmt::format("the shard {} lies outside the checkpoint's folder", quote(home)));
    }
    check_tensor_count(paths.size() + 1, index.name());
    files.insert(paths[item.key()] = fs::path(index.name()).parent_path() / home);
  }
  Shards shards(paths);
  for (const std::string& file : files) shards.add(file);
  Input input = shards.take();
  for (const Tensor& tensor : input.tensors) paths.erase(tensor.name);
  if (!paths.empty()) {
    throw index.error(fmt::format("puts tensor {} in {}, which lacks it; download the whole checkpoint again",
                                  quote(paths.begin()->first),
                                  quote(homes.at(paths.begin()->first).get<std::string>())));
  }
  return input;
}

}  // namespace mxhw::io
