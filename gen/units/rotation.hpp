// The quantiser's Hadamard transform of a block.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// A block of floats with eight exponent bits.
struct FloatBlock {
  Expr values;
  int fraction_bits = 0;
};

// The results are exact in as many fraction bits as the sums have. None is subnormal.
FloatBlock rotate(Module& top, const FloatBlock& block, int size);

// Its two halves, for a block that comes a few values at a time. The first gives the transform of these
// values alone, in fixed point. With `has_factor` the second divides by the block's size, as weights need.
Expr align_and_add(Module& parent, const FloatBlock& block, int size, const Expr& top_field);
FloatBlock sums_to_floats(Module& parent, const Expr& words, int size, const Expr& top_field,
                          const Expr& has_factor = 0);

}  // namespace mxhw::gen
