// The library's own cells in the place of the generator's clock gate.
#pragma once

#include <string>

#include "synth/gates/cell_library.hpp"

namespace mxhw::synth {

struct ClockGate {
  std::string cell;     // the one that it instantiates
  std::string verilog;  // a module with the ports of rtl/lib/mx_clock_gate.v
};

// An integrated gate if there is one, even if marked dont_use, as most are; otherwise a latch and an AND.
// Throws Error, naming `source`, if there is no latch either.
ClockGate clock_gate_of(const gates::CellLibrary& library, const std::string& module,
                        const std::string& source);

// Verilog models of the integrated gates, whose functions Yosys cannot read.
std::string clock_gate_models(const gates::CellLibrary& library);

}  // namespace mxhw::synth
