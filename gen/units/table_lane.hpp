// A lane for two 4-bit formats that is only two gates deep before the sign. The rows and columns of a tile do
// the rest: they say which sets of magnitudes an element is in.
#pragma once

#include "gen/units/multiplier.hpp"

namespace mxhw::gen {

Bundle decode_for_table(Module& module, const Config& config, Side side, const Expr& code);
Product multiply_by_table(Module& lane, const Config& config, const Bundle& a, const Bundle& b);

}  // namespace mxhw::gen
