#include "cli/paths.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mxhw/error.hpp>
#include <set>

namespace mxhw::cli {
namespace {

namespace fs = std::filesystem;

bool names_a_path(const Parameter& parameter) {
  static const std::set<std::string> placeholders{"DATA", "DIR", "FILE", "IN", "MODEL", "OUT", "PATH"};
  return placeholders.contains(parameter.placeholder.empty() ? parameter.name : parameter.placeholder);
}

// What -o may replace: the one file that holds all of IN's tensors, which an index or a shard does not.
fs::path converted_file(const fs::path& input) {
  std::error_code error;
  if (!fs::is_directory(input, error)) return input.extension() == ".json" ? fs::path{} : input;
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(input, error)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".safetensors") || name.ends_with(".index.json")) files.push_back(entry.path());
  }
  return files.size() == 1 && files.front().extension() == ".safetensors" ? files.front() : fs::path{};
}

void plan_typed_output(const Parameter& parameter, const Arguments& arguments, support::FileGuard& guard) {
  const std::string option = parameter.name == "output" ? "-o" : "--" + parameter.name;
  const std::string path = arguments.text(parameter.name);
  const bool is_folder = parameter.placeholder == "DIR";
  if (path == "-") {
    throw Error(fmt::format("{} - does not mean standard output; name a {}, as ./- if that is its name",
                            option, is_folder ? "folder" : "file"));
  }
  if (is_folder || path.empty()) return;
  guard.plan_output(option, path, parameter.name == "output" ? converted_file(arguments.text("IN")) : "");
}

}  // namespace

void guard_paths(const Command& command, const Arguments& arguments, support::FileGuard& guard) {
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_output && arguments.has(parameter.name)) plan_typed_output(parameter, arguments, guard);
  }
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_output || !names_a_path(parameter)) continue;
    for (const std::string& path : arguments.all(parameter.name)) support::note_input(path);
  }
}

}  // namespace mxhw::cli
