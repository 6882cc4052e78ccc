#pragma once

#include <filesystem>
#include <string>

namespace mxhw::support {

// Of every file's name and bytes in a model's folder.
std::string model_folder_hash(const std::filesystem::path& folder);

}  // namespace mxhw::support
