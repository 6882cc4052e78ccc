#include "checkpoint/tensors/block_storage.hpp"

#include <algorithm>
#include <mxhw/block.hpp>

#include "checkpoint/tensors/bit_string.hpp"
#include "checkpoint/tensors/input_file.hpp"

namespace mxhw::io {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::uint64_t swizzle_rows = 128;
constexpr std::uint64_t swizzle_columns = 4;
constexpr std::uint64_t swizzle_bytes = swizzle_rows * swizzle_columns;

Bytes bytes_at(const Region& region, std::uint64_t first, std::size_t count) {
  Bytes bytes(count);
  region.file->read(region.offset + first, bytes.data(), count);
  return bytes;
}

// Each matrix of a stack is padded to whole tiles, and the tiles are stored row by row.
void read_swizzled(const Tensor& tensor, std::uint64_t first, std::size_t count, Bytes& scales) {
  const std::uint64_t columns = tensor.shape.back() / tensor.encoding->config.block_size;
  const std::uint64_t rows = tensor.shape[tensor.rank() - 2];
  const std::uint64_t tiles_across = divide_up(columns, swizzle_columns);
  const std::uint64_t tiles_down = divide_up(rows, swizzle_rows);
  Bytes tiles;
  std::uint64_t first_tile = 0;
  scales.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t column = (first + i) % columns;
    const std::uint64_t row = (first + i) / columns % rows;
    const std::uint64_t band = (first + i) / columns / rows * tiles_down + row / swizzle_rows;
    const std::uint64_t tile = band * tiles_across + column / swizzle_columns;
    if (tile < first_tile || tile >= first_tile + tiles.size() / swizzle_bytes) {
      const std::uint64_t last_column = std::min(columns, column + count - i) - 1;
      first_tile = tile;
      tiles = bytes_at(tensor.encoding->scales, tile * swizzle_bytes,
                       (last_column / swizzle_columns - column / swizzle_columns + 1) * swizzle_bytes);
    }
    scales[i] = tiles[(tile - first_tile) * swizzle_bytes + row % 32 * 16 + row % swizzle_rows / 32 * 4 +
                      column % swizzle_columns];
  }
}

// Gives the bytes of [slabs, length, rows] in the order of [slabs, rows, length]. A row lies across the whole
// slab, so many are read at once and kept for the calls that follow.
class TurnedBytes {
 public:
  void read(const Region& region, std::uint64_t length, std::uint64_t rows, std::uint64_t first,
            std::size_t count, Bytes& bytes) {
    bytes.resize(count);
    const std::uint64_t panel_length = std::min(length, panel_bytes);
    const std::uint64_t panel_rows = std::min(rows, panel_bytes / panel_length);
    for (std::size_t done = 0; done < count;) {
      const std::uint64_t at = (first + done) % length;
      const std::uint64_t row = (first + done) / length % rows;
      const std::uint64_t slab = (first + done) / length / rows;
      const std::uint64_t first_at = at - at % panel_length;
      const std::uint64_t first_row = row - row % panel_rows;
      const std::uint64_t lines = std::min(panel_length, length - first_at);
      const std::uint64_t width = std::min(panel_rows, rows - first_row);
      load(region, (slab * length + first_at) * rows + first_row, lines, width, rows);
      for (std::uint64_t line = at - first_at; line < lines && done < count; ++line)
        bytes[done++] = panel_[line * width + row - first_row];
    }
  }

 private:
  static constexpr std::uint64_t panel_bytes = std::uint64_t{1} << 21;

  void load(const Region& region, std::uint64_t start, std::uint64_t lines, std::uint64_t width,
            std::uint64_t pitch) {
    if (file_.lock() == region.file && offset_ == region.offset + start) return;
    file_.reset();
    offset_ = region.offset + start;
    panel_.resize(lines * width);
    if (width == pitch) {
      region.file->read(offset_, panel_.data(), panel_.size());
    } else {
      for (std::uint64_t line = 0; line < lines; ++line)
        region.file->read(offset_ + line * pitch, &panel_[line * width], width);
    }
    file_ = region.file;
  }

  std::weak_ptr<const InputFile> file_;
  std::uint64_t offset_ = 0;
  Bytes panel_;
};

void read_turned(const Tensor& tensor, std::uint64_t first, std::size_t count, PackedBlocks& blocks) {
  thread_local TurnedBytes elements;
  thread_local TurnedBytes scales;
  const Encoding& encoding = *tensor.encoding;
  const std::uint64_t per_row = tensor.shape[encoding.axis] / encoding.config.block_size;
  const std::size_t size = block_bytes(encoding.config);
  elements.read(tensor.data, per_row * size, tensor.shape.back(), first * size, count * size,
                blocks.elements);
  scales.read(encoding.scales, per_row, tensor.shape.back(), first, count, blocks.scales);
}

void read_byte_elements(const Tensor& tensor, std::uint64_t first, std::size_t count, Bytes& elements) {
  const Config& config = tensor.encoding->config;
  Bytes codes = bytes_at(tensor.data, first * config.block_size, count * config.block_size);
  for (std::uint8_t& code : codes) code &= (1U << config.format.bits) - 1;
  elements.resize(count * block_bytes(config));
  for (std::size_t block = 0; block < count; ++block)
    pack_elements(config, &codes[block * config.block_size], &elements[block * block_bytes(config)]);
}

// For groups of blocks that hold their scales and then their elements.
void read_interleaved(const Tensor& tensor, std::size_t group, std::uint64_t first, std::size_t count,
                      PackedBlocks& blocks) {
  const std::size_t size = block_bytes(tensor.encoding->config);
  const std::size_t group_bytes = group * (size + 1);
  const std::size_t skipped = first % group;
  const Bytes bytes =
      bytes_at(tensor.data, first / group * group_bytes, divide_up(skipped + count, group) * group_bytes);
  blocks.scales.resize(count);
  blocks.elements.resize(count * size);
  for (std::size_t block = 0; block < count; ++block) {
    const std::uint8_t* start = &bytes[(skipped + block) / group * group_bytes];
    const std::size_t place = (skipped + block) % group;
    blocks.scales[block] = start[place];
    std::copy_n(start + group + place * size, size, &blocks.elements[block * size]);
  }
}

// ggml keeps a block's first half in the low nibbles, and reads the code of -0 as +0.
void pair_ggml_nibbles(std::size_t size, Bytes& elements) {
  Bytes codes(2 * size);
  const auto code_of = [](unsigned nibble) { return nibble == 8 ? 0 : nibble; };
  for (std::size_t start = 0; start < elements.size(); start += size) {
    for (std::size_t j = 0; j < size; ++j) {
      codes[j] = code_of(elements[start + j] & 0xfU);
      codes[j + size] = code_of(elements[start + j] >> 4U);
    }
    for (std::size_t j = 0; j < size; ++j) elements[start + j] = codes[2 * j] | codes[2 * j + 1] << 4U;
  }
}

}  // namespace

void read_packed_blocks(const Tensor& tensor, std::uint64_t first, std::size_t count, PackedBlocks& blocks) {
  const Encoding& encoding = tensor.encoding.value();
  const Config& config = encoding.config;
  switch (encoding.storage) {
    case Storage::bit_strings:
      read_items(tensor.data, element_bits(config), first, count, blocks.elements);
      break;
    case Storage::byte_elements:
      read_byte_elements(tensor, first, count, blocks.elements);
      break;
    case Storage::turned:
      return read_turned(tensor, first, count, blocks);
    case Storage::gguf_mxfp4:
      read_interleaved(tensor, 1, first, count, blocks);
      return pair_ggml_nibbles(block_bytes(config), blocks.elements);
    case Storage::gguf_nvfp4:
      read_interleaved(tensor, 4, first, count, blocks);
      std::replace(blocks.scales.begin(), blocks.scales.end(), 0x7f, 0);  // ggml reads this NaN as zero
      return pair_ggml_nibbles(block_bytes(config), blocks.elements);
    case Storage::quark_mxfp4:
      read_interleaved(tensor, 1, first, count, blocks);
      for (std::uint8_t& scale : blocks.scales)
        scale = std::max(static_cast<std::int8_t>(scale) + e8m0_bias, 0);
      return;
  }
  if (encoding.is_swizzled) return read_swizzled(tensor, first, count, blocks.scales);
  read_items(encoding.scales, config.scale_bits, first, count, blocks.scales);
}

Shape swizzled_shape(Shape scales) {
  std::uint64_t& rows = scales[scales.size() - 2];
  rows = divide_up(rows, swizzle_rows) * 32;
  scales.back() = divide_up(scales.back(), swizzle_columns) * 16;
  return scales;
}

}  // namespace mxhw::io
