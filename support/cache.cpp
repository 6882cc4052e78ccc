#include "support/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>
#include <fstream>
#include <mxhw/error.hpp>

#include "support/output_file.hpp"
#include "support/process.hpp"

namespace mxhw::support {
namespace fs = std::filesystem;
namespace {

// Makes a second thread or process wait for an entry instead of computing it too. Where a file system has no
// locks both compute it, which is only slower.
class EntryLock {
 public:
  explicit EntryLock(const fs::path& entry)
      : file_(entry.string() + ".lock"),
        descriptor_(open(file_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
    flock(descriptor_, LOCK_EX);
  }
  EntryLock(const EntryLock&) = delete;
  EntryLock& operator=(const EntryLock&) = delete;
  ~EntryLock() {
    unlink(file_.c_str());
    close(descriptor_);
  }

 private:
  std::string file_;
  int descriptor_;
};

class Hasher {
 public:
  Hasher() { XXH3_128bits_reset(&state_); }
  void begin_part(std::uintmax_t size) { add(std::to_string(size) + ":"); }
  void add(std::string_view bytes) { XXH3_128bits_update(&state_, bytes.data(), bytes.size()); }
  std::string digits() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  }

 private:
  XXH3_state_t state_{};
};

// An entry starts with the hash of the rest, so that a damaged one counts as missing.
std::optional<std::string> read_entry(const fs::path& entry) {
  if (!fs::exists(entry)) return std::nullopt;
  const std::string text = read_text(entry);
  const std::size_t end = text.find('\n');
  std::string body = text.substr(end + 1);
  if (text.substr(0, end) != content_hash({body})) return std::nullopt;
  return body;
}

void write_entry(const fs::path& entry, std::string_view body) {
  write_file(entry, fmt::format("{}\n{}", content_hash({body}), body));
}

}  // namespace

std::optional<fs::path> folder_from(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return fs::absolute(value);
}

fs::path cache_root() {
  if (const auto own = folder_from("MXHW_CACHE")) return *own;
  if (const auto shared = folder_from("XDG_CACHE_HOME")) return *shared / "mxhw";
  if (const auto home = folder_from("HOME")) return *home / ".cache" / "mxhw";
  throw Error("there is no home folder for the cache: set MXHW_CACHE to a folder");
}

fs::path cache_folder(std::string_view name) {
  fs::path folder = cache_root() / name;
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw Error(fmt::format("cannot make the cache folder {}: {}; set MXHW_CACHE to another", folder.string(),
                            error.message()));
  }
  return folder;
}

std::string content_hash(const std::vector<std::string_view>& parts) {
  Hasher hasher;
  for (const std::string_view part : parts) {
    hasher.begin_part(part.size());
    hasher.add(part);
  }
  return hasher.digits();
}

std::string file_hash(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  Hasher hasher;
  hasher.begin_part(fs::file_size(file));
  std::vector<char> piece(1 << 16);
  while (in.read(piece.data(), std::ssize(piece)).gcount() > 0)
    hasher.add({piece.data(), static_cast<std::size_t>(in.gcount())});
  return hasher.digits();
}

std::string remembered(std::string_view folder, const std::vector<std::string_view>& key,
                       const std::function<std::string()>& compute) {
  const fs::path entry = cache_folder(folder) / content_hash(key);
  const EntryLock lock(entry);
  if (auto known = read_entry(entry)) return std::move(*known);
  std::string result = compute();
  write_entry(entry, result);
  return result;
}

std::optional<std::string> recall(std::string_view folder, const std::vector<std::string_view>& key) {
  return read_entry(cache_root() / folder / content_hash(key));
}

// A tool must find the file's own bytes, so its hash is an entry beside it.
fs::path remembered_file(std::string_view folder, const std::string& name,
                         const std::function<void(const fs::path&)>& make) {
  fs::path file = cache_folder(folder) / name;
  const fs::path entry = file.string() + ".hash";
  const EntryLock lock(entry);
  if (fs::exists(file) && read_entry(entry) == file_hash(file)) return file;
  const ScratchFolder scratch(file.parent_path());
  make(scratch.path() / name);
  fs::rename(scratch.path() / name, file);
  write_entry(entry, file_hash(file));
  return file;
}

std::string read_text(const fs::path& file, std::size_t most_mebibytes) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  if (fs::is_directory(file) || fs::is_character_file(file)) {
    throw Error(fmt::format("cannot read {}: it is a folder or a device", file.string()));
  }
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes >> 20 < most_mebibytes) return;
    throw Error(fmt::format("{} is too large: it must be under {} MiB", file.string(), most_mebibytes));
  };
  if (fs::is_regular_file(file)) check_size(fs::file_size(file));
  std::string text;
  std::vector<char> piece(1 << 16);
  while (in.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    text.append(piece.data(), in.gcount());
    check_size(text.size());
  }
  if (in.bad()) throw Error(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  return text;
}

}  // namespace mxhw::support
