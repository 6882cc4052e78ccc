// The exact sum of a pair of blocks' products.
#pragma once

#include "gen/units/multiplier.hpp"
#include "gen/units/scale.hpp"

namespace mxhw::gen {

// Decodes `blocks` blocks of elements. "nan" has one bit for each block, and the rest an item for each
// element. Under --double-rate, names that start with "second_" are of the MXFP4 blocks in the upper bits.
Bundle decode_blocks(Module& parent, const Config& config, Side side, const FormatChoice& choice,
                     const Expr& elements, int blocks);

struct BlockSum {
  Expr sum;  // signed, in units
  Status status;
  Expr second_sum{};  // under --double-rate; 0 unless the beat has two blocks
};

// Takes one decoded block of each side.
BlockSum sum_products(Module& parent, const Config& config, Bundle a, Bundle b,
                      const Expr& has_two_blocks = 0);

// Of all the lanes' products, and of the elements' own NaNs.
Status block_status(Module& parent, Module& lane, const Product& product, const Expr& has_nan);

// The block's sum times both scales' significands, which leaves only a power of two to apply.
Expr times_significands(Module& cell, const std::string& name, const Config& config, const Expr& block_sum,
                        const ScaleValue& a, const ScaleValue& b);

// The configuration of a beat's second blocks.
Config second_blocks(const Config& config);

}  // namespace mxhw::gen
