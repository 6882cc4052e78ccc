// A chip has no constants: a pin that must stay high or low is driven by a tie cell.
#pragma once

#include "synth/gates/netlist.hpp"

namespace mxhw::synth::gates {

bool is_tie(const Cell& cell);

// One cell for each constant that is used, if the library has such a cell. A placer copies it where it must.
void tie_constants(Netlist& netlist, const CellLibrary& library);

}  // namespace mxhw::synth::gates
