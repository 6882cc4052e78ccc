// One block at a time, as the hardware units see it. Each element's code is in the low bits of its own byte.
// These functions expect a configuration that passes validate(). A base is 0..255, and ignored where the
// scale has none. Like the units, they take NVFP4's global scale as 1, and under `rotate` only
// encode_block rotates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mxhw/config.hpp>
#include <mxhw/scale.hpp>

namespace mxhw {

/// `block_size` element codes and their scale, as on a unit's ports.
struct BlockView {
  const std::uint8_t* elements = nullptr;
  std::uint8_t scale = 0;
  int base = 0;
};

/// Quantises `block_size` values: the model of `quant`. The scale is clamped as pack_scale does it, and a
/// block with a NaN or an infinity gets zero elements.
ScaleResult encode_block(const Config& config, const float* values, std::uint8_t* elements, int base = 0);

/// Gives `block_size` values as FP32, or as BF16 bit patterns: the model of `dequant`.
void decode_block(const Config& config, const BlockView& block, float* values);
void decode_block(const Config& config, const BlockView& block, std::uint16_t* bf16_bits);

/// The exact value of one element code, before scaling; NaN or an infinity for those codes.
float element_value(const Format& format, std::uint8_t code);

/// The bytes that one block's packed elements take.
inline std::size_t block_bytes(const Config& config) {
  return static_cast<std::size_t>((config.block_size * config.format.bits + 7) / 8);
}

/// Between `block_size` codes and their `block_bytes` packed bytes, where element i is at bits [i*w +: w] of
/// a little-endian string of bits. Spare bits are zero.
void pack_elements(const Config& config, const std::uint8_t* codes, std::uint8_t* packed);
void unpack_elements(const Config& config, const std::uint8_t* packed, std::uint8_t* codes);

}  // namespace mxhw
