// Co-simulation of one design on the standard stimulus.
#pragma once

#include "tb/bench.hpp"
#include "tb/engine/host.hpp"
#include "tb/verilator.hpp"

namespace mxhw::tb {

// Designs of one name share cache entries.
inline const std::string design_name = "dut";

struct SimOptions {
  std::uint64_t seed = 1;
  std::uint64_t vectors = default_vectors;
  std::filesystem::path trace = {};  // the waveform to write, if any
  BuildOptions build = {};
  Timing timing = Timing::specified;
  int jobs = 64;  // that a design with a bus runs, in place of vectors
};

// Builds the design, hands it over, and then writes any trace.
void with_device(const gen::Design& design, const SimOptions& options, bool is_long,
                 const std::function<void(Device&)>& use);

// Hands over a host of the engine. The result has its clocks, or the mismatch that it found.
Result with_host(Device& device, const Config& config, std::uint64_t seed,
                 const std::function<void(EngineHost&, Result&)>& use);

// Safe from several threads. Throws Error if a tool is missing or the Verilog does not build.
Result simulate(const gen::Design& design, const SimOptions& options = {});

// The `mxhw sim` command that repeats a simulation of the design that `words` spell.
std::string repeat_command(const std::string& words, const SimOptions& options);

}  // namespace mxhw::tb
