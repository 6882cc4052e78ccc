// Prints a netlist as Verilog-2005 that is clean under every linter.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

enum class Detail {
  whole,
  logic,  // without comments or checks
  ports,  // as a black box
};

// The module's file. Nothing that it declares takes the name of the design's top module.
std::string print_verilog(const Netlist& netlist, const std::string& top, Detail detail = Detail::whole);

// Modules that print alike become one, named by the words that their names end in.
void share_equal_modules(Hierarchy& modules);

}  // namespace mxhw::gen
