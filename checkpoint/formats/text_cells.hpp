// Cuts text into lines, and a line into cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {

// Lines end with LF, CRLF or CR. A byte-order mark is dropped.
class Lines {
 public:
  explicit Lines(const InputFile& file) : file_(file) {}

  // The view lasts until the next call.
  std::optional<std::string_view> next();

  std::uint64_t number() const { return number_; }
  std::uint64_t bytes_read() const { return offset_; }

 private:
  bool refill();

  const InputFile& file_;
  std::uint64_t offset_ = 0;
  std::uint64_t number_ = 0;
  std::string buffer_;
  std::size_t at_ = 0;
  std::string line_;
  bool after_return_ = false;
};

// The cells of a line, without its comment, and each without its quotes and the blanks around it.
class Cells {
 public:
  explicit Cells(std::string_view line, bool keeps_comment = false);

  std::optional<std::string_view> next();

  // A semicolon, a tab, a comma or a space.
  char separator() const { return separator_; }

 private:
  std::string_view rest_;
  char separator_;
  bool finished_ = false;
};

}  // namespace mxhw::io
