#include "checkpoint/conversion/chunk_encoder.hpp"

#include <fmt/format.h>

namespace mxhw::io {
namespace {

Error not_finite(const Config& config, const BlockedTensor& tensor, std::uint64_t block) {
  const std::uint64_t per_row = tensor.blocks_per_row(config.block_size);
  return Error{
      fmt::format("{}: block {} (row {}, from column {}) holds a NaN or an infinity, which a narrow scale "
                  "cannot mark; use --scale-nan{}",
                  place_of(tensor), block, block / per_row, block % per_row * config.block_size,
                  config.scale_mantissa == 0 ? ", or --scale-bits 8" : "")};
}

// The block's stored scale as a field over this base, which its code fits.
std::uint8_t field_over(const Config& config, int base, const StoredBlocks& stored, std::size_t block) {
  const detail::ScaleSpec scale = detail::scale_of(config);
  const int code = stored.codes[block];
  const bool is_zero = stored.is_zero[block] != 0;
  if (code == e8m0_nan && !scale.has_nan) throw NonFiniteBlock(block);
  switch (scale.kind) {
    case detail::ScaleKind::e8m0:
    case detail::ScaleKind::narrow:
      return pack_scale(config, code, is_zero, base).scale;
    case detail::ScaleKind::floating:
      return stored.fields[block] & scale.nan_field();
    case detail::ScaleKind::mantissa:
      break;
  }
  if (code == e8m0_nan) return scale.nan_field();
  const int fractions = 1 << scale.mantissa_bits;
  return is_zero ? 0 : (code - base) * fractions + stored.fields[block] % fractions;
}

}  // namespace

Span ChunkEncoder::scan(const Config& config, const BlockedTensor& tensor, const Chunk& chunk) {
  if (!tensor.encoding) {
    read_values(tensor, chunk, values_);
    return mxhw::scan(config, values_.data(), {chunk.rows, chunk.columns});
  }
  const std::size_t count = chunk.blocks(config.block_size);
  read_blocks(tensor, chunk.first_block(tensor, config.block_size), count, stored_);
  Span span;
  for (std::size_t block = 0; block < count; ++block)
    span.add(stored_.codes[block], stored_.is_zero[block] != 0);
  return span;
}

float ChunkEncoder::amax(const Config& config, const BlockedTensor& tensor, const Chunk& chunk) {
  read_values(tensor, chunk, values_);
  return finite_amax(config, values_.data(), {chunk.rows, chunk.columns});
}

EncodedChunk ChunkEncoder::encode(const Config& config, const PackedEntry& entry, const Chunk& chunk) {
  const BlockedTensor& tensor = entry.tensor;
  scales_.resize(chunk.blocks(config.block_size));
  elements_.resize(scales_.size() * block_bytes(config));
  EncodedChunk encoded;
  for (const Chunk& run : runs_of(tensor, chunk)) {
    const std::size_t count = run.blocks(config.block_size);
    const std::size_t first = encoded.runs.size() * count;
    encoded.runs.push_back({run.first_block(tensor, config.block_size),
                            {&elements_[first * block_bytes(config)], count * block_bytes(config)},
                            {&scales_[first], count}});
  }

  try {
    if (tensor.encoding) {
      repack(config, entry, chunk);
    } else {
      const EncodeResult result = quantise(config, entry, chunk);
      encoded.clamped_up = result.clamped_up;
      encoded.clamped_down = result.clamped_down;
    }
  } catch (const NonFiniteBlock& error) {
    const std::size_t run_size = encoded.runs.front().scales.size();
    throw not_finite(config, tensor,
                     encoded.runs[error.block() / run_size].first_block + error.block() % run_size);
  }
  return encoded;
}

EncodeResult ChunkEncoder::quantise(const Config& config, const PackedEntry& entry, const Chunk& chunk) {
  read_values(entry.tensor, chunk, values_);
  return mxhw::encode(config, values_.data(), {chunk.rows, chunk.columns}, elements_.data(), scales_.data(),
                      entry.base, entry.global_scale);
}

void ChunkEncoder::repack(const Config& config, const PackedEntry& entry, const Chunk& chunk) {
  read_blocks(entry.tensor, chunk.first_block(entry.tensor, config.block_size), scales_.size(), stored_);
  for (std::size_t block = 0; block < scales_.size(); ++block) {
    scales_[block] = field_over(config, entry.base, stored_, block);
    pack_elements(config, &stored_.elements[block * config.block_size],
                  &elements_[block * block_bytes(config)]);
  }
}

}  // namespace mxhw::io
