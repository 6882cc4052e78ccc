#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <mxhw/error.hpp>
#include <random>
#include <utility>

#include "support/cache.hpp"
#include "support/file_guard.hpp"
#include "support/remove_on_signal.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

constexpr mode_t default_mode = 0666;

// A link is followed where it is another name within its folder, or a descriptor's, as /dev/stdout is.
fs::path file_to_replace(const fs::path& path) {
  const fs::path target = fs::canonical(path);
  const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
  const bool names_descriptor = folder == "/dev" || folder.string().starts_with("/proc/");
  return target.parent_path() == folder || names_descriptor ? target : folder / path.filename();
}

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

  struct stat old {};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail();
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  target_ = exists ? file_to_replace(path_) : fs::absolute(path_);
  open_temporary();
  replaces_ = exists;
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
  // Otherwise a power cut could leave neither the old bytes nor the new.
  if (replaces_ && ::fdatasync(descriptor_) != 0) fail();
  if (!target_.empty() && temporary_.empty()) name_temporary();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

std::string OutputFile::hash() {
  close();
  return file_hash(temporary_);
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

}  // namespace mxhw::support
