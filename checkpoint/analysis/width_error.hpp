// The error of values that are encoded under each kind of scale and decoded again.
#pragma once

#include <array>
#include <cstdint>
#include <mxhw/tensor.hpp>
#include <span>
#include <string>
#include <vector>

#include "checkpoint/analysis/scale_statistics.hpp"

namespace mxhw::analysis {

inline constexpr int e8m0_bits = 8;

inline Config with_scale_bits(Config config, int scale_bits) {
  config.scale_bits = scale_bits;
  return config;
}

// A trial is one scale to try: each split of 1 to 8 bits into exponent and fraction, and last NVFP4.
constexpr std::size_t split_trial(int scale_bits, int mantissa_bits) {
  return static_cast<std::size_t>(scale_bits) * (scale_bits - 1) / 2 + mantissa_bits;
}
inline constexpr std::size_t e8m0_trial = split_trial(e8m0_bits, 0);
inline constexpr std::size_t nvfp4_trial = split_trial(e8m0_bits + 1, 0);
inline constexpr std::size_t trial_count = nvfp4_trial + 1;

// The trial that has the configuration's own scale.
std::size_t trial_of(const Config& config);

// The operand under the trial's scale. Beside an MX format, NVFP4 has E4M3 and its usual block size.
Config trial_config(Config operand, std::size_t trial);

// "E8M0", "E4M4", "NVFP4" or "NVFP4_E5M3".
std::string scale_name(const Config& config);

// Of storage, a tensor's base or g aside.
double bits_per_value(const Config& config);

struct Distortion {
  Distortion() = default;
  Distortion(std::span<const float> source, std::span<const float> decoded);
  void add(const Distortion& other);
  bool operator==(const Distortion&) const = default;

  // Infinite where there is no error.
  double sqnr_db() const;
  // How much lower the SQNR is than that of another encoding of the same values.
  double loss_db(const Distortion& other) const;

  double signal = 0;  // the sum of the source's squares
  double noise = 0;   // the sum of the errors' squares
  double max_error = 0;
};

struct TrialError {
  Distortion distortion;
  std::uint64_t truncated = 0;
  // Values whose bits are not those that 8 scale bits give. Counted only for the operand's own fraction.
  std::uint64_t differing_values = 0;

  void add(const TrialError& other);
  bool operator==(const TrialError&) const = default;
};

using TrialErrors = std::array<TrialError, trial_count>;

// Every width of the operand's own fraction is really encoded, so that "identical to E8M0" is a measurement.
class ErrorMeter {
 public:
  // `scales` and `global_scale` are the whole tensor's.
  ErrorMeter(const Config& operand, const ScaleStatistics& scales, float global_scale)
      : operand_(operand), scales_(scales), global_scale_(global_scale) {}

  // Blocks with a NaN or an infinity are left out.
  void add(const float* values, Shape shape);

  const TrialErrors& errors() const { return errors_; }

 private:
  ScaleStatistics take_finite_blocks(const float* values, Shape shape);
  void try_widths(int mantissa_bits, const ScaleStatistics& part, Shape shape);
  std::uint64_t round_trip(const Config& config, int base, Shape shape, std::vector<float>& decoded);

  Config operand_;
  const ScaleStatistics& scales_;
  float global_scale_;
  TrialErrors errors_{};
  std::vector<BlockInfo> blocks_;
  std::vector<std::uint8_t> elements_, fields_;
  std::vector<float> source_, wide_, narrow_;
};

}  // namespace mxhw::analysis
