// Four-state simulation, which Verilator cannot do.
#pragma once

#include <string>

#include "gen/generate.hpp"

namespace mxhw::tb {

struct IcarusResult {
  std::uint64_t clocks = 0;
  std::string mismatch;  // an X or a wrong bit; empty if there was none
};

// Plays two batches of about `batch_beats` random beats, with a reset between. Every register starts as X,
// and so is every data input while in_valid is low. The design's sources may be a netlist and its cells.
IcarusResult simulate_in_icarus(const gen::Design& design, std::uint64_t seed, std::size_t batch_beats);

}  // namespace mxhw::tb
