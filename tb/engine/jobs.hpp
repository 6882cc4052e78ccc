// The engine's standard test: seeded jobs of every shape and mode, with bad ones, bus errors and resets among
// them.
#pragma once

#include "tb/bench.hpp"
#include "tb/engine/host.hpp"

namespace mxhw::tb {

// Throws Mismatch, naming the job.
JobCounts run_random_jobs(EngineHost& host, const Config& config, std::uint64_t seed, int count);

}  // namespace mxhw::tb
