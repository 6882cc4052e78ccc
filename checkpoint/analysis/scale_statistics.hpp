// How the scale codes of a tensor's blocks are spread.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <mxhw/scale.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/spec/operand.hpp"

namespace mxhw::analysis {

// NVFP4's scales, whose codes here are their exponents + 127, as the units see them: without g.
inline int least_normal_code(const Config& config) {
  return e8m0_bias + 1 - detail::scale_of(config).as_format().bias;
}

// The fewest scale bits that truncate no block, which with a fraction may pass 8. NVFP4 has only its byte.
inline int b_min(const Span& span, const Config& config) {
  return config.format.has_float_scale() ? 8 : span.b_min(config);
}

// How many codes the configuration's scale covers.
inline int codes_held(const Config& config) {
  if (!config.format.has_float_scale()) return config.scale_codes();
  const Format scale = detail::scale_of(config).as_format();
  return scale.emax() - scale.unit_exponent() + 1;
}

// The span, the histogram and the tails cover the finite, non-zero blocks.
class ScaleStatistics {
 public:
  ScaleStatistics() = default;
  explicit ScaleStatistics(std::span<const BlockInfo> blocks);
  void add(const ScaleStatistics& other);

  std::uint64_t blocks() const { return blocks_; }
  std::uint64_t zero_blocks() const { return zero_blocks_; }
  std::uint64_t non_finite_blocks() const { return non_finite_blocks_; }
  const Span& span() const { return span_; }

  // The span that the same blocks have under another format, scale rule or fraction.
  Span span_under(const Config& config) const;

  // The greatest magnitude in a finite block.
  float amax() const { return std::bit_cast<float>(greatest_amax_bits_); }

  // R, the octaves from the least amax to the greatest.
  std::optional<double> real_span() const;

  // The blocks at each code from lo to hi.
  const std::vector<std::uint64_t>& histogram() const { return histogram_; }
  std::uint64_t blocks_at(int code) const;
  std::uint64_t blocks_below(int code) const;

  // The blocks that the configuration's scale width and anchor leave out of range.
  std::uint64_t truncated(const Config& config) const;

  // The codes between the median block's and each end of the span.
  int median() const;
  int bottom_tail() const { return median() - span_.lo(); }
  int top_tail() const { return span_.hi() - median(); }
  std::string_view longer_tail() const;  // "bottom", "top" or "neither"

 private:
  std::uint64_t spanned_blocks() const { return blocks_ - zero_blocks_ - non_finite_blocks_; }

  std::uint64_t blocks_ = 0;
  std::uint64_t zero_blocks_ = 0;
  std::uint64_t non_finite_blocks_ = 0;
  Span span_;
  std::uint32_t least_amax_bits_ = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t greatest_amax_bits_ = 0;
  std::vector<std::uint64_t> histogram_;
};

// The span of a tensor's first 1, 2, 4, ... rows. A row of activations is a token.
class SpanGrowth {
 public:
  void add(std::uint64_t row, const Span& span);
  void add(const SpanGrowth& other);

  bool empty() const { return by_octave_.empty(); }

  // `rows` is a power of two, or at least the tensor's number of rows.
  Span of_first(std::uint64_t rows) const;

 private:
  std::vector<Span> by_octave_;  // row 0, row 1, rows 2 and 3, rows 4 to 7, ...
};

}  // namespace mxhw::analysis
