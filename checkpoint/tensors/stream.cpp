#include "checkpoint/tensors/stream.hpp"

#include <algorithm>
#include <cmath>
#include <mxhw/block.hpp>
#include <mxhw/scale.hpp>
#include <span>

#include "checkpoint/tensors/block_storage.hpp"
#include "checkpoint/tensors/stored_values.hpp"
#include "support/parallel.hpp"

namespace mxhw::io {
namespace {

// A chunk of this many values stays in the cache between being read and being used.
constexpr std::uint64_t cached_chunk_size = std::uint64_t{1} << 16;
constexpr std::uint64_t max_chunk_rows = std::uint64_t{1} << 16;
constexpr std::uint64_t tile_rows = 1024;

// Reading through a gap of this many values costs about as much as another system call.
constexpr std::uint64_t max_gap = 256;

// Whether the file holds the rows one after another.
bool is_in_order(const BlockedTensor& tensor) {
  const Shape strides = strides_of(tensor);
  std::uint64_t expected = tensor.row_length();
  for (int axis = tensor.rank() - 1; axis >= 0; --axis) {
    if (axis == tensor.axis || tensor.shape[axis] == 1) continue;
    if (strides[axis] != expected) return false;
    expected *= tensor.shape[axis];
  }
  return true;
}

struct RowStart {
  std::uint64_t stored_index = 0;
  std::size_t row = 0;  // in the chunk
};

// The chunk's rows, in the order of the file.
std::vector<RowStart> row_starts(const BlockedTensor& tensor, const Chunk& chunk, const Shape& strides) {
  std::vector<RowStart> starts(chunk.rows);
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    starts[row] = {chunk.first_column * strides[tensor.axis], row};
    std::uint64_t rest = chunk.first_row + row;
    for (int axis = tensor.rank() - 1; axis >= 0; --axis) {
      if (axis == tensor.axis) continue;
      starts[row].stored_index += rest % tensor.shape[axis] * strides[axis];
      rest /= tensor.shape[axis];
    }
  }
  std::sort(starts.begin(), starts.end(),
            [](const RowStart& a, const RowStart& b) { return a.stored_index < b.stored_index; });
  return starts;
}

// Reads rows that start close together, a few columns at a time, and transposes them into place.
void gather(const Tensor& tensor, std::span<const RowStart> rows, std::uint64_t stride, std::size_t columns,
            float* values) {
  const std::uint64_t start = rows.front().stored_index;
  const std::uint64_t extent = rows.back().stored_index - start + 1;
  const bool is_dense = stride <= extent + max_gap;
  const std::uint64_t pitch = is_dense ? stride : extent;
  const std::size_t batch = std::min(columns, std::max<std::size_t>(16, cached_chunk_size / 4 / pitch));
  std::vector<float> tile((batch - 1) * pitch + extent);

  for (std::size_t first = 0; first < columns; first += batch) {
    const std::size_t count = std::min(batch, columns - first);
    if (is_dense) {
      read_stored(tensor, start + first * stride, (count - 1) * pitch + extent, tile.data());
    } else {
      for (std::size_t i = 0; i < count; ++i)
        read_stored(tensor, start + (first + i) * stride, extent, &tile[i * pitch]);
    }
    for (const RowStart& row : rows) {
      const float* from = &tile[row.stored_index - start];
      float* to = values + row.row * columns + first;
      for (std::size_t i = 0; i < count; ++i) to[i] = from[i * pitch];
    }
  }
}

void read_scattered(const BlockedTensor& tensor, const Chunk& chunk, float* values) {
  const Shape strides = strides_of(tensor);
  const std::vector<RowStart> starts = row_starts(tensor, chunk, strides);
  for (auto first = starts.begin(); first != starts.end();) {
    auto end = first + 1;
    while (end != starts.end() && end->stored_index - (end - 1)->stored_index <= max_gap &&
           end->stored_index - first->stored_index < cached_chunk_size) {
      ++end;
    }
    gather(tensor, {first, end}, strides[tensor.axis], chunk.columns, values);
    first = end;
  }
}

std::uint64_t blocks_per_global_scale(const Tensor& tensor) {
  const std::uint64_t blocks =
      BlockedTensor{tensor, tensor.encoding->axis}.blocks(tensor.encoding->config.block_size);
  return tensor.global_scale ? blocks / tensor.global_scale->values.size() : blocks;
}

// NVFP4's scale may be zero, which makes a zero block of any elements.
void find_floating_codes(const Tensor& tensor, std::uint64_t first_block, StoredBlocks& blocks) {
  const std::uint64_t share = blocks_per_global_scale(tensor);
  const detail::ScaleSpec spec = detail::scale_of(tensor.encoding->config);
  double global = 1;
  for (std::size_t block = 0; block < blocks.fields.size(); ++block) {
    if (block == 0 || (first_block + block) % share == 0)
      global = global_scale_at(tensor, first_block + block);
    const double scale = element_value(spec.as_format(), blocks.fields[block] & spec.nan_field()) * global;
    if (scale == 0) blocks.is_zero[block] = 1;
    blocks.codes[block] = !std::isfinite(scale) ? e8m0_nan
                          : scale == 0          ? 0
                                                : std::clamp(std::ilogb(scale) + e8m0_bias, 0, e8m0_nan - 1);
  }
}

// An exponent field over a base is a narrow scale, whatever fraction follows it.
void find_codes(const Encoding& encoding, StoredBlocks& blocks) {
  const int fraction_bits = encoding.config.scale_mantissa;
  Config exponent = encoding.config;
  exponent.scale_bits -= fraction_bits;
  exponent.scale_mantissa = 0;
  for (std::size_t block = 0; block < blocks.fields.size(); ++block)
    blocks.codes[block] = unpack_scale(exponent, blocks.fields[block] >> fraction_bits, encoding.base).scale;
}

}  // namespace

int reader_count() { return std::min(support::core_count(), 8); }

Chunks::Chunks(const BlockedTensor& tensor, std::size_t block_size, Cut cut)
    : rows_(tensor.rows()), row_length_(tensor.row_length()) {
  if (rows_ == 0) return;
  // Scattered rows are best read many at a time.
  const std::uint64_t budget = is_in_order(tensor)
                                   ? cached_chunk_size
                                   : std::clamp(tensor.size() / 4, cached_chunk_size, max_chunk_size);
  // A common multiple of block sizes may far exceed a row, which no one block size pads by more than this.
  const std::uint64_t padded_length = row_length_ + std::min<std::uint64_t>(block_size, max_block_size) - 1;
  const bool may_tile =
      cut == Cut::tiles_allowed && budget == max_chunk_size && block_size <= budget / tile_rows;
  rows_per_chunk_ = may_tile ? std::min(rows_, tile_rows) : 1;
  if (padded_length * rows_per_chunk_ <= budget) {
    rows_per_chunk_ = std::min(budget / padded_length, max_chunk_rows);
    columns_per_chunk_ = row_length_;
  } else {
    columns_per_chunk_ = std::max<std::uint64_t>(budget / rows_per_chunk_ / block_size, 1) * block_size;
    chunks_per_row_ = divide_up(row_length_, columns_per_chunk_);
  }
}

std::size_t Chunks::size() const { return divide_up(rows_, rows_per_chunk_) * chunks_per_row_; }

Chunk Chunks::operator[](std::size_t index) const {
  const std::uint64_t row = index / chunks_per_row_ * rows_per_chunk_;
  const std::uint64_t column = index % chunks_per_row_ * columns_per_chunk_;
  return {row, std::min(rows_per_chunk_, rows_ - row), column,
          std::min(columns_per_chunk_, row_length_ - column)};
}

std::vector<Chunk> runs_of(const BlockedTensor& tensor, const Chunk& chunk) {
  if (chunk.columns == tensor.row_length()) return {chunk};
  std::vector<Chunk> runs;
  for (std::size_t row = 0; row < chunk.rows; ++row)
    runs.push_back({chunk.first_row + row, 1, chunk.first_column, chunk.columns});
  return runs;
}

void read_values(const BlockedTensor& tensor, const Chunk& chunk, std::vector<float>& values) {
  values.resize(chunk.size());
  if (!is_in_order(tensor)) return read_scattered(tensor, chunk, values.data());
  read_stored(tensor, chunk.first_row * tensor.row_length() + chunk.first_column, values.size(),
              values.data());
}

void read_blocks(const Tensor& tensor, std::uint64_t first_block, std::size_t count, StoredBlocks& blocks) {
  const Encoding& encoding = tensor.encoding.value();
  const Config& config = encoding.config;
  PackedBlocks packed;
  read_packed_blocks(tensor, first_block, count, packed);
  blocks.fields = std::move(packed.scales);
  blocks.codes.resize(count);
  blocks.is_zero.assign(count, 0);
  blocks.elements.resize(count * config.block_size);
  switch (detail::scale_of(config).kind) {
    case detail::ScaleKind::e8m0:
    case detail::ScaleKind::narrow:
    case detail::ScaleKind::mantissa:
      find_codes(encoding, blocks);
      break;
    case detail::ScaleKind::floating:
      find_floating_codes(tensor, first_block, blocks);
      break;
  }

  const unsigned sign_bit = config.format.is_integer() ? 0 : 1U << (config.format.bits - 1);
  const auto is_zero = [&](std::uint8_t element) { return (element & ~sign_bit) == 0; };
  for (std::size_t block = 0; block < count; ++block) {
    std::uint8_t* elements = &blocks.elements[block * config.block_size];
    unpack_elements(config, &packed.elements[block * block_bytes(config)], elements);
    if (blocks.codes[block] != e8m0_nan && std::all_of(elements, elements + config.block_size, is_zero))
      blocks.is_zero[block] = 1;
  }
}

double global_scale_at(const Tensor& tensor, std::uint64_t block) {
  if (!tensor.global_scale) return 1;
  float stored = 0;
  read_stored(tensor.global_scale->values, block / blocks_per_global_scale(tensor), 1, &stored);
  return tensor.global_scale->divides ? 1.0 / stored : stored;
}

}  // namespace mxhw::io
