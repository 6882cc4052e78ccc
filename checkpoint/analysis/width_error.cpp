#include "checkpoint/analysis/width_error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"

namespace mxhw::analysis {
namespace {

std::uint64_t count_differing(const std::vector<float>& a, const std::vector<float>& b) {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    count += std::bit_cast<std::uint32_t>(a[i]) != std::bit_cast<std::uint32_t>(b[i]) ? 1 : 0;
  }
  return count;
}

bool holds(const Config& config, int base, const Span& span) {
  return span.empty() || (span.lo() >= base && span.hi() < base + config.scale_codes());
}

}  // namespace

std::size_t trial_of(const Config& config) {
  return config.format.has_float_scale() ? nvfp4_trial
                                         : split_trial(config.scale_bits, config.scale_mantissa);
}

Config trial_config(Config operand, std::size_t trial) {
  if (trial == nvfp4_trial) {
    if (operand.format.has_float_scale()) return operand;
    static const int usual_size = detail::with_options({{"format", "nvfp4"}}).block_size;
    operand.block_size = usual_size;
    operand.format = nvfp4;
    operand.scale_bits = e8m0_bits;
    operand.scale_mantissa = 0;
    return operand;
  }
  if (operand.format.has_float_scale()) operand.format = mxfp4;
  operand.scale_bits = 1;
  while (split_trial(operand.scale_bits + 1, 0) <= trial) ++operand.scale_bits;
  operand.scale_mantissa = static_cast<int>(trial - split_trial(operand.scale_bits, 0));
  return operand;
}

std::string scale_name(const Config& config) {
  std::string name = detail::scale_of(config).name();
  if (!config.format.has_float_scale()) return name;
  return config.format == nvfp4 ? "NVFP4" : "NVFP4_" + name;
}

double bits_per_value(const Config& config) { return detail::operand_a(config).bits_per_value(); }

Distortion::Distortion(std::span<const float> source, std::span<const float> decoded) {
  // Separate sums let the compiler use vectors, without making the result depend on whether it does.
  constexpr std::size_t lanes = 4;
  std::array<double, lanes> signals{};
  std::array<double, lanes> noises{};
  std::array<double, lanes> largest{};
  const auto take = [&](std::size_t i, std::size_t lane) {
    const double value = source[i];
    const double error = decoded[i] - value;
    signals[lane] += value * value;
    noises[lane] += error * error;
    largest[lane] = std::max(largest[lane], std::abs(error));
  };
  const std::size_t whole = source.size() / lanes * lanes;
  for (std::size_t i = 0; i < whole; i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) take(i + lane, lane);
  }
  for (std::size_t i = whole; i < source.size(); ++i) take(i, 0);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    signal += signals[lane];
    noise += noises[lane];
    max_error = std::max(max_error, largest[lane]);
  }
}

void Distortion::add(const Distortion& other) {
  signal += other.signal;
  noise += other.noise;
  max_error = std::max(max_error, other.max_error);
}

double Distortion::sqnr_db() const {
  return noise == 0 ? std::numeric_limits<double>::infinity() : 10 * std::log10(signal / noise);
}

double Distortion::loss_db(const Distortion& other) const {
  return noise == other.noise ? 0 : 10 * std::log10(noise / other.noise);
}

void TrialError::add(const TrialError& other) {
  distortion.add(other.distortion);
  truncated += other.truncated;
  differing_values += other.differing_values;
}

void ErrorMeter::add(const float* values, Shape shape) {
  const ScaleStatistics part = take_finite_blocks(values, shape);
  for (int mantissa_bits = 0; mantissa_bits < e8m0_bits; ++mantissa_bits)
    try_widths(mantissa_bits, part, shape);
  const std::uint64_t clamped = round_trip(trial_config(operand_, nvfp4_trial), 0, shape, wide_);
  errors_[nvfp4_trial].add({Distortion(source_, wide_), clamped});
}

ScaleStatistics ErrorMeter::take_finite_blocks(const float* values, Shape shape) {
  source_.assign(values, values + shape.rows * shape.cols);
  blocks_.resize(block_count(operand_, shape));
  scan(trial_config(operand_, e8m0_trial), values, shape, blocks_.data());
  const std::size_t block_size = operand_.block_size;
  const std::size_t per_row = blocks_per_row(operand_, shape.cols);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (blocks_[block].is_finite()) continue;
    const std::size_t column = block % per_row * block_size;
    std::fill_n(&source_[block / per_row * shape.cols + column], std::min(block_size, shape.cols - column),
                0.0F);
  }
  return ScaleStatistics(blocks_);
}

void ErrorMeter::try_widths(int mantissa_bits, const ScaleStatistics& part, Shape shape) {
  const std::size_t widest_trial = split_trial(e8m0_bits, mantissa_bits);
  const Config widest = trial_config(operand_, widest_trial);
  const bool is_own = widest_trial == trial_of(with_scale_bits(operand_, e8m0_bits));
  const Span span = is_own ? scales_.span() : scales_.span_under(widest);
  const Span part_span = part.span_under(widest);

  TrialError of_widest;
  of_widest.truncated = round_trip(widest, span.base(widest), shape, wide_);
  of_widest.distortion = Distortion(source_, wide_);
  errors_[widest_trial].add(of_widest);
  for (int scale_bits = mantissa_bits + 1; scale_bits < e8m0_bits; ++scale_bits) {
    const Config config = with_scale_bits(widest, scale_bits);
    const int base = span.base(config);
    TrialError error = of_widest;
    // Two widths that truncate nothing give the same values, which saves half of the encodings.
    if (is_own || of_widest.truncated > 0 || !holds(config, base, part_span)) {
      error.truncated = round_trip(config, base, shape, narrow_);
      if (is_own) error.differing_values = count_differing(wide_, narrow_);
      if (!is_own || error.differing_values > 0) error.distortion = Distortion(source_, narrow_);
    }
    errors_[trial_of(config)].add(error);
  }
}

std::uint64_t ErrorMeter::round_trip(const Config& config, int base, Shape shape,
                                     std::vector<float>& decoded) {
  fields_.resize(block_count(config, shape));
  elements_.resize(fields_.size() * block_bytes(config));
  decoded.resize(source_.size());
  const EncodeResult result =
      encode(config, source_.data(), shape, elements_.data(), fields_.data(), base, global_scale_);
  decode(config, {elements_.data(), fields_.data(), shape, base, global_scale_}, decoded.data());
  return result.truncated();
}

}  // namespace mxhw::analysis
