#include <cstring>

#include "model/fast/strip.hpp"
#include "model/fast/tensor.hpp"
#include "model/reference/number.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::detail::fast {
namespace {

// Each of these fills in the scales, and returns the least field that it cannot read: a NaN, a scale beyond
// FP32, or a byte with bits that the field lacks.
int read_over_base(const ScaleSpec& scale, int base, const std::uint8_t* fields, std::size_t count,
                   float* scales) {
  const int mantissa_bits = scale.mantissa_bits;
  const auto bottom = static_cast<std::uint32_t>(base) << 23;
  for (std::size_t i = 0; i < count; ++i) {
    reference::store_bits(bottom + (std::uint32_t{fields[i]} << (23 - mantissa_bits)), &scales[i]);
  }
  // Code 0 is subnormal.
  for (std::size_t i = 0; base == 0 && i < count; ++i) {
    const auto bits = static_cast<std::int32_t>(reference::bits_at(&scales[i]));
    reference::store_bits(bits < 1 << 23 ? (bits >> 1) + (1 << 22) : bits, &scales[i]);
  }
  return std::min(scale.exponent_fields(), e8m0_nan - base) << mantissa_bits;
}

int read_floating(const Kernels& kernels, const ScaleSpec& scale, const std::uint8_t* fields,
                  std::size_t count, float* scales) {
  Scratch<std::uint8_t> padded;
  const std::size_t whole_vectors = round_up(count, 16);
  std::fill(std::copy_n(fields, count, padded.begin()), padded.begin() + whole_vectors, 0);
  const float one = 1;
  kernels.dequantise(scale.as_format(), padded.data(), {1, whole_vectors}, &one, scales);
  return scale.nan_field();
}

// Writes the strip's values with their padding. For BF16 they have yet to be rounded to it.
void decode_strip(const Kernels& kernels, const Config& config, const TensorView& tensor, const Strip& strip,
                  FloatType type, float* values) {
  const ScaleSpec scale = scale_of(config);
  const bool is_nvfp4 = scale.kind == ScaleKind::floating;
  const std::uint8_t* fields = tensor.scales + strip.first_block;
  const std::size_t count = strip.blocks.count;
  const int base = scale.has_base() ? tensor.base : 0;
  Scratch<float> scales;
  const int first_unusual = is_nvfp4 ? read_floating(kernels, scale, fields, count, scales.data())
                                     : read_over_base(scale, base, fields, count, scales.data());
  std::uint8_t greatest_field = 0;
  for (std::size_t i = 0; i < count; ++i) greatest_field = std::max(greatest_field, fields[i]);

  Scratch<std::uint8_t> unpacked;
  const std::uint8_t* packed = tensor.elements + strip.first_block * block_bytes(config);
  const std::uint8_t* codes = unpack_blocks(kernels, config, packed, strip.blocks, unpacked.data());
  kernels.dequantise(config.format, codes, strip.blocks, scales.data(), values);

  // The reference does the unusual blocks again.
  for (std::size_t i = 0; greatest_field >= first_unusual && i < count; ++i) {
    const std::size_t first = i * strip.blocks.size;
    if (fields[i] >= first_unusual) decode_block(config, {codes + first, fields[i], base}, values + first);
  }
  // P * s was exact, and the product keeps a NaN's bits.
  if (is_nvfp4) kernels.apply_global_scale(type, tensor.global_scale, values, strip.blocks.values());
}

}  // namespace

void decode(const Kernels& kernels, const Config& config, const TensorView& tensor, float* values) {
  for_each_strip(config, tensor.shape, [&](const Strip& strip) {
    float* out = values + strip.first_value;
    if (!strip.is_padded()) return decode_strip(kernels, config, tensor, strip, FloatType::fp32, out);
    Scratch<float> padded;
    decode_strip(kernels, config, tensor, strip, FloatType::fp32, padded.data());
    std::memcpy(out, padded.data(), strip.values * sizeof(float));
  });
}

void decode(const Kernels& kernels, const Config& config, const TensorView& tensor,
            std::uint16_t* bf16_bits) {
  for_each_strip(config, tensor.shape, [&](const Strip& strip) {
    Scratch<float> exact;
    decode_strip(kernels, config, tensor, strip, FloatType::bf16, exact.data());
    kernels.round_to_bf16(exact.data(), strip.values, bf16_bits + strip.first_value);
  });
}

}  // namespace mxhw::detail::fast
