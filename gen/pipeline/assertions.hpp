// Checks, for simulation, of the rules at a clocked unit's ports.
#pragma once

#include <mxhw/unit.hpp>

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// On both streams, an offered beat stays until it is taken. The `held` inputs are equal on every beat of a
// run.
void add_assertions(Netlist& top, const std::vector<Port>& ports, const std::vector<std::string>& held);

}  // namespace mxhw::gen
