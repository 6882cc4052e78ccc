// The quantiser's choice of a block's scale, for each kind of scale.
#pragma once

#include "gen/units/format_choice.hpp"
#include "gen/units/rotation.hpp"
#include "gen/units/scale.hpp"

namespace mxhw::gen {

struct ChosenScale {
  Scale stored;
  // What the values are divided by: {1, fraction} * 2^(code - 127), with the point after the 1.
  Expr code;
  Expr fraction;
};

// With the port `base`.
ChosenScale choose_scale(Module& top, const Config& config, const FormatChoice& choice,
                         const FloatBlock& block);

}  // namespace mxhw::gen
