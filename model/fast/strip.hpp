// The kernels work on strips: stretches of blocks short enough for their scratch to stay in the first cache.
#pragma once

#include <algorithm>
#include <array>

#include "model/fast/kernels.hpp"

namespace mxhw::detail::fast {

inline constexpr std::size_t strip_values = 1024;

// Room for an item for each of a strip's values or blocks. It is left uninitialised.
template <typename T>
struct alignas(max_vector_bytes) Scratch : std::array<T, strip_values + max_vector_bytes> {};

struct Strip {
  std::size_t first_block = 0;
  Blocks blocks;
  std::size_t first_value = 0;
  std::size_t values = 0;  // without the padding

  bool is_padded() const { return values != blocks.values(); }
};

template <typename Visit>
void for_each_strip(const Config& config, Shape shape, Visit visit) {
  const auto size = static_cast<std::size_t>(config.block_size);
  if (shape.cols % size == 0) shape = {1, shape.rows * shape.cols};
  const std::size_t most_blocks = strip_values / size;
  std::size_t block = 0;
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t col = 0; col < shape.cols; col += most_blocks * size) {
      const std::size_t values = std::min(most_blocks * size, shape.cols - col);
      const std::size_t count = values == most_blocks * size ? most_blocks : blocks_per_row(config, values);
      visit(Strip{block, {count, size}, row * shape.cols + col, values});
      block += count;
    }
  }
}

void pack_blocks(const Kernels& kernels, const Config& config, const std::uint8_t* codes, Blocks blocks,
                 std::uint8_t* packed);

// Returns the codes: in `codes`, or the packed bytes themselves where those are the same.
const std::uint8_t* unpack_blocks(const Kernels& kernels, const Config& config, const std::uint8_t* packed,
                                  Blocks blocks, std::uint8_t* codes);

}  // namespace mxhw::detail::fast
