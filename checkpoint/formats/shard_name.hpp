// Shards are named as model-00002-of-00005.safetensors or .gguf.
#pragma once

#include <filesystem>
#include <mxhw/error.hpp>
#include <optional>
#include <string>

namespace mxhw::io {

struct ShardName {
  std::string prefix;  // with the folder
  std::string ending = {};
  unsigned number = 0;  // from 1
  unsigned count = 0;

  std::filesystem::path path_of(unsigned shard) const;
};

std::optional<ShardName> shard_name_of(const std::filesystem::path& path);

Error missing_shard(const std::filesystem::path& shard);

}  // namespace mxhw::io
