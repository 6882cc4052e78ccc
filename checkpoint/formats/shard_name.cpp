#include "checkpoint/formats/shard_name.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <string_view>

namespace mxhw::io {

std::filesystem::path ShardName::path_of(unsigned shard) const {
  return fmt::format("{}-{:05}-of-{:05}{}", prefix, shard, count, ending);
}

std::optional<ShardName> shard_name_of(const std::filesystem::path& path) {
  const std::string stem = path.parent_path() / path.stem();
  const std::size_t suffix_size = std::string_view("-00002-of-00005").size();
  if (stem.size() < suffix_size) return std::nullopt;
  ShardName name{stem.substr(0, stem.size() - suffix_size), path.extension()};
  if (std::sscanf(stem.c_str() + name.prefix.size(), "-%5u-of-%5u", &name.number, &name.count) != 2)
    return std::nullopt;
  return name;
}

Error missing_shard(const std::filesystem::path& shard) {
  return Error{fmt::format("{}: this shard is missing; download the whole checkpoint again", shard.string())};
}

}  // namespace mxhw::io
