// What the engine's hand-written modules are told of its configuration.
#pragma once

#include <mxhw/config.hpp>

#include "gen/netlist/library.hpp"

namespace mxhw::gen {

Macros engine_macros(const Config& engine);

}  // namespace mxhw::gen
