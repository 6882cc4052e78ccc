// The generated pipelines that the engine's hand-written modules instantiate.
#pragma once

#include <mxhw/config.hpp>

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// Of a float on its way to being rounded, and of what `scale` tells `round`.
int kept_float_bits(const Config& engine);
int scale_choice_bits(const Config& engine);

// NAME_tile, NAME_finish, NAME_adjust, NAME_scale and NAME_round; with --rotate, NAME_align and NAME_refloat.
std::vector<Hierarchy> build_engine_pipelines(const Config& engine, const std::string& name);

}  // namespace mxhw::gen
