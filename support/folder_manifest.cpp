#include "support/folder_manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <nlohmann/json.hpp>

#include "support/cache.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

constexpr int manifest_version = 1;

bool stays_inside(const fs::path& name) { return name.is_relative() && std::ranges::count(name, "..") == 0; }

}  // namespace

Manifest read_manifest(const fs::path& folder) {
  const fs::path file = folder / manifest_file;
  if (!fs::exists(fs::symlink_status(file))) return {};
  Manifest manifest;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_text(file));
    if (json.at("version").get<int>() > manifest_version)
      throw Error(fmt::format("{} is from a later mxhw; use that, or choose another folder", file.string()));
    for (const auto& [name, entry] : json.at("files").items()) {
      if (stays_inside(name))
        manifest[name] = {entry.at("set"), entry.at("hash"), entry.contains("editable")};
    }
  } catch (const nlohmann::json::exception&) {
    throw Error(
        fmt::format("{} is damaged, so mxhw cannot tell its files from yours; restore it, or choose another "
                    "folder",
                    file.string()));
  }
  return manifest;
}

// One file a line, so that version control can merge two of them.
std::string manifest_text(const Manifest& manifest) {
  std::string lines;
  for (const auto& [name, entry] : manifest) {
    nlohmann::json fields{{"set", entry.set}, {"hash", entry.hash}};
    if (entry.is_editable) fields["editable"] = true;
    lines +=
        fmt::format("{}  {}: {}", lines.empty() ? "" : ",\n", nlohmann::json(name).dump(), fields.dump());
  }
  return fmt::format("{{\"version\": {}, \"files\": {{\n{}\n}}}}\n", manifest_version, lines);
}

}  // namespace mxhw::support
