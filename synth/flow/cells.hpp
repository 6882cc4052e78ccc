// Which of a library's cells the flow may use.
#pragma once

#include "synth/flow/library.hpp"

namespace mxhw::synth {

// Takes a library that has only its source and text, marks the cells to avoid, and fills in what its cells
// tell.
void choose_cells(Library& library);

}  // namespace mxhw::synth
