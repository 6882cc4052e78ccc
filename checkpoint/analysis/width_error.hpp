// The error of values that are encoded at each scale width and decoded again.
#pragma once

#include <array>
#include <cstdint>
#include <mxhw/tensor.hpp>
#include <span>
#include <vector>

namespace mxhw::analysis {

inline constexpr int e8m0_bits = 8;

inline Config with_scale_bits(Config config, int scale_bits) {
  config.scale_bits = scale_bits;
  return config;
}

struct Distortion {
  Distortion() = default;
  Distortion(std::span<const float> source, std::span<const float> decoded);
  void add(const Distortion& other);

  // Infinite where there is no error.
  double sqnr_db() const;
  // How much lower the SQNR is than that of another encoding of the same values.
  double loss_db(const Distortion& other) const;

  double signal = 0;  // the sum of the source's squares
  double noise = 0;   // the sum of the errors' squares
  double max_error = 0;
};

struct WidthError {
  Distortion distortion;
  std::uint64_t differing_values = 0;  // whose decoded bits are not those that E8M0 gives

  void add(const WidthError& other);
};

using WidthErrors = std::array<WidthError, e8m0_bits>;  // of 1 to 8 scale bits

// Every width is really encoded, so that "identical to E8M0" is a measurement.
class WidthMeter {
 public:
  // `span` is the whole tensor's, which sets the bases.
  WidthMeter(const Config& config, const Span& span) : config_(config), span_(span) {}

  // Blocks with a NaN or an infinity are left out.
  void add(const float* values, Shape shape);

  const WidthErrors& errors() const { return errors_; }

 private:
  void take_finite_blocks(const float* values, Shape shape);
  void round_trip(int scale_bits, Shape shape, std::vector<float>& decoded);

  Config config_;
  Span span_;
  WidthErrors errors_{};
  std::vector<BlockInfo> blocks_;
  std::vector<std::uint8_t> elements_, scales_;
  std::vector<float> source_, wide_, narrow_;
};

}  // namespace mxhw::analysis
