#include "support/file_guard.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <mxhw/error.hpp>

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

FileGuard* current_guard = nullptr;

// Empty for a device or a pipe, which any number of outputs may share.
fs::path final_place(const fs::path& path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(path, error), error);
  return fs::is_other(path, error) ? fs::path{} : place;
}

Error would_replace_input(const std::string& output, const fs::path& input) {
  return Error{fmt::format("{} would replace {}, which this command reads; write elsewhere", output,
                           input == "-" ? "standard input's file" : input.string())};
}

}  // namespace

FileGuard::FileGuard() { current_guard = this; }

FileGuard::~FileGuard() { current_guard = nullptr; }

std::optional<FileGuard::Identity> FileGuard::identity(const fs::path& path) {
  struct stat status {};
  if (::stat(path == "-" ? "/dev/stdin" : path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return Identity{status.st_dev, status.st_ino};
}

void FileGuard::plan_output(const std::string& option, const fs::path& path, const fs::path& source) {
  const fs::path place = final_place(path);
  const std::optional<Identity> today = identity(path);
  const std::lock_guard lock(mutex_);
  for (const Planned& other : outputs_) {
    if (place.empty() || place != other.place) continue;
    throw Error(
        fmt::format("{} {} would replace {}; name another file", option, path.string(), other.option));
  }
  outputs_.push_back({option, path, place, today, today && today == identity(source)});
}

void note_input(const fs::path& path) {
  if (current_guard == nullptr) return;
  const auto file = FileGuard::identity(path);
  if (!file) return;
  const std::lock_guard lock(current_guard->mutex_);
  for (const auto& output : current_guard->outputs_) {
    if (output.today != file || output.is_in_place) continue;
    throw would_replace_input(output.option + " " + output.path.string(), path);
  }
  current_guard->inputs_.emplace(*file, path);
}

void check_not_an_input(const fs::path& path) {
  if (current_guard == nullptr) return;
  const auto file = FileGuard::identity(path);
  const std::lock_guard lock(current_guard->mutex_);
  if (!file || !current_guard->inputs_.contains(*file)) return;
  const auto converts_it = [&](const auto& output) { return output.is_in_place && output.path == path; };
  if (std::ranges::any_of(current_guard->outputs_, converts_it)) return;
  throw would_replace_input("the output " + path.string(), current_guard->inputs_.at(*file));
}

void check_not_planned(const fs::path& path) {
  if (current_guard == nullptr) return;
  const fs::path place = final_place(path);
  const std::lock_guard lock(current_guard->mutex_);
  for (const auto& output : current_guard->outputs_) {
    if (place.empty() || place != output.place) continue;
    throw Error(fmt::format("{} {} is also one of the files that go into {}; name another file",
                            output.option, output.path.string(), path.parent_path().string()));
  }
}

}  // namespace mxhw::support
