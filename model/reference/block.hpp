// The block functions under a tensor's factor, which the public ones take as 1.
#pragma once

#include <mxhw/block.hpp>

#include "model/reference/number.hpp"

namespace mxhw::detail::reference {

// The element for a finite value that has been divided by its scale.
std::uint8_t quantise(const Config& config, const Number& scaled);

ScaleResult encode_block(const Config& config, const float* values, std::uint8_t* elements, int base,
                         const Number& factor);
void decode_block(const Config& config, const BlockView& block, const Number& factor, float* values);
void decode_block(const Config& config, const BlockView& block, const Number& factor,
                  std::uint16_t* bf16_bits);

}  // namespace mxhw::detail::reference
