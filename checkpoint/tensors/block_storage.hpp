// Reads the blocks of a tensor that has an encoding, whichever way its file arranges them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "checkpoint/tensors/tensor.hpp"

namespace mxhw::io {

// As the model takes them: block_bytes() of elements and one byte of scale for each block.
struct PackedBlocks {
  std::vector<std::uint8_t> elements;
  std::vector<std::uint8_t> scales;
};

void read_packed_blocks(const Tensor& tensor, std::uint64_t first, std::size_t count, PackedBlocks& blocks);

// The shape in which scales of this shape, of rank 2 or more, are stored when they are swizzled.
Shape swizzled_shape(Shape scales);

}  // namespace mxhw::io
