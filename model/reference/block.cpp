#include "model/reference/block.hpp"

#include "model/reference/rotation.hpp"
#include "model/reference/scale.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw {

using namespace detail::reference;

namespace {

template <typename Store>
void decode_to(const Format& target, const Config& config, const BlockView& block, const Number& factor,
               Store store) {
  const Number scale = multiply(block_scale(detail::operand_a(config), block).value, factor);
  for (int i = 0; i < config.block_size; ++i) {
    store(i, pack_ieee(target, multiply(scale, unpack(config.format, block.elements[i]))));
  }
}

}  // namespace

namespace detail::reference {

std::uint8_t quantise(const Config& config, const Number& scaled) {
  const Format& format = config.format;
  // The code after the largest is E4M3's NaN and E5M2's infinity.
  const bool saturates = encoder_of(config).saturates(format);
  const std::uint64_t limit = format.largest_code() + (saturates ? 0 : 1);
  const std::uint64_t magnitude = std::min(round_magnitude(format, scaled, config.rounding), limit);
  if (!scaled.negative) return static_cast<std::uint8_t>(magnitude);
  const std::uint64_t codes = std::uint64_t{1} << format.bits;
  return static_cast<std::uint8_t>(format.is_integer() ? (codes - magnitude) % codes : codes / 2 + magnitude);
}

ScaleResult encode_block(const Config& config, const float* values, std::uint8_t* elements, int base,
                         const Number& factor) {
  if (config.rotate)
    return encode_block(without_rotation(config), rotated_block(config, values).data(), elements, base,
                        factor);
  const BlockInfo block = scan_block(config, values);
  const ScaleResult field = choose_field(config, block, base, factor);
  if (!block.is_finite()) {
    std::fill_n(elements, config.block_size, 0);
    return field;
  }
  // NVFP4's zero block has the scale 0, and its zeros keep their signs like any other.
  const Number scale =
      multiply(field_value(scale_of(config), field.scale, limited_base(config, base)), factor);
  for (int i = 0; i < config.block_size; ++i) {
    elements[i] = quantise(config, divide(unpack(fp32, bits_at(values + i)), scale));
  }
  return field;
}

void decode_block(const Config& config, const BlockView& block, const Number& factor, float* values) {
  decode_to(fp32, config, block, factor, [=](int i, std::uint32_t bits) { store_bits(bits, values + i); });
}

void decode_block(const Config& config, const BlockView& block, const Number& factor,
                  std::uint16_t* bf16_bits) {
  decode_to(bf16, config, block, factor,
            [=](int i, std::uint32_t bits) { bf16_bits[i] = static_cast<std::uint16_t>(bits); });
}

}  // namespace detail::reference

ScaleResult encode_block(const Config& config, const float* values, std::uint8_t* elements, int base) {
  return encode_block(config, values, elements, base, unity);
}

void decode_block(const Config& config, const BlockView& block, float* values) {
  decode_block(config, block, unity, values);
}

void decode_block(const Config& config, const BlockView& block, std::uint16_t* bf16_bits) {
  decode_block(config, block, unity, bf16_bits);
}

float element_value(const Format& format, std::uint8_t code) {
  float value = 0;
  store_bits(pack_ieee(fp32, unpack(format, code)), &value);
  return value;
}

void pack_elements(const Config& config, const std::uint8_t* codes, std::uint8_t* packed) {
  const int width = config.format.bits;
  unsigned pending = 0;
  int pending_bits = 0;
  for (int i = 0; i < config.block_size; ++i) {
    pending |= (codes[i] & ((1U << width) - 1)) << pending_bits;
    for (pending_bits += width; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
      *packed++ = static_cast<std::uint8_t>(pending);
    }
  }
  if (pending_bits > 0) *packed = static_cast<std::uint8_t>(pending);
}

void unpack_elements(const Config& config, const std::uint8_t* packed, std::uint8_t* codes) {
  const int width = config.format.bits;
  unsigned pending = 0;
  int pending_bits = 0;
  for (int i = 0; i < config.block_size; ++i, pending_bits -= width, pending >>= width) {
    if (pending_bits < width) {
      pending |= unsigned{*packed++} << pending_bits;
      pending_bits += 8;
    }
    codes[i] = static_cast<std::uint8_t>(pending & ((1U << width) - 1));
  }
}

}  // namespace mxhw
