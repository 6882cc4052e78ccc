// Output that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace mxhw::support {

// Nothing changes at `path` until commit(), so an error or a signal leaves the old file as it was. A device
// or a pipe is written directly. Every failure throws Error, as does replacing an input (see FileGuard).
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

  void commit();

 private:
  void open_temporary();
  void name_temporary();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // path_ with its links followed; empty for a device or a pipe
  std::string temporary_;         // empty while the file has no name
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view contents);

// Whether mxhw wrote this file of an output folder, judged by what it and its neighbours hold.
using Authorship = std::function<bool(const std::filesystem::path& file)>;

// A folder made if missing, and removed again if it is left with no file in it. While it lives, an OutputFile
// in it replaces only a file that is ours, or one that the user named.
class OutputFolder {
 public:
  OutputFolder(const std::filesystem::path& path, Authorship is_ours);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  // Throws the Error that writing this file would, so that it can come before long work.
  void check(const std::string& name) const;

  // Removes what an earlier run left under this name, unless it is not ours or is an input.
  void remove_stale(const std::string& name) const;

 private:
  friend class OutputFile;
  static void check_in_any_folder(const std::filesystem::path& file);
  void check_is_ours(const std::filesystem::path& file) const;

  std::filesystem::path path_;  // as typed
  std::filesystem::path absolute_;
  Authorship is_ours_;
  int levels_made_ = 0;
};

// Writes each file, named relative to `folder`, making folders as needed. No file is replaced until all are
// written, and none unless all are ours. Other files in the folder stay.
void write_files(const std::filesystem::path& folder, const std::map<std::string, std::string>& files,
                 const Authorship& is_ours);

}  // namespace mxhw::support
