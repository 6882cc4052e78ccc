// The products of sparse_lane.hpp, from a shallower lane. Its elements need more decoding, which pays only
// where the cells of a tile share it.
#pragma once

#include "gen/units/multiplier.hpp"

namespace mxhw::gen {

Bundle decode_one_hot(const Expr& code);
Product multiply_one_hot(Module& lane, const Bundle& a, const Bundle& b);

}  // namespace mxhw::gen
