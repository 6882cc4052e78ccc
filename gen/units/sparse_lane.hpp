// A lane for two E2M1 elements that toggles little. It gives the product in base -2, where zero is all zeros
// and no other product has more than three ones, whatever its sign.
#pragma once

#include "gen/units/multiplier.hpp"

namespace mxhw::gen {

inline constexpr int product_digits = 9;

Bundle decode_sparse(const Expr& code);
Product multiply_sparse(Module& lane, const Bundle& a, const Bundle& b);

}  // namespace mxhw::gen
