// The user's cache folder, whose entries are named by their content, and the reading of small text files.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::support {

// The folder that an environment variable names, unless it is unset or empty.
std::optional<std::filesystem::path> folder_from(const char* variable);

// $MXHW_CACHE, or else $XDG_CACHE_HOME/mxhw, or else ~/.cache/mxhw.
std::filesystem::path cache_root();

// That folder of the cache, made if need be.
std::filesystem::path cache_folder(std::string_view name);

// 32 hexadecimal digits that depend on every part and on where each ends: XXH3, which is not cryptographic.
std::string content_hash(const std::vector<std::string_view>& parts);

// The content_hash() of the file's bytes as one part, however large it is. Throws Error naming it.
std::string file_hash(const std::filesystem::path& file);

// What `compute` returned for this key, now or in an earlier run. Nothing is remembered if it throws.
std::string remembered(std::string_view folder, const std::vector<std::string_view>& key,
                       const std::function<std::string()>& compute);

// The same, but only if it is there already.
std::optional<std::string> recall(std::string_view folder, const std::vector<std::string_view>& key);

// The cache's file of this name, for tools to read. If it is missing or damaged, `make` first writes it at
// the path that it is given, alone in a scratch folder.
std::filesystem::path remembered_file(std::string_view folder, const std::string& name,
                                      const std::function<void(const std::filesystem::path&)>& make);

// The whole of a file or a pipe. Throws Error naming it.
std::string read_text(const std::filesystem::path& file, std::size_t most_mebibytes = 1 << 16);

}  // namespace mxhw::support
