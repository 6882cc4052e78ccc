// The cells as ABC's mapper takes them. From a liberty file alone it would give every gate the same delay.
#pragma once

#include <string>

#include "synth/gates/cell_library.hpp"

namespace mxhw::synth::gates {

// The smallest cell of each function, with each pin's delay at a typical load. ABC needs a buffer, so where
// the library has none, there is one of this name, with the smallest inverter's pins.
std::string genlib_text(const CellLibrary& library, const std::string& stand_in_buffer);

}  // namespace mxhw::synth::gates
