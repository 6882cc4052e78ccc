#include "checkpoint/tensors/bit_string.hpp"

#include <algorithm>

#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {
namespace {

// Calls move(byte of the items, bit of the string, count of bits) for each byte of `count` items.
template <typename Move>
void for_each_byte(std::size_t count, int width, std::size_t bit, Move move) {
  std::size_t byte = 0;
  for (std::size_t item = 0; item < count; ++item) {
    for (int left = width; left > 0; left -= 8) {
      const int bits = std::min(left, 8);
      move(byte++, bit, bits);
      bit += bits;
    }
  }
}

std::size_t bytes_for(std::size_t bits) { return (bits + 7) / 8; }

}  // namespace

void read_items(const Region& string, int width, std::uint64_t first, std::size_t count,
                std::vector<std::uint8_t>& items) {
  items.resize(count * bytes_for(width));
  const std::uint64_t offset = string.offset + first * width / 8;
  if (width % 8 == 0) return string.file->read(offset, items.data(), items.size());

  const std::size_t first_bit = first * width % 8;
  std::vector<std::uint8_t> bytes(bytes_for(first_bit + count * width) + 1);
  string.file->read(offset, bytes.data(), bytes.size() - 1);
  for_each_byte(count, width, first_bit,
                [from = bytes.data(), to = items.data()](auto byte, auto bit, int bits) {
                  const unsigned pair = from[bit / 8] | from[bit / 8 + 1] << 8;
                  to[byte] = pair >> bit % 8 & ((1U << bits) - 1);
                });
}

void BitStringWriter::write(std::uint64_t first, std::span<const std::uint8_t> items) {
  const std::uint64_t position = first * width_ / 8;
  if (width_ % 8 == 0) return write_bytes(position, items);

  const std::size_t count = items.size() / bytes_for(width_);
  const std::size_t first_bit = first * width_ % 8;
  const std::size_t end_bit = first_bit + count * width_;
  std::vector<std::uint8_t> bytes(bytes_for(end_bit) + 1);
  for_each_byte(count, width_, first_bit, [from = items.data(), to = bytes.data()](auto byte, auto bit, int) {
    const unsigned pair = from[byte] << bit % 8;
    to[bit / 8] |= pair;
    to[bit / 8 + 1] = pair >> 8;
  });

  const std::size_t whole_start = bytes_for(first_bit);
  const std::size_t whole_end = end_bit / 8;
  if (whole_start < whole_end) {
    write_bytes(position + whole_start, std::span(bytes).subspan(whole_start, whole_end - whole_start));
  }
  const std::lock_guard lock(mutex_);
  if (first_bit != 0) shared_bytes_[position] |= bytes.front();
  if (end_bit % 8 != 0) shared_bytes_[position + whole_end] |= bytes[whole_end];
}

void BitStringWriter::finish() {
  for (const auto& [position, byte] : shared_bytes_) write_bytes(position, {&byte, 1});
}

void BitStringWriter::write_bytes(std::uint64_t position, std::span<const std::uint8_t> bytes) {
  file_.write_at(offset_ + position, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace mxhw::io
