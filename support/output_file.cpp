#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <list>
#include <mutex>
#include <mxhw/error.hpp>
#include <random>
#include <utility>

#include "support/file_guard.hpp"
#include "support/remove_on_signal.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

constexpr mode_t default_mode = 0666;

std::mutex open_folders_mutex;
std::list<const OutputFolder*> open_folders;

fs::path absolute_folder(const fs::path& path) { return (fs::absolute(path) / "").parent_path(); }

std::string temporary_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".mxhw-{:08x}{:08x}.tmp", random(), random());
}

// Retries until `put` has taken every byte. False, with errno set, if it fails.
template <typename Put>
bool put_all(std::string_view bytes, Put put) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = put(bytes.substr(done), done);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw Error("the output's name is empty");
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  check_not_an_input(path_);
  OutputFolder::check_in_any_folder(path_);

  struct stat old {};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail();
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  target_ = exists ? fs::canonical(path_) : fs::absolute(path_);
  open_temporary();
  if (exists) ::fchmod(descriptor_, old.st_mode & ACCESSPERMS);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  keep_on_signal(temporary_);
}

// A file with no name vanishes even after SIGKILL, but some file systems, such as NFS, have none.
void OutputFile::open_temporary() {
  descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, default_mode);
  if (descriptor_ >= 0) return;
  const std::string name = temporary_beside(target_);
  descriptor_ = ::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, default_mode);
  if (descriptor_ < 0) fail();
  temporary_ = name;
  remove_on_signal(temporary_);
}

void OutputFile::name_temporary() {
  temporary_ = temporary_beside(target_);
  remove_on_signal(temporary_);
  const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
  if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
}

void OutputFile::write(std::string_view bytes) {
  const auto put = [&](std::string_view rest, std::size_t) {
    return ::write(descriptor_, rest.data(), rest.size());
  };
  if (!put_all(bytes, put)) fail();
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) {
  const auto put = [&](std::string_view rest, std::size_t done) {
    return ::pwrite(descriptor_, rest.data(), rest.size(), static_cast<off_t>(offset + done));
  };
  if (!put_all(bytes, put)) fail();
}

void OutputFile::reserve(std::uint64_t size) {
  if (::fallocate(descriptor_, 0, 0, static_cast<off_t>(size)) == 0) return;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail();
}

void OutputFile::close() {
  if (descriptor_ < 0) return;
  if (!target_.empty() && temporary_.empty()) name_temporary();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  close();
  if (temporary_.empty()) return;
  check_not_an_input(path_);  // it may have been read since it was opened
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  keep_on_signal(std::exchange(temporary_, {}));
}

void OutputFile::fail() const {
  const char* cause = errno == ENOENT   ? "its folder does not exist"
                      : errno == ESPIPE ? "this output must be a file, not a pipe or a terminal"
                                        : std::strerror(errno);
  throw Error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void write_file(const fs::path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

OutputFolder::OutputFolder(const fs::path& path, Authorship is_ours)
    : path_(path), is_ours_(std::move(is_ours)) {
  if (path.empty()) throw Error("the output folder's name is empty");
  absolute_ = absolute_folder(path);
  std::error_code error;
  for (fs::path level = absolute_; level.has_relative_path() && !fs::exists(level, error);
       level = level.parent_path()) {
    ++levels_made_;
  }
  fs::create_directories(absolute_, error);
  if (error) throw Error(fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
  const std::lock_guard lock(open_folders_mutex);
  open_folders.push_front(this);
}

OutputFolder::~OutputFolder() {
  const std::lock_guard lock(open_folders_mutex);
  open_folders.remove(this);
  for (; levels_made_ > 0 && ::rmdir(absolute_.c_str()) == 0; --levels_made_)
    absolute_ = absolute_.parent_path();
}

void OutputFolder::check(const std::string& name) const {
  const fs::path file = path_ / name;
  check_not_planned(file);
  check_not_an_input(file);
  check_is_ours(file);
}

void OutputFolder::remove_stale(const std::string& name) const {
  const fs::path file = path_ / name;
  std::error_code error;
  if (fs::is_regular_file(file, error) && !is_input(file) && is_ours_(file)) fs::remove(file, error);
}

void OutputFolder::check_in_any_folder(const fs::path& file) {
  if (is_planned(file)) return;
  const fs::path parent = fs::absolute(file).parent_path();
  const std::lock_guard lock(open_folders_mutex);
  const auto folder = std::ranges::find(open_folders, parent, &OutputFolder::absolute_);
  if (folder != open_folders.end()) (*folder)->check_is_ours(file);
}

void OutputFolder::check_is_ours(const fs::path& file) const {
  std::error_code error;
  const bool is_broken_link = fs::is_symlink(file, error) && !fs::exists(file, error);
  if (!is_broken_link && (!fs::is_regular_file(file, error) || is_ours_(file))) return;
  throw Error(
      fmt::format("{} exists, and mxhw did not write it; move it, or choose another folder", file.string()));
}

void write_files(const fs::path& folder, const std::map<std::string, std::string>& files,
                 const Authorship& is_ours) {
  const OutputFolder top(folder, is_ours);
  std::list<OutputFolder> subfolders;
  std::list<OutputFile> outputs;
  for (const auto& [name, contents] : files) {
    const fs::path path = folder / name;
    top.check(name);
    subfolders.emplace_front(path.parent_path(), is_ours);
    OutputFile& output = outputs.emplace_back(path);
    output.write(contents);
    output.close();
  }
  for (OutputFile& output : outputs) output.commit();
}

}  // namespace mxhw::support
