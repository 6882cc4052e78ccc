// Chooses where the pipeline registers go. Mapped for area, that is first for the shortest clock period and
// then for the fewest flip-flops. Mapped for timing, it is for the least area times period.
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
// By the same model, for comparing the forms of one design.
double least_area_times_period(const Circuit& circuit);

}  // namespace mxhw::gen
