// Streams a checkpoint's weights through the RTL, at the configured scale width and at 8 bits.
#pragma once

#include "checkpoint/selection.hpp"
#include "tb/bench.hpp"

namespace mxhw::tb {

struct WeightsResult {
  std::uint64_t blocks = 0;
  std::uint64_t truncated = 0;              // weight blocks
  std::uint64_t truncated_activations = 0;  // blocks of the Gaussian vectors
  std::uint64_t results = 0;                // output beats at each width
  std::uint64_t differing = 0;              // those that are not the same at both
  bool is_compared = false;                 // false if the configured width is 8 already
  std::string mismatch;                     // between RTL and model

  // Only truncation may make the widths differ.
  bool passed() const {
    return mismatch.empty() && (differing == 0 || truncated + truncated_activations > 0);
  }
};

// For dequant, mac and array. A run is one row of weights against a seeded Gaussian vector; each column of an
// array has its own vector. Shows progress.
WeightsResult stream_weights(Unit unit, const Config& config, const std::vector<io::BlockedTensor>& tensors,
                             std::uint64_t seed, int jobs);

}  // namespace mxhw::tb
