// Reads a tensor of any size in bounded memory. Every function may be called from several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

// Whole rows, a piece of one long row, or a tile: the same piece of several rows.
struct Chunk {
  std::uint64_t first_row = 0;
  std::size_t rows = 0;
  std::uint64_t first_column = 0;
  std::size_t columns = 0;

  std::size_t size() const { return rows * columns; }
  std::size_t blocks(int block_size) const { return rows * ((columns + block_size - 1) / block_size); }
  std::uint64_t first_block(const BlockedTensor& tensor, int block_size) const {
    return first_row * tensor.blocks_per_row(block_size) + first_column / block_size;
  }
};

// The largest chunk, in values, with its rows padded to whole blocks.
inline constexpr std::size_t max_chunk_size = std::size_t{1} << 23;

// The threads to read with: the cores, but few enough for their chunks to fit in memory.
int reader_count();

// Tiles keep the time linear when a large tensor's rows are long and run across the file. They are not in
// row-major order.
enum class Cut { in_order, tiles_allowed };

// The chunks of a tensor. A long row is cut only at multiples of `block_size`. For several block
// sizes at once pass a common multiple, of at most max_chunk_size.
class Chunks {
 public:
  Chunks(const BlockedTensor& tensor, std::size_t block_size, Cut cut = Cut::in_order);

  std::size_t size() const;
  Chunk operator[](std::size_t index) const;

 private:
  std::uint64_t rows_;
  std::uint64_t row_length_;
  std::uint64_t rows_per_chunk_ = 1;
  std::uint64_t columns_per_chunk_ = 1;
  std::uint64_t chunks_per_row_ = 1;
};

// The equal parts of a chunk that have no gap in row-major order: each row of a tile, or else the chunk
// itself.
std::vector<Chunk> runs_of(const BlockedTensor& tensor, const Chunk& chunk);

// The chunk's rows as FP32, one after another, unpadded. A quantised tensor is decoded.
// Throws Error for a finite FP64 value beyond FP32's range.
void read_values(const BlockedTensor& tensor, const Chunk& chunk, std::vector<float>& values);

// Blocks as a tensor with an encoding stores them.
struct StoredBlocks {
  std::vector<std::uint8_t> fields;    // the scales, as stored
  std::vector<std::uint8_t> codes;     // their exponents + 127, with any base or global scale; 255 is NaN
  std::vector<std::uint8_t> is_zero;   // finite, with every value zero: it does not count toward the span
  std::vector<std::uint8_t> elements;  // one to a byte
};

void read_blocks(const Tensor& tensor, std::uint64_t first_block, std::size_t count, StoredBlocks& blocks);

// The g that multiplies this block of a tensor with an encoding; 1 if it has none.
double global_scale_at(const Tensor& tensor, std::uint64_t block);

}  // namespace mxhw::io
