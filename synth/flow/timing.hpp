// Static timing with OpenSTA.
#pragma once

#include <string>

#include "synth/flow/tools.hpp"

namespace mxhw::synth {

// The shortest clock period, with inputs that arrive and outputs that are due on the clock's edge.
struct LongestPath {
  double delay_ns = 0;
  std::string from;  // "input a_elems[3]" or "register sum[3]"; empty if the design has no path at all
  std::string to;
};

// The netlist is flat. Any input `test_enable` is held low.
LongestPath longest_path(const Tools& tools, const std::string& netlist, const std::string& top);

}  // namespace mxhw::synth
