// The record, in an output folder, of the files that mxhw wrote there and of what each held.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace mxhw::support {

inline constexpr const char* manifest_file = ".mxhw-files.json";

struct ManifestEntry {
  std::string set;   // the files that one run writes together, and a rerun replaces together
  std::string hash;  // of the file as mxhw wrote it
  bool is_editable = false;
};

// By each file's path within the folder.
using Manifest = std::map<std::string, ManifestEntry>;

// Empty if the folder has none. Throws Error for one that is damaged, or from a later release.
Manifest read_manifest(const std::filesystem::path& folder);

std::string manifest_text(const Manifest& manifest);

}  // namespace mxhw::support
