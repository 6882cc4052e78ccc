// Output that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace mxhw::support {

// Nothing changes at `path` until commit(), so an error or a signal leaves the old file as it was. A device
// or a pipe is written directly. A link to a file in another folder, such as a cache, is itself replaced.
// Every failure throws Error, as does replacing an input (see FileGuard).
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Appends, without buffering.
  void write(std::string_view bytes);

  // May be called from several threads.
  void write_at(std::uint64_t offset, std::string_view bytes);

  // Claims disk space, so that a full disk shows before the work is done.
  void reserve(std::uint64_t size);

  // Ends the writing and frees the descriptor. Optional: for a set of files, close all and then commit all.
  void close();

  // Closes it, and gives the file_hash() of what was written.
  std::string hash();

  void commit();

  const std::filesystem::path& path() const { return path_; }

 private:
  void open_temporary();
  void name_temporary();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // the file to replace; empty for a device or a pipe
  std::string temporary_;         // empty while the file has no name
  int descriptor_ = -1;
  bool replaces_ = false;
};

void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace mxhw::support
