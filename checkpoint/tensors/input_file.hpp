// Bytes read by position. Nothing is mapped, so neither a huge file nor one cut while in use does harm.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mxhw/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::io {

class InputFile {
 public:
  // A pipe, or standard input as "-", is first copied to a temporary file. Once descriptors run short, a file
  // keeps none, so a checkpoint may have any number of shards.
  static std::shared_ptr<InputFile> open(const std::filesystem::path& path);

  // An empty file in the temporary folder, to append to. Messages call it `name`.
  static std::shared_ptr<InputFile> temporary(const std::string& name);

  InputFile(std::string name, int descriptor);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }

  void read(std::uint64_t offset, void* bytes, std::size_t count) const;

  // Up to `count` bytes; fewer at the end of the file.
  std::string text(std::uint64_t offset, std::size_t count) const;

  void append(const void* bytes, std::size_t count);

  Error error(std::string_view problem) const;

  // Throws unless the file has `end` bytes, which `what` needs.
  void require(std::uint64_t end, std::string_view what) const;

 private:
  std::shared_ptr<InputFile> copy_of_stream() const;
  void read_from(int descriptor, std::uint64_t offset, void* bytes, std::size_t count) const;

  std::string name_;
  int descriptor_;  // -1 for a file that is opened for each read
  dev_t device_ = 0;
  ino_t inode_ = 0;
  std::uint64_t size_ = 0;
};

// Text from a file, fit for a message: quoted, short, and with control characters escaped.
std::string quote(std::string_view text);

// As "'a', 'b', 'c' and 2 more".
std::string first_few(const std::vector<std::string>& names);

}  // namespace mxhw::io
