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

}  // namespace mxhw::gen
