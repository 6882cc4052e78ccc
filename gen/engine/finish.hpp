// What follows the tile: the global scales, the bias, the ReLU and BF16's rounding.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// For `ports` sums at once.
void describe_finish(Module& top, const Config& tile);

}  // namespace mxhw::gen
