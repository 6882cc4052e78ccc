// Which names a top module may have.
#pragma once

#include <mxhw/unit.hpp>

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// Throws Error unless every tool accepts the name, for a module with these ports.
void check_name(const std::string& name, const std::vector<Port>& ports);
// The same, for the signals that a handshake adds to the top module.
void check_name(const std::string& name, const Netlist& top);

}  // namespace mxhw::gen
