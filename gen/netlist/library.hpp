// The hand-written, parameterised modules of rtl/lib, which the program carries.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// What a hand-written module's macros stand for, by name. Its file defines those that it uses, and no others.
using Macros = std::map<std::string, std::string>;

// A hand-written module has the input rst_n, and clocks its registers on `posedge clk `MXHW_OR_RESET`.
Macros reset_macros(const detail::ResetSpec& reset);
// What to connect to that input.
Expr active_low_reset(const Netlist& top);

// Which file, if not its own, gives the module of a name.
using Variants = std::map<std::string, std::string>;

// Adds mx_NAME.v and all that it instantiates below the other modules, unless it is there, as TOP_NAME.
// Returns that name. Where it instantiates a generated module, that must be there already.
std::string use_library_module(Hierarchy& modules, const std::string& top, const std::string& name,
                               const Macros& macros = {}, const Variants& variants = {});

}  // namespace mxhw::gen
