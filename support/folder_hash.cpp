#include "support/folder_hash.hpp"

#include <set>

#include "support/cache.hpp"
#include "support/folder_manifest.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

// A version control's store is no part of a model, and neither is what mxhw writes beside it as it works.
bool is_beside_the_model(const fs::path& folder) {
  std::error_code missing;
  return folder.filename() == ".git" || folder.filename() == ".cache" ||
         fs::exists(folder / manifest_file, missing) || fs::equivalent(folder, cache_root(), missing);
}

// Links are followed, but into no folder twice.
std::string hash_of_folder(const fs::path& folder, std::set<fs::path>& seen) {
  std::string hash;
  if (!seen.insert(fs::canonical(folder)).second) return hash;
  std::error_code error;
  const std::set<fs::path> entries(
      fs::directory_iterator(folder, fs::directory_options::skip_permission_denied, error), {});
  for (const fs::path& entry : entries) {
    const bool is_folder = fs::is_directory(entry, error);
    if (is_folder ? is_beside_the_model(entry) : !fs::is_regular_file(entry, error)) continue;
    const std::string own = is_folder ? hash_of_folder(entry, seen) : file_hash(entry);
    if (!own.empty()) hash = content_hash({hash, entry.filename().string(), own});
  }
  return hash;
}

}  // namespace

std::string model_folder_hash(const fs::path& folder) {
  std::set<fs::path> seen;
  return content_hash({hash_of_folder(folder, seen)});
}

}  // namespace mxhw::support
