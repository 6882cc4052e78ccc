// The vector kernels, as a table of functions for the best instruction set that the machine has. They use
// floating point, so they run only under a DefaultFloatEnvironment.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mxhw/tensor.hpp>

#include "model/spec/encoder.hpp"

namespace mxhw::detail::fast {

// The kernels' vectors are at most this wide, and scratch buffers have this many items to spare.
inline constexpr std::size_t max_vector_bytes = 64;

constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

// The greatest magnitude of any finite code, in units. An integer's most negative code is one past its
// largest.
constexpr std::uint64_t greatest_units(const Format& format) {
  return format.largest_units() + (format.is_integer() ? 1 : 0);
}

// Whole blocks that follow each other in memory.
struct Blocks {
  std::size_t count = 0;
  std::size_t size = 0;

  std::size_t values() const { return count * size; }
};

// A scale's wide code is its E8M0 code followed by its fraction. Its field is that, less `bottom`.
struct FieldRange {
  int bottom = 0;
  int greatest_field = 0;
  int nan_field = 0;
};

// For one NVFP4 scale: entry i is the FP32 bits of the greatest magnitude whose code is at most i.
using Thresholds = std::array<std::int32_t, 8>;

struct ScaleTally {
  Span span;
  std::size_t clamped_up = 0;
  std::size_t clamped_down = 0;
  bool any_non_finite = false;
  bool any_uncounted = false;  // a block is zero or not finite
};

// One row of an encoded tensor.
struct Row {
  const std::uint8_t* elements = nullptr;
  const std::uint8_t* scales = nullptr;
};

// What was seen of some block products, which is enough to tell whether FP32 held them and their sum exactly.
struct TermTally {
  float sum = 0;  // added in no particular order
  float sum_of_magnitudes = 0;
  int least_fields = 0;  // the least sum of two fields, of the products that are not zero
  int greatest_field_a = 0;
  int greatest_field_b = 0;
};

// Rows of weights under one choice of scales. Column i of each starts at [i * trial_rows].
inline constexpr std::size_t trial_rows = 2 * max_vector_bytes / sizeof(float);
struct Trial {
  const float* values;
  const float* scales;
  const float* feedback;  // these two as in ColumnBlock
  const float* importance;
  float* costs;
  std::uint8_t* codes;  // null if only the costs are wanted
};

struct Kernels {
  // Each block's largest magnitude, as FP32 bits.
  void (*find_amax)(const float* values, Blocks blocks, std::int32_t* amax);

  // The greatest finite magnitude, likewise.
  std::int32_t (*finite_amax)(const float* values, std::size_t count);

  // Each block's field, and its scale as `quantise` takes it. All the buffers are scratch.
  ScaleTally (*choose_scales)(const Config& config, FieldRange range, std::int32_t* amax, std::size_t count,
                              std::uint16_t* fields, float* scales);
  ScaleTally (*choose_nvfp4_scales)(const Format& scale, float global_scale, std::int32_t* amax,
                                    std::size_t count, std::uint16_t* fields);

  // Between values and one code a byte. A non-finite block's codes are unspecified.
  void (*quantise)(const Config& config, const float* values, Blocks blocks, const float* scales,
                   std::uint8_t* codes);
  void (*quantise_nvfp4)(const Thresholds* of_field, const float* values, Blocks blocks,
                         const std::uint16_t* fields, std::uint8_t* codes);
  void (*dequantise)(const Format& format, const std::uint8_t* codes, Blocks blocks, const float* scales,
                     float* values);

  // Multiplies in place. For BF16 the products are rounded so that round_to_bf16 finishes the job.
  void (*apply_global_scale)(FloatType type, float global_scale, float* values, std::size_t count);
  void (*round_to_bf16)(const float* values, std::size_t count, std::uint16_t* bf16_bits);

  // Between codes and a string of bits. They do whole vectors only, and return how many codes that was.
  std::size_t (*pack)(int bits, const std::uint8_t* codes, std::size_t count, std::uint8_t* packed);
  std::size_t (*unpack)(int bits, const std::uint8_t* packed, std::size_t count, std::uint8_t* codes);

  // Each block's sum of products, or NaN if it has a product that is neither zero nor at least
  // `least_product`.
  void (*block_dots)(const float* a, const float* b, Blocks blocks, float least_product, double* sums);

  // The products of blocks of 32, of the pairs of formats in nibbles-inl.hpp, into scratch. A product's unit
  // is 2^(exponent + both fields), and one that is neither a normal number nor zero is unspecified.
  TermTally (*nibble_terms)(const Format& format_a, const Format& format_b, Row a, Row b, std::size_t blocks,
                            int exponent, float* terms);

  // (value - offset) * gain. It does whole vectors only, and returns how many values that was.
  std::size_t (*adjust)(FloatType type, const float* values, std::size_t count, const float* offsets,
                        const float* gains, float* adjusted);

  // One block of activations, which may be rotated in place. It declines one that is small, or near an end of
  // FP32's range.
  bool (*rotate)(const float* values, std::size_t size, float* rotated);

  // Rounds each row's columns in turn, feeding errors forward.
  void (*round_columns)(const Config& config, const Trial& trial);
};

// Null if there is no vector code for this machine.
const Kernels* kernels();

}  // namespace mxhw::detail::fast
