// Small jobs whose addresses and strides make long carries at every place in the engine's adders.
#pragma once

#include "tb/engine/host.hpp"

namespace mxhw::tb {

// Their memory answers at every address and forgets what is written, so it is their bursts that are checked.
// It throws Mismatch, naming the job.
void run_far_jobs(EngineHost& host, const Config& config, Random& random, int count);

}  // namespace mxhw::tb
