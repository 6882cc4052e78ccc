// Improves a mapped netlist for the least area times clock period, with a little weight on energy.
#pragma once

#include "synth/gates/netlist.hpp"

namespace mxhw::synth::gates {

// For the cache: change it with anything that changes a result.
inline constexpr const char* refinement_version = "refined 8";

// ABC maps as if every gate had the same load, and buffers with no regard for which sinks are late. This
// resizes cells, swaps equivalent pins, rebuilds gates, and adds, moves and removes buffers and copies of
// gates, under the library's own tables and wire loads. The function stays the same, and so does the result
// from run to run.
Netlist refine(Netlist netlist, const CellLibrary& library);

}  // namespace mxhw::synth::gates
