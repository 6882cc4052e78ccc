// Asks ABC whether any inputs at all can tell a mutant from the unchanged netlist.
#pragma once

#include "tb/pins.hpp"
#include "verify/aig.hpp"

namespace mxhw::tb {

struct Equivalence {
  bool is_proved = false;
  std::vector<Words> witness;  // the inputs, clock by clock, that expose the mutant, if ABC found some
};

// Both start with a reset, from the same unknown state. Only the specified bits of the outputs count.
Equivalence check_equivalence(const Aig& aig, const Layout& layout, int mutant);

// A weaker test, for a netlist with much state: from any state at all, both have the same outputs and next
// state.
bool changes_no_step(const Aig& aig, int mutant);

// A register or port whose logic holds the mutant. Empty if there is none.
std::string first_reached(const Aig& aig, int mutant);

}  // namespace mxhw::tb
