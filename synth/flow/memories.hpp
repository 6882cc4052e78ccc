// A design's memories, where the platform has no macros for them. They are left out of the netlist, whose
// ports their pins become, and their area is estimated.
#pragma once

#include <string>
#include <vector>

#include "model/spec/signature.hpp"

namespace mxhw::synth {

// The pin `read_data` of the first memory becomes the port "memory_0_read_data". No clock pin is kept.
inline constexpr const char* memory_port_prefix = "memory_";

// The Yosys commands that do so to a block which holds the memories of the design `name`.
std::string cutting_out_memories(const std::string& name);

// In units of the library's two-input NAND.
double estimated_gate_equivalents(const std::vector<detail::Memory>& memories);

// What a report must say of that estimate.
std::string memories_sentence();

}  // namespace mxhw::synth
