// Runs the model over one chunk at a time. It keeps its buffers, so each thread needs its own.
#pragma once

#include <cstdint>
#include <mxhw/tensor.hpp>
#include <span>
#include <vector>

#include "checkpoint/formats/packed_format.hpp"
#include "checkpoint/tensors/stream.hpp"

namespace mxhw::io {

// Consecutive blocks.
struct BlockRun {
  std::uint64_t first_block = 0;
  std::span<const std::uint8_t> elements;  // block_bytes() a block
  std::span<const std::uint8_t> scales;
};

struct EncodedChunk {
  std::vector<BlockRun> runs;
  std::uint64_t clamped_up = 0;
  std::uint64_t clamped_down = 0;
};

// A tensor that has an encoding keeps its elements, and only its scales are stored anew.
class ChunkEncoder {
 public:
  Span scan(const Config& config, const BlockedTensor& tensor, const Chunk& chunk);

  float amax(const Config& config, const BlockedTensor& tensor, const Chunk& chunk);

  // The runs last until the next call. Throws Error for a block that is not finite, if scales have no NaN.
  EncodedChunk encode(const Config& config, const PackedEntry& entry, const Chunk& chunk);

 private:
  EncodeResult quantise(const Config& config, const PackedEntry& entry, const Chunk& chunk);
  void repack(const Config& config, const PackedEntry& entry, const Chunk& chunk);

  std::vector<float> values_;
  StoredBlocks stored_;
  std::vector<std::uint8_t> elements_;
  std::vector<std::uint8_t> scales_;
};

}  // namespace mxhw::io
