// The hand-written, parameterised modules of rtl/lib, which the program carries.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// Adds rtl/lib/mx_NAME.v below the other modules, unless it is there, as TOP_NAME. Returns that name.
std::string use_library_module(Hierarchy& modules, const std::string& top, const std::string& name);

}  // namespace mxhw::gen
