// Prints a netlist as Verilog-2005 that is clean under every linter.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// The module's whole file.
std::string print_verilog(const Netlist& netlist, bool is_top);

}  // namespace mxhw::gen
