// Jobs that are long in one direction, and so reach the upper bits of the engine's counters.
#pragma once

#include <string>

#include "tb/engine/host.hpp"

namespace mxhw::tb {

inline constexpr int most_size_bits = 24;

// It throws Mismatch, naming the job.
struct LongRun {
  std::string name;
  std::function<void(EngineHost&, Random&)> run;
};

// Whole jobs of 2^bits rows, tokens or values in a row, and a list of 64 times fewer jobs. Then come jobs
// just above every power of two that is allowed, which memory soon cuts short, and small jobs at far
// addresses.
std::vector<LongRun> long_runs(const Config& config, int bits);

}  // namespace mxhw::tb
