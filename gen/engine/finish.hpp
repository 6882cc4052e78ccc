// The engine's unit that turns a tile's sum into a layer's output.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// Only a tile with an NVFP4 operand has a gain.
std::vector<Port> finish_ports(const Config& tile);
Hierarchy build_finish(const Config& tile, const std::string& name);

}  // namespace mxhw::gen
