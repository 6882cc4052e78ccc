// The quantiser's choice of a block's scale, for each kind of scale.
#pragma once

#include "gen/units/format_choice.hpp"
#include "gen/units/scale.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::gen {

struct ChosenScale {
  Scale stored;
  // What the values are divided by: {1, fraction} * 2^(code - 127), with the point after the 1.
  Expr code;
  Expr fraction;
};

// From the ports `in_data` and `base`.
ChosenScale choose_scale(Module& top, const Config& config, const FormatChoice& choice);

// Of the quantiser's input.
inline int fraction_bits(const Config& config) { return detail::encoder_of(config).input_fraction_bits(); }

}  // namespace mxhw::gen
