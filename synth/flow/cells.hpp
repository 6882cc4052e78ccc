// Which of a library's cells the flow may use.
#pragma once

#include "synth/flow/library.hpp"
#include "synth/gates/liberty.hpp"

namespace mxhw::synth {

// Fills in a library that has only its source. It gets the cells that synthesis may use and that we can
// simulate, so every netlist can be checked.
void choose_cells(Library& library, liberty::Statement merged);

}  // namespace mxhw::synth
