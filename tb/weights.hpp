// Streams a checkpoint's weights through the RTL, as configured and with E8M0 for each narrow scale.
#pragma once

#include <filesystem>
#include <optional>

#include "checkpoint/weights/selection.hpp"
#include "tb/bench.hpp"

namespace mxhw::tb {

struct WeightsResult {
  std::uint64_t blocks = 0;
  std::uint64_t truncated = 0;              // weight blocks
  std::uint64_t truncated_activations = 0;  // blocks of operand B
  std::uint64_t results = 0;                // output beats at each width
  std::uint64_t differing = 0;              // those that are not the same at both
  bool is_compared = false;                 // false if no scale is a narrow power of two
  std::string mismatch;                     // between RTL and model

  // Only truncation may make the widths differ.
  bool passed() const {
    return mismatch.empty() && (differing == 0 || truncated + truncated_activations > 0);
  }
};

struct WeightsOptions {
  std::uint64_t seed = 1;
  int jobs = 1;
  // Every row of weights meets each of its rows. Without it, each column has one seeded Gaussian vector.
  std::optional<io::BlockedTensor> activations = {};
  std::filesystem::path products = {};  // with activations: the .npy file for the RTL's results, if any
};

// For dequant, mac and array. A run is one row of weights against one vector. Shows progress.
WeightsResult stream_weights(Unit unit, const Config& config, const std::vector<io::BlockedTensor>& tensors,
                             const WeightsOptions& options);

}  // namespace mxhw::tb
