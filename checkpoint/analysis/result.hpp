// What was found in one format at one block size, and the figures that follow from it.
#pragma once

#include <algorithm>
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
  std::vector<TrialError> errors;  // of each trial, if they were asked for
};

// All the tensors at one block size.
struct Result {
  Config config;
  std::vector<TensorResult> tensors;  // in the order of the selection

  bool is_nvfp4() const { return config.format.has_e4m3_scale; }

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

  // `scale` is one of widths(), or with errors any trial's configuration.
  std::uint64_t truncated(const Config& scale, std::size_t tensor) const;
  const TrialError& error(const Config& scale, std::size_t tensor) const;

  // Sums over the tensors. Bytes count elements, scales and each base or g, with no bit spare inside a
  // tensor.
  std::uint64_t truncated(const Config& scale) const;
  TrialError error(const Config& scale) const;
  std::uint64_t bytes(const Config& scale) const;

  // The most SQNR that any one tensor loses against another scale, which a sum over all of them can hide.
  // Negative if all gain.
  double worst_loss_db(const Config& scale, const Config& other) const;
  // The same against 8 bits of the same kind of scale, and at least 0.
  double worst_loss_db(const Config& scale) const;

  // Of the splits of so many bits that truncate no block, the one with the least error.
  std::optional<Config> best_split(int scale_bits) const;

  // Of the first rows of the tensors that have a growth: the widest span, and the mean S.
  Span widest_of_first(std::uint64_t rows) const;
  double mean_span_of_first(std::uint64_t rows) const;
};

}  // namespace mxhw::analysis
