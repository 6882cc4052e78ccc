// The job by which an engine is rated, since its rate depends on its bus and buffers as much as on its tile.
#pragma once

#include <cstdint>

#include "synth/flow/energy.hpp"
#include "synth/flow/throughput.hpp"

namespace mxhw::synth {

struct EngineJob {
  std::uint64_t rows = 0, tokens = 0, depth = 0;
  std::uint64_t cycles = 0, compute_cycles = 0, bytes = 0;
  std::uint64_t latency = 0;  // of the memory, in clocks

  Throughput throughput() const;
};

// 1536 rows of weights by 128 tokens, 576 deep or as deep as its sums may be, with FP32 results, at a latency
// of 100. The counts are the timed model's.
EngineJob usual_job(const Point& point);

// Means over that job. The logic's come from two windows of it in the netlist: its start, and one band of
// rows in full flow. The memories' come from the model's counts of their accesses.
Energy measure_engine_energy(const Flow& flow, const Point& point, const gates::Netlist& netlist,
                             const tb::Activity& activity);

}  // namespace mxhw::synth
