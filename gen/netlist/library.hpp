// The hand-written, parameterised modules of rtl/lib, which the program carries.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// Adds rtl/lib/mx_NAME.v below the other modules, unless it is there, as TOP_NAME and with this kind of
// reset. Returns that name.
std::string use_library_module(Hierarchy& modules, const std::string& top, const std::string& name,
                               const detail::ResetSpec& reset = {});

// How a clocked block spells a reset: " or negedge rst_n" after its clock, and "!rst_n".
std::string reset_event(const detail::ResetSpec& reset);
std::string reset_condition(const detail::ResetSpec& reset);

}  // namespace mxhw::gen
