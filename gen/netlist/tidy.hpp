// Takes out of netlists what a person would not have written. None of it changes a gate or a register.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// Drops wires that only rename another, and puts a module of at most one operation into its parent.
void tidy(Hierarchy& modules);

}  // namespace mxhw::gen
