#include "checkpoint/analysis/width_error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace mxhw::analysis {
namespace {

std::uint64_t count_differing(const std::vector<float>& a, const std::vector<float>& b) {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    count += std::bit_cast<std::uint32_t>(a[i]) != std::bit_cast<std::uint32_t>(b[i]) ? 1 : 0;
  }
  return count;
}

}  // namespace

Distortion::Distortion(std::span<const float> source, std::span<const float> decoded) {
  for (std::size_t i = 0; i < source.size(); ++i) {
    const double value = source[i];
    const double error = decoded[i] - value;
    signal += value * value;
    noise += error * error;
    max_error = std::max(max_error, std::abs(error));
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

void WidthError::add(const WidthError& other) {
  distortion.add(other.distortion);
  differing_values += other.differing_values;
}

void WidthMeter::add(const float* values, Shape shape) {
  take_finite_blocks(values, shape);
  round_trip(e8m0_bits, shape, wide_);
  const Distortion of_e8m0(source_, wide_);
  errors_.back().add({of_e8m0, 0});
  for (int scale_bits = 1; scale_bits < e8m0_bits; ++scale_bits) {
    round_trip(scale_bits, shape, narrow_);
    const std::uint64_t differing = count_differing(wide_, narrow_);
    errors_[scale_bits - 1].add({differing == 0 ? of_e8m0 : Distortion(source_, narrow_), differing});
  }
}

void WidthMeter::take_finite_blocks(const float* values, Shape shape) {
  source_.assign(values, values + shape.rows * shape.cols);
  blocks_.resize(block_count(config_, shape));
  scan(config_, values, shape, blocks_.data());
  const std::size_t block_size = config_.block_size;
  const std::size_t per_row = blocks_per_row(config_, shape.cols);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (blocks_[block].is_finite()) continue;
    const std::size_t column = block % per_row * block_size;
    std::fill_n(&source_[block / per_row * shape.cols + column], std::min(block_size, shape.cols - column),
                0.0F);
  }
}

void WidthMeter::round_trip(int scale_bits, Shape shape, std::vector<float>& decoded) {
  const Config config = with_scale_bits(config_, scale_bits);
  const int base = span_.base(config);
  elements_.resize(blocks_.size() * block_bytes(config));
  scales_.resize(blocks_.size());
  decoded.resize(source_.size());
  encode(config, source_.data(), shape, elements_.data(), scales_.data(), base);
  decode(config, {elements_.data(), scales_.data(), shape, base}, decoded.data());
}

}  // namespace mxhw::analysis
