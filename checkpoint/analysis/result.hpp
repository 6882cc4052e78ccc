// What was found in one format at one block size, and the figures that follow from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "checkpoint/analysis/scale_statistics.hpp"
#include "checkpoint/analysis/width_error.hpp"

namespace mxhw::analysis {

struct TensorResult {
  ScaleStatistics scales;
  bool has_stored_scales = false;  // it is quantised already, in this format, block size and fraction
  float amax = 0;                  // the greatest finite magnitude
  float global_scale = 1;          // NVFP4's g: the first that is stored, or else the one that amax gives
  std::uint64_t clamped = 0;       // blocks whose NVFP4 scale would have rounded out of range
  SpanGrowth growth;               // only where a row is a token
  std::vector<TrialError> widths;  // with errors, of each of Result::widths() until they stop changing
  std::vector<TrialError>
      splits;  // and of each trial, at the survey's main block size alone, to bound memory
};

// All the tensors at one block size.
struct Result {
  Config config;
  std::vector<TensorResult> tensors;                                 // in the order of the selection
  TrialErrors errors{};                                              // summed over the tensors
  std::array<std::optional<double>, trial_count> worst_losses_db{};  // of any one tensor, against E8M0

  // Takes a whole tensor's errors, once its scales are known.
  void add_errors(std::size_t tensor, TrialErrors of_tensor, bool keeps_splits);

  bool is_nvfp4() const { return config.format.has_float_scale(); }

  int b_min() const;
  int b_min(std::size_t tensor) const { return analysis::b_min(tensors[tensor].scales.span(), config); }
  int span(std::size_t tensor) const { return tensors[tensor].scales.span().size(); }
  std::vector<std::size_t> widest_first() const;
  std::vector<std::size_t> setting_b_min() const;  // widest first
  ScaleStatistics pooled() const;

  // The configuration at b_min, or at 8 bits if that is fewer.
  Config fitted() const { return with_scale_bits(config, std::min(b_min(), e8m0_bits)); }
  // The configuration at each width that its kind of scale can have, narrowest first.
  std::vector<Config> widths() const;

  // `width` is one of widths().
  std::uint64_t truncated(const Config& width, std::size_t tensor) const;
  const TrialError& error(const Config& width, std::size_t tensor) const;

  // Sums over the tensors. `scale` is one of widths(), or with errors any trial's configuration.
  std::uint64_t truncated(const Config& scale) const;
  const TrialError& error(const Config& scale) const { return errors.at(trial_of(scale)); }
  // Elements, scales and each base or g, with no bit spare inside a tensor.
  std::uint64_t bytes(const Config& scale) const;

  // The most SQNR that any one tensor loses, which a sum over all of them can hide: against 8 bits of the
  // same kind of scale, and against E8M0. The second is negative if all gain.
  double worst_loss_db(const Config& width) const;
  double worst_loss_to_e8m0_db(const Config& scale) const {
    return worst_losses_db.at(trial_of(scale)).value_or(0);
  }

  // Of the splits of so many bits that truncate no block, the one with the least error.
  std::optional<Config> best_split(int scale_bits) const;

  // Of the first rows of the tensors that have a growth: the widest span, and the mean S.
  Span widest_of_first(std::uint64_t rows) const;
  double mean_span_of_first(std::uint64_t rows) const;
};

}  // namespace mxhw::analysis
