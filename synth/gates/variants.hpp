// The cells that can take another's place.
#pragma once

#include "synth/gates/cell_library.hpp"

namespace mxhw::synth::gates {

struct Variant {
  const Cell* cell;
  std::vector<int> old_pins;  // the pin whose net each of its own takes
};

// Every usable cell with the same function, in each order of the inputs that keeps it. The first is the cell
// as it is.
std::vector<Variant> variants_of(const Cell& cell, const CellLibrary& library);

}  // namespace mxhw::synth::gates
