// Moves beats between memory's layout and the rows of a tensor as encode() gives it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/spec/engine_shape.hpp"

namespace mxhw::detail {

// Where a beat's blocks are among a tensor's: one for each of `count` rows, `step` apart.
struct BeatBlocks {
  std::size_t first = 0;
  std::size_t step = 0;
  std::size_t count = 0;
};

// Of the panel's beat of that index, in a tensor of so many rows and blocks in a row.
BeatBlocks blocks_of_beat(int lanes, int turns, std::size_t panel, std::size_t beat, std::size_t rows,
                          std::size_t blocks);

void put_elements(const BeatBlocks& blocks, std::size_t block_bytes, const std::uint8_t* tensor,
                  std::uint8_t* beat);
void get_elements(const BeatBlocks& blocks, std::size_t block_bytes, const std::uint8_t* beat,
                  std::uint8_t* tensor);

// The beat's scales must start as zeros.
void put_scales(const BeatBlocks& blocks, int scale_bits, const std::uint8_t* tensor, std::uint8_t* beat);
void get_scales(const BeatBlocks& blocks, int scale_bits, const std::uint8_t* beat, std::uint8_t* tensor);

}  // namespace mxhw::detail
