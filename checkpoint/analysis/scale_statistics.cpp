#include "checkpoint/analysis/scale_statistics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace mxhw::analysis {

ScaleStatistics::ScaleStatistics(std::span<const BlockInfo> blocks) : blocks_(blocks.size()) {
  std::array<std::uint64_t, e8m0_nan> counts{};
  for (const BlockInfo& block : blocks) {
    if (!block.is_finite()) {
      ++non_finite_blocks_;
    } else if (block.is_zero()) {
      ++zero_blocks_;
    } else {
      ++counts[block.code];
      least_amax_bits_ = std::min(least_amax_bits_, block.amax_bits);
      greatest_amax_bits_ = std::max(greatest_amax_bits_, block.amax_bits);
    }
  }
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0) span_.add(static_cast<std::uint8_t>(code));
  }
  if (!span_.empty()) histogram_.assign(counts.begin() + span_.lo(), counts.begin() + span_.hi() + 1);
}

void ScaleStatistics::add(const ScaleStatistics& other) {
  Span both = span_;
  both.add(other.span_);
  std::vector<std::uint64_t> histogram(both.empty() ? 0 : both.size());
  int code = both.lo();
  for (std::uint64_t& count : histogram) {
    count = blocks_at(code) + other.blocks_at(code);
    ++code;
  }
  span_ = both;
  histogram_ = std::move(histogram);
  blocks_ += other.blocks_;
  zero_blocks_ += other.zero_blocks_;
  non_finite_blocks_ += other.non_finite_blocks_;
  least_amax_bits_ = std::min(least_amax_bits_, other.least_amax_bits_);
  greatest_amax_bits_ = std::max(greatest_amax_bits_, other.greatest_amax_bits_);
}

Span ScaleStatistics::span_under(const Config& config) const {
  Span span;
  if (span_.empty()) return span;
  // Every rule keeps the blocks' order, so the ends stay the ends.
  span.add(scale_code(config, least_amax_bits_));
  span.add(scale_code(config, greatest_amax_bits_));
  return span;
}

std::optional<double> ScaleStatistics::real_span() const {
  if (span_.empty()) return std::nullopt;
  return std::log2(double{std::bit_cast<float>(greatest_amax_bits_)} /
                   std::bit_cast<float>(least_amax_bits_));
}

std::uint64_t ScaleStatistics::blocks_at(int code) const {
  const bool is_in_span = !span_.empty() && code >= span_.lo() && code <= span_.hi();
  return is_in_span ? histogram_[code - span_.lo()] : 0;
}

std::uint64_t ScaleStatistics::blocks_below(int code) const {
  std::uint64_t count = 0;
  for (int lower = span_.lo(); lower < code; ++lower) count += blocks_at(lower);
  return count;
}

std::uint64_t ScaleStatistics::truncated(const Config& config) const {
  std::uint64_t outside = spanned_blocks();
  const int base = span_.base(config);
  for (int field = 0; field < config.scale_codes(); ++field) outside -= blocks_at(base + field);
  return outside;
}

int ScaleStatistics::median() const {
  int code = span_.lo();
  for (std::uint64_t seen = blocks_at(code); 2 * seen < spanned_blocks(); seen += blocks_at(code)) ++code;
  return code;
}

std::string_view ScaleStatistics::longer_tail() const {
  if (bottom_tail() == top_tail()) return "neither";
  return bottom_tail() > top_tail() ? "bottom" : "top";
}

void SpanGrowth::add(std::uint64_t row, const Span& span) {
  const std::size_t octave = std::bit_width(row);
  by_octave_.resize(std::max(by_octave_.size(), octave + 1));
  by_octave_[octave].add(span);
}

void SpanGrowth::add(const SpanGrowth& other) {
  by_octave_.resize(std::max(by_octave_.size(), other.by_octave_.size()));
  for (std::size_t octave = 0; octave < other.by_octave_.size(); ++octave) {
    by_octave_[octave].add(other.by_octave_[octave]);
  }
}

Span SpanGrowth::of_first(std::uint64_t rows) const {
  const std::size_t octaves = std::min<std::size_t>(std::bit_width(rows - 1) + 1, by_octave_.size());
  Span span;
  for (std::size_t octave = 0; octave < octaves; ++octave) span.add(by_octave_[octave]);
  return span;
}

}  // namespace mxhw::analysis
