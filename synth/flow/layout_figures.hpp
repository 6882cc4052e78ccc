#pragma once

#include <cstdint>
#include <string>

namespace mxhw::synth {

// What OpenROAD made of a netlist. Areas are in square micrometres.
struct LayoutFigures {
  double core_area = 0;
  double cell_area = 0;  // with the clock tree, and the repairs
  double delay_ns = 0;
  double hold_slack_ns = 0;
  double clock_latency_ns = 0;
  double clock_tree_pj = 0;  // in a clock, with every gate open
  int violations = 0;        // of the last router: overfull places, or after detailed routing broken rules
  std::string wires = {};    // how they are known: "global", "detailed" or "extracted"
  std::uint64_t netlist_vectors = 0;
  std::string openroad = {};
};

}  // namespace mxhw::synth
