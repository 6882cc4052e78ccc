#include "checkpoint/readers/checkpoint_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>

#include "checkpoint/input_file.hpp"
#include "checkpoint/json.hpp"
#include "checkpoint/readers/file_kind.hpp"
#include "checkpoint/readers/safetensors.hpp"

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

Error missing_shard(const fs::path& shard) {
  return Error{fmt::format("{}: this shard is missing; download the whole checkpoint again", shard.string())};
}

// Gathers shards into one input.
class Shards {
 public:
  void add(const fs::path& path) {
    if (!is_present(path)) throw missing_shard(path);
    const auto file = InputFile::open(path);
    if (kind_of(*file) != FileKind::safetensors) throw file->error("is not safetensors, as a shard must be");
    Input shard = read_safetensors(file);
    check_tensor_count(input_.tensors.size() + shard.tensors.size(),
                       path.string() + " and the shards before it");
    for (Tensor& tensor : shard.tensors) {
      if (const auto [other, is_new] = homes_.emplace(tensor.name, path); !is_new) {
        throw Error(fmt::format("{} is also in {}; name the one file or index to read", place_of(tensor),
                                other->second.string()));
      }
      input_.tensors.push_back(std::move(tensor));
    }
    input_.metadata.merge(shard.metadata);
  }

  bool has(const std::string& name) const { return homes_.contains(name); }

  Input take() {
    input_.is_checkpoint = true;
    return std::move(input_);
  }

 private:
  Input input_;
  std::map<std::string, fs::path> homes_;
};

// Shards named as model-00002-of-00005.safetensors show, even with no index, whether one is missing.
void check_numbering(const fs::path& shard) {
  const std::string stem = shard.stem();
  const std::size_t suffix_size = std::string_view("-00002-of-00005").size();
  if (stem.size() < suffix_size) return;
  const std::size_t prefix_size = stem.size() - suffix_size;
  unsigned number = 0;
  unsigned count = 0;
  if (std::sscanf(stem.c_str() + prefix_size, "-%5u-of-%5u", &number, &count) != 2) return;
  for (const unsigned neighbour : {number - 1, number + 1}) {
    const fs::path path = shard.parent_path() / fmt::format("{}-{:05}-of-{:05}.safetensors",
                                                            stem.substr(0, prefix_size), neighbour, count);
    if (neighbour >= 1 && neighbour <= count && !is_present(path)) throw missing_shard(path);
  }
}

Error no_checkpoint(const fs::path& folder) {
  for (const char* ending : {".bin", ".pt", ".pth"}) {
    for (const fs::path& path : entries_ending(folder, ending))
      kind_of(*InputFile::open(path));  // names a pickle
  }
  return Error{
      fmt::format("{}: holds no .safetensors file; name a model's folder, or a file", folder.string())};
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
  const std::vector<fs::path> indexes = entries_ending(folder, ".safetensors.index.json");
  const fs::path usual_file = folder / "model.safetensors";
  const fs::path usual_index = folder / "model.safetensors.index.json";
  if (is_present(usual_file)) {
    files = {usual_file};
  } else if (is_present(usual_index) || indexes.size() == 1) {
    return read_shards(*InputFile::open(indexes.size() == 1 ? indexes.front() : usual_index));
  }
  if (files.empty()) throw no_checkpoint(folder);

  Shards shards;
  for (const fs::path& file : files) {
    check_numbering(file);
    shards.add(file);
  }
  return shards.take();
}

Input read_shards(const InputFile& index) {
  const Json document = read_object(index);
  if (!document.contains("weight_map")) {
    throw index.error(
        "is JSON but not a shard index; name the model's folder, or a .safetensors, .npy or text file");
  }
  const Json& homes = object_at(document, "weight_map", index.name());
  Shards shards;
  std::set<std::string> opened;
  for (const auto& item : homes.items()) {
    const std::string home = text_at(homes, item.key(), index.name());
    if (home.starts_with('/') || ("/" + home).find("/../") != std::string::npos) {
      throw index.error(fmt::format("the shard {} lies outside the checkpoint's folder", quote(home)));
    }
    if (opened.insert(home).second) shards.add(fs::path(index.name()).parent_path() / home);
    if (!shards.has(item.key())) {
      throw index.error(
          fmt::format("puts tensor {} in {}, which lacks it; download the whole checkpoint again",
                      quote(item.key()), quote(home)));
    }
  }
  return shards.take();
}

void read_model_type(const fs::path& folder, Input& input) {
  const fs::path path = folder / "config.json";
  if (!is_present(path)) return;
  try {
    const Json config = read_object(*InputFile::open(path));
    if (config.contains("model_type")) input.model_type = text_at(config, "model_type", path);
  } catch (const Error& error) {
    // Real ones may hold Infinity, which is not JSON, so this is no reason to refuse the checkpoint.
    input.note = fmt::format("config.json had no say in the axis: {}.", error.what());
  }
}

}  // namespace mxhw::io
