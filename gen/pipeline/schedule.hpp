// Places the pipeline registers: first for the shortest clock period, then for the fewest flip-flops.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// Slots are the stretches of logic between registers. They are the stages, except that an interleaved loop
// adds slots of its own, which take no part in the latency.
struct Schedule {
  std::vector<int> slot;  // of each wire; -1 if it is dead
  int loop_start = 0;
  int loop_end = 0;

  bool is_inside_loop(int at) const { return at > loop_start && at <= loop_end; }
  int stage(int at) const { return at <= loop_start ? at : at - (loop_end - loop_start); }
  // What a signal's name ends with in that slot.
  std::string suffix(int at) const;
};

Schedule schedule(const Circuit& circuit);

// The longest delay of logic in a slot that the best schedule has, by the target's model.
double shortest_period(const Circuit& circuit);

}  // namespace mxhw::gen
