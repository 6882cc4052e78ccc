// Streams tensors through all cores, with results that do not depend on which core did what.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#include "checkpoint/tensors/stream.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::analysis {

struct ChunkOf {
  std::size_t tensor = 0;  // its index
  io::Chunk chunk;
};

// Calls measure(chunk, values) on many threads, and merge(tensor_index, result) on this one, in the chunks'
// order. A long row is cut only at multiples of `block_size`.
template <class Measure, class Merge>
void walk_chunks(const std::vector<io::BlockedTensor>& tensors, std::size_t block_size,
                 const std::string& label, Measure measure, Merge merge,
                 io::Cut cut = io::Cut::tiles_allowed) {
  constexpr std::size_t batch_size = 256;  // bounds the results that wait to be merged
  const auto add_size = [](std::uint64_t sum, const io::Tensor& tensor) { return sum + tensor.size(); };
  support::Progress progress(label,
                             std::accumulate(tensors.begin(), tensors.end(), std::uint64_t{0}, add_size));
  std::vector<std::vector<float>> buffers(io::reader_count());
  std::vector<ChunkOf> batch;

  const auto run_batch = [&] {
    std::vector<std::invoke_result_t<Measure, const ChunkOf&, const float*>> results(batch.size());
    const auto run_one = [&](std::size_t i, int worker) {
      io::read_values(tensors[batch[i].tensor], batch[i].chunk, buffers[worker]);
      results[i] = measure(batch[i], buffers[worker].data());
      progress.advance(batch[i].chunk.size());
    };
    support::parallel_for(batch.size(), run_one, static_cast<int>(buffers.size()));
    for (std::size_t i = 0; i < batch.size(); ++i) merge(batch[i].tensor, results[i]);
    batch.clear();
  };

  for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor) {
    const io::Chunks chunks(tensors[tensor], block_size, cut);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      batch.push_back({tensor, chunks[i]});
      if (batch.size() == batch_size) run_batch();
    }
  }
  run_batch();
}

// Calls visit(slice, its_values) for pieces of a chunk that are small enough to be worked on in the cache.
template <class Visit>
void for_each_slice(const io::Chunk& chunk, const float* values, std::size_t block_size, Visit visit) {
  constexpr std::size_t slice_size = std::size_t{1} << 14;
  const std::size_t columns = slice_size / block_size * block_size;
  const std::size_t rows = std::max<std::size_t>(1, columns / std::max(chunk.columns, block_size));
  for (std::size_t row = 0; row < chunk.rows; row += rows) {
    for (std::size_t column = 0; column < chunk.columns; column += columns) {
      const io::Chunk slice{chunk.first_row + row, std::min(rows, chunk.rows - row),
                            chunk.first_column + column, std::min(columns, chunk.columns - column)};
      visit(slice, values + row * chunk.columns + column);
    }
  }
}

}  // namespace mxhw::analysis
