// Visits every state that one job can take an engine to, on any data, from any registers, and under any waits
// and errors of the memory's.
#pragma once

#include "tb/engine/setup.hpp"
#include "verify/aig.hpp"

namespace mxhw::tb {

// Returns how many states there are. Throws Mismatch if the engine can write outside the job's output,
// misplace `wlast`, end before memory has answered, or fail to end though memory answers. The engine must
// have a bus of 32 bits, and a synchronous reset that is active low.
std::size_t explore_job(const Aig& engine, const Config& config, const Setup& job);

}  // namespace mxhw::tb
