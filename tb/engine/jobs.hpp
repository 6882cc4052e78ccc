// The engine's standard test: seeded jobs of every shape and mode, with bad ones, bus errors and resets among
// them.
#pragma once

#include "tb/engine/host.hpp"

namespace mxhw::tb {

struct JobCounts {
  int done = 0;
  int bad = 0;
  int bus_errors = 0;
  int resets = 0;
};

// Throws Mismatch, naming the job.
JobCounts run_random_jobs(EngineHost& host, const EngineConfig& config, std::uint64_t seed, int count);

}  // namespace mxhw::tb
