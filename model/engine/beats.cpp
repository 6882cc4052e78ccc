#include "model/engine/beats.hpp"

#include <algorithm>
#include <cstring>

namespace mxhw::detail {

BeatBlocks blocks_of_beat(int lanes, int turns, std::size_t panel, std::size_t beat, std::size_t rows,
                          std::size_t blocks) {
  const std::size_t row = (panel * turns + beat % turns) * lanes;
  return {row * blocks + beat / turns, blocks, std::min<std::size_t>(lanes, rows - std::min(rows, row))};
}

void put_elements(const BeatBlocks& blocks, std::size_t block_bytes, const std::uint8_t* tensor,
                  std::uint8_t* beat) {
  for (std::size_t lane = 0; lane < blocks.count; ++lane)
    std::memcpy(beat + lane * block_bytes, tensor + (blocks.first + lane * blocks.step) * block_bytes,
                block_bytes);
}

void get_elements(const BeatBlocks& blocks, std::size_t block_bytes, const std::uint8_t* beat,
                  std::uint8_t* tensor) {
  for (std::size_t lane = 0; lane < blocks.count; ++lane)
    std::memcpy(tensor + (blocks.first + lane * blocks.step) * block_bytes, beat + lane * block_bytes,
                block_bytes);
}

void put_scales(const BeatBlocks& blocks, int scale_bits, const std::uint8_t* tensor, std::uint8_t* beat) {
  for (std::size_t lane = 0, bit = 0; lane < blocks.count; ++lane, bit += scale_bits) {
    const unsigned field = (tensor[blocks.first + lane * blocks.step] & ((1U << scale_bits) - 1)) << bit % 8;
    beat[bit / 8] |= static_cast<std::uint8_t>(field);
    if (field > 0xFF) beat[bit / 8 + 1] |= static_cast<std::uint8_t>(field >> 8);
  }
}

void get_scales(const BeatBlocks& blocks, int scale_bits, const std::uint8_t* beat, std::uint8_t* tensor) {
  for (std::size_t lane = 0, bit = 0; lane < blocks.count; ++lane, bit += scale_bits) {
    const unsigned both = beat[bit / 8] | beat[(bit + scale_bits - 1) / 8] << 8;
    tensor[blocks.first + lane * blocks.step] =
        static_cast<std::uint8_t>(both >> bit % 8 & ((1U << scale_bits) - 1));
  }
}

}  // namespace mxhw::detail
