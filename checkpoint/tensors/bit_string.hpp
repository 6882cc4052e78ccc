// Strings of equal items with no gaps: item i is at bits [i*w +: w], counted from the low bit of byte 0.
// In memory, each item starts a byte and takes (w + 7) / 8 of them.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"
#include "support/output_file.hpp"

namespace mxhw::io {

void read_items(const Region& string, int width, std::uint64_t first, std::size_t count,
                std::vector<std::uint8_t>& items);

// Writes a string in pieces, in any order and from several threads.
class BitStringWriter {
 public:
  BitStringWriter(support::OutputFile& file, std::uint64_t offset, int width)
      : file_(file), offset_(offset), width_(width) {}

  void write(std::uint64_t first, std::span<const std::uint8_t> items);

  // Call after the last piece.
  void finish();

 private:
  void write_bytes(std::uint64_t position, std::span<const std::uint8_t> bytes);

  support::OutputFile& file_;
  std::uint64_t offset_;
  int width_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::uint8_t> shared_bytes_;  // those in which a piece starts or ends, by position
};

}  // namespace mxhw::io
