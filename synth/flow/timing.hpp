// Static timing with OpenSTA.
#pragma once

#include <string>

#include "synth/flow/tools.hpp"
#include "synth/gates/netlist.hpp"

namespace mxhw::synth {

// The shortest clock period, with inputs that arrive and outputs that are due on the clock's edge.
struct LongestPath {
  double delay_ns = 0;
  std::string from;  // "input a_elems[3]" or "register sum[3]"; empty if the design has no path at all
  std::string to;
};

// The netlist is flat. Any input `test_enable` is held low.
// Those of the ports that stand for macros' pins give their loads and times. A path from a macro has two
// clocks.
LongestPath longest_path(const Tools& tools, const std::string& netlist, const std::string& top,
                         const std::vector<gates::Bus>& ports = {});

}  // namespace mxhw::synth
