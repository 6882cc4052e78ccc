#include "checkpoint/tensors/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "support/file_guard.hpp"

namespace mxhw::io {
namespace {

// A new descriptor is the lowest free one, so its number tells how many are in use.
bool is_scarce(int descriptor) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<rlim_t>(descriptor) > limit.rlim_cur / 4;
}

}  // namespace

InputFile::InputFile(std::string name, int descriptor) : name_(std::move(name)), descriptor_(descriptor) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::shared_ptr<InputFile> InputFile::open(const std::filesystem::path& path) {
  support::note_input(path);
  const bool is_stdin = path == "-";
  const int descriptor = is_stdin ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  auto file = std::make_shared<InputFile>(is_stdin ? "stdin" : path.string(), descriptor);

  struct stat status {};
  ::fstat(descriptor, &status);
  if (is_stdin || S_ISFIFO(status.st_mode) || ::isatty(descriptor) != 0) return file->copy_of_stream();
  if (!S_ISREG(status.st_mode)) throw file->error("is a folder or a device; name a file");
  file->size_ = status.st_size;
  file->device_ = status.st_dev;
  file->inode_ = status.st_ino;
  if (is_scarce(descriptor)) ::close(std::exchange(file->descriptor_, -1));
  return file;
}

std::shared_ptr<InputFile> InputFile::temporary(const std::string& name) {
  const char* folder = std::getenv("TMPDIR");
  std::string path = fmt::format("{}/mxhw-XXXXXX", folder != nullptr && *folder != 0 ? folder : P_tmpdir);
  const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) {
    throw Error(fmt::format("{}: cannot make a temporary copy: {}; set TMPDIR", name, std::strerror(errno)));
  }
  ::unlink(path.c_str());
  return std::make_shared<InputFile>(name, descriptor);
}

std::shared_ptr<InputFile> InputFile::copy_of_stream() const {
  auto copy = temporary(name_);
  std::vector<char> buffer(std::size_t{1} << 16);
  while (const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size())) {
    if (count < 0) throw error(std::strerror(errno));
    copy->append(buffer.data(), count);
  }
  return copy;
}

void InputFile::read(std::uint64_t offset, void* bytes, std::size_t count) const {
  if (descriptor_ >= 0) return read_from(descriptor_, offset, bytes, count);
  const InputFile again(name_, ::open(name_.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (again.descriptor_ < 0 || ::fstat(again.descriptor_, &status) != 0) throw error(std::strerror(errno));
  if (status.st_dev != device_ || status.st_ino != inode_)
    throw error("was replaced while it was being read");
  read_from(again.descriptor_, offset, bytes, count);
}

void InputFile::read_from(int descriptor, std::uint64_t offset, void* bytes, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = ::pread(descriptor, static_cast<char*>(bytes) + done, count - done,
                                static_cast<off_t>(offset + done));
    if (got < 0) throw error(std::strerror(errno));
    if (got == 0)
      throw error(fmt::format("was cut short, before byte {}, while it was being read", offset + done));
    done += got;
  }
}

std::string InputFile::text(std::uint64_t offset, std::size_t count) const {
  std::string bytes(std::min<std::uint64_t>(count, size_ - std::min(offset, size_)), '\0');
  read(offset, bytes.data(), bytes.size());
  return bytes;
}

void InputFile::append(const void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t put = ::write(descriptor_, static_cast<const char*>(bytes) + done, count - done);
    if (put < 0)
      throw error(fmt::format("cannot make a temporary copy: {}; set TMPDIR", std::strerror(errno)));
    done += put;
  }
  size_ += count;
}

Error InputFile::error(std::string_view problem) const {
  return Error{fmt::format("{}: {}", name_, problem)};
}

void InputFile::require(std::uint64_t end, std::string_view what) const {
  if (end <= size_) return;
  throw error(
      fmt::format("is cut short: it ends at byte {}, but {} ends at byte {}; download or save it again",
                  size_, what, end));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  const std::string escaped = fmt::format("{:?}", text.substr(0, longest));
  return fmt::format("'{}{}'", escaped.substr(1, escaped.size() - 2), text.size() > longest ? "..." : "");
}

std::string first_few(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 3);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + quote(names[i]);
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

}  // namespace mxhw::io
