// How the engine wants blocks in memory. A beat is one block of each row of a panel, and a panel has as many
// rows as the tile takes at once. Each function throws Error for a bad argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mxhw/tensor.hpp>
#include <vector>

namespace mxhw {

enum class Operand { weights, tokens };

/// Panel p's elements start at p * stride, and its scales `scales` bytes further on.
struct TiledLayout {
  std::size_t scales = 0;
  std::size_t stride = 0;
  std::size_t bytes = 0;  ///< Of the whole tensor.
};

/// `format` is the index in the operand's list.
TiledLayout tiled_layout(const Config& engine, Operand operand, Shape shape, int format = 0);

/// From a tensor as encode() gives it. All padding is zeros.
std::vector<std::uint8_t> tile(const Config& engine, Operand operand, const TensorView& tensor,
                               int format = 0);

/// Back again, as for MX output. It fills `elements` and `scales` as encode() does.
void untile(const Config& engine, Operand operand, const std::uint8_t* tiled, Shape shape,
            std::uint8_t* elements, std::uint8_t* scales, int format = 0);

}  // namespace mxhw
