// Rebuilds gates from the signals near them, where that lowers the area times the period.
// ABC spends area on paths that prove early, and saves it on some that prove late.
#pragma once

#include "synth/gates/forms.hpp"
#include "synth/gates/prices.hpp"

namespace mxhw::synth::gates {

// One pass, on the prices of its start. A gate that it removes is left with no cell.
void rewrite(Netlist& netlist, const CellLibrary& library, const Forms& forms, const Signals& signals,
             const Prices& prices, Memory& memory);

}  // namespace mxhw::synth::gates
