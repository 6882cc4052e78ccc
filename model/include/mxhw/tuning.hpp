// The arithmetic of a tuned layer: quant(rotate((x - offset) * gain)), and the rounding of its weights. Every
// function throws Error for a bad argument.
#pragma once

#include <cstdint>
#include <mxhw/tensor.hpp>

namespace mxhw {

/// A gain's byte means 2^(code / 8 - 15) * (1 + code % 8 / 8), so 120 is 1.
float gain_value(std::uint8_t code);

/// The nearest gain to a positive number, or the end of their range.
std::uint8_t nearest_gain(float gain);

/// (value - offset) * gain, with an offset and a gain for each column: the model of `adjust`. The values and
/// the offsets are first rounded to `in_type`, and so is each step's result. With null for both, it only
/// rounds. `adjusted` may be `values`.
void adjust(const Config& config, const float* values, Shape shape, const float* offsets,
            const std::uint8_t* gains, float* adjusted);

/// What encode quantises: each row padded to whole blocks and, under `rotate`, each block rotated.
void rotate(const Config& config, const float* values, Shape shape, float* rotated);

/// One block of each of `rows` rows of weights, a column at a time: column i is at values[i * rows].
struct ColumnBlock {
  float* values = nullptr;
  std::size_t rows = 0;
  const float* feedback = nullptr;  ///< Column j loses feedback[i * block_size + j] of an earlier i's error.
  const float* importance = nullptr;  ///< What a column's squared error costs.
  int base = 0;
  float global_scale = 1;
  bool searches = true;  ///< Try the scales near the encoder's own, and keep the one that costs least.
};

/// GPTQ's inner loop. It rounds the columns in order, and leaves in `values` what the elements decode to.
/// `elements` gets a byte for each code, laid out as the values are, and `scales` a field for each row. It
/// does not rotate. The values must be finite.
void round_columns(const Config& config, const ColumnBlock& block, std::uint8_t* elements,
                   std::uint8_t* scales);

}  // namespace mxhw
