// Sylvester's Hadamard matrix, times one block.
#pragma once

#include <array>
#include <mxhw/config.hpp>

namespace mxhw::detail::reference {

template <typename Value>
void hadamard(Value* values, int size) {
  for (int half = 1; half < size; half *= 2) {
    for (int start = 0; start < size; start += 2 * half) {
      for (int i = start; i < start + half; ++i) {
        const Value sum = values[i] + values[i + half];
        values[i + half] = values[i] - values[i + half];
        values[i] = sum;
      }
    }
  }
}

// Of activations, in the fixed point of `quant`. With `has_factor` it is divided by the block's size, as
// where an engine makes weights.
std::array<float, max_block_size> rotated_block(const Config& config, const float* values,
                                                bool has_factor = false);

}  // namespace mxhw::detail::reference
