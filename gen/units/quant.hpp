// The quantiser's second half, which the engine's serial one shares.
#pragma once

#include "gen/units/scale_choice.hpp"

namespace mxhw::gen {

// A float that is cut to so many bits of fraction, the last of them sticky, gives the same scale and element.
int deciding_fraction_bits(const Config& config);

// The elements of `block_size` floats, under that scale.
Expr round_values(Module& top, const Config& config, const FormatChoice& choice, const Expr& values,
                  const ChosenScale& scale);

}  // namespace mxhw::gen
