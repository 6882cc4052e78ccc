#include "model/reference/scale.hpp"

#include <mxhw/error.hpp>
#include <mxhw/tensor.hpp>

#include "model/reference/rotation.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw {

using namespace detail::reference;
using detail::OperandSpec;
using detail::scale_of;
using detail::ScaleSpec;

namespace {

Number largest_of(const Format& format) { return unpack(format, format.largest_code()); }

// Whether the rule takes the scale one step above that of `floor`.
bool rounds_up(const Config& config, const Number& amax) {
  constexpr int point = 32;
  constexpr std::uint64_t one = std::uint64_t{1} << point;
  const auto in_one_to_two = [](std::uint64_t value) { return value << (point + 1 - bit_length(value)); };
  const std::uint64_t significand = in_one_to_two(amax.significand);
  switch (config.scale_rule) {
    case ScaleRule::floor:
      return false;
    case ScaleRule::ceil:
      return significand > one;
    case ScaleRule::even:
      return significand >= 2 * one - (one >> (config.format.mantissa_bits + 1));
    case ScaleRule::rceil:
      return significand > in_one_to_two(largest_of(config.format).significand);
  }
  return false;
}

// amax over the largest element, in `scale_mantissa` + 1 significant bits.
Number scale_with_mantissa(const Config& config, const Number& amax) {
  const Number exact = divide(amax, largest_of(config.format));
  const int step = floor_log2(exact) - config.scale_mantissa;
  const int dropped = step - exact.exponent;  // some, as no largest element is a power of two
  const bool is_upward = detail::encoder_of(config).rounds_scale_up();
  const std::uint64_t kept = is_upward ? ((exact.significand - 1) >> dropped) + 1
                                       : round_shifted(exact.significand, dropped, Rounding::ties_even);
  return {Kind::finite, false, kept, step};
}

ScaleResult field_over_base(const ScaleSpec& scale, const BlockInfo& block, int base) {
  if (!block.is_finite()) return {static_cast<std::uint8_t>(scale.has_nan ? scale.nan_field() : 0), flag_nan};
  if (block.is_zero()) return {0, 0};
  const int exponent = block.code - std::clamp(base, 0, scale.greatest_base());
  if (exponent < 0) return {0, flag_clamped_up};
  if (exponent >= scale.exponent_fields())
    return {static_cast<std::uint8_t>(scale.greatest_field()), flag_clamped_down};
  return {static_cast<std::uint8_t>(exponent << scale.mantissa_bits | block.fraction), 0};
}

ScaleResult float_field(const ScaleSpec& scale, const BlockInfo& block, const Number& global_scale) {
  if (!block.is_finite()) return {static_cast<std::uint8_t>(scale.nan_field()), flag_nan};
  if (block.is_zero()) return {0, 0};
  const Number exact = divide(unpack(fp32, block.amax_bits), multiply(largest_of(nvfp4), global_scale));
  const std::uint64_t code = round_magnitude(scale.as_format(), exact, Rounding::ties_even);
  if (code == 0) return {1, flag_clamped_up};
  if (code > scale.as_format().largest_code())
    return {static_cast<std::uint8_t>(scale.greatest_field()), flag_clamped_down};
  return {static_cast<std::uint8_t>(code), 0};
}

ScaleResult packed(const ScaleSpec& scale, std::uint8_t code, bool is_zero, int base) {
  return field_over_base(scale, {is_zero ? 0U : 1U, code}, base);
}

bool is_nan_field(const ScaleSpec& scale, int field) { return field > scale.greatest_field(); }

ScaleResult unpacked(const ScaleSpec& scale, std::uint8_t field, int base) {
  field &= scale.nan_field();
  if (is_nan_field(scale, field)) return {e8m0_nan, flag_nan};
  const int code = static_cast<std::uint8_t>(base) + field;
  if (code >= e8m0_nan) return {e8m0_nan, flag_nan | flag_clamped_down};
  return {static_cast<std::uint8_t>(code), 0};
}

ScaleSpec power_of_two_scale(const Config& config) {
  const ScaleSpec scale = scale_of(config);
  if (scale.is_power_of_two()) return scale;
  throw Error("an E8M0 code cannot hold the scales of " + (config.format.has_float_scale()
                                                               ? "--format " + std::string(config.format.name)
                                                               : "--scale-mantissa"));
}

bool is_all_zero(const OperandSpec& operand, const std::uint8_t* elements) {
  return std::all_of(elements, elements + operand.block_size,
                     [&](std::uint8_t code) { return unpack(operand.format, code).is_zero(); });
}

}  // namespace

std::uint8_t scale_code(const Config& config, std::uint32_t amax_bits) {
  return block_info(config, amax_bits).code;
}

BlockInfo scan_block(const Config& config, const float* values) {
  if (config.rotate)
    return scan_block(detail::without_rotation(config), rotated_block(config, values).data());
  // Magnitudes order as their bits do, with infinity and NaN on top.
  std::uint32_t amax = 0;
  for (int i = 0; i < config.block_size; ++i)
    amax = std::max(amax, bits_at(values + i) & fp32_magnitude_mask);
  return block_info(config, amax);
}

int Span::b_min(const Config& config) const {
  const int fields = size() + (config.scale_nan ? 1 : 0);
  return std::max(1, bit_length(static_cast<std::uint64_t>(fields - 1))) + config.scale_mantissa;
}

int Span::base(const Config& config) const {
  const int covering_top = std::max(lo(), hi() - (config.scale_codes() - 1));
  return limited_base(config, config.anchor == Anchor::top ? covering_top : lo());
}

int Span::calibrated_base(const Config& config) const {
  const int spare_codes = config.scale_codes() - size();
  return spare_codes > 0 ? limited_base(config, lo() - spare_codes / 2) : base(config);
}

ScaleResult pack_scale(const Config& config, std::uint8_t code, bool is_zero, int base) {
  const ScaleSpec scale = power_of_two_scale(config);
  return scale.has_base() ? packed(scale, code, is_zero, base) : ScaleResult{code, 0};
}

ScaleResult unpack_scale(const Config& config, std::uint8_t field, int base) {
  const ScaleSpec scale = power_of_two_scale(config);
  return scale.has_base() ? unpacked(scale, field, base) : ScaleResult{field, 0};
}

float global_scale_for(float amax) {
  const Number greatest = unpack(fp32, bits_at(&amax) & fp32_magnitude_mask);
  if (greatest.kind != Kind::finite) throw Error("a global scale needs a finite magnitude");
  if (greatest.is_zero()) return 1;
  const Number exact = divide(greatest, multiply(largest_of(nvfp4), largest_of(mxfp8_e4m3)));
  float rounded = 0;
  store_bits(std::max(pack_ieee(fp32, exact), 1U), &rounded);
  return rounded;
}

namespace detail::reference {

BlockInfo block_info(const Config& config, std::uint32_t amax_bits) {
  const Number amax = unpack(fp32, amax_bits);
  if (amax.kind != Kind::finite) return {amax_bits, e8m0_nan};
  if (amax.is_zero()) return {amax_bits, 0};
  if (config.scale_mantissa == 0) {
    const int exponent = floor_log2(amax) - config.format.emax() + (rounds_up(config, amax) ? 1 : 0);
    return {amax_bits, static_cast<std::uint8_t>(std::clamp(exponent + e8m0_bias, 0, e8m0_nan - 1))};
  }
  const Number scale = scale_with_mantissa(config, amax);
  const int code = floor_log2(scale) + e8m0_bias;
  if (code < 0) return {amax_bits, 0};
  const std::uint64_t fraction = scale.significand % (1U << config.scale_mantissa);
  return {amax_bits, static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(fraction)};
}

ScaleResult choose_field(const Config& config, const BlockInfo& block, int base, const Number& global_scale) {
  const ScaleSpec scale = scale_of(config);
  switch (scale.kind) {
    case detail::ScaleKind::e8m0:
      return {block.code, block.is_finite() ? std::uint8_t{0} : flag_nan};
    case detail::ScaleKind::narrow:
    case detail::ScaleKind::mantissa:
      return field_over_base(scale, block, base);
    case detail::ScaleKind::floating:
      break;
  }
  return float_field(scale, block, global_scale);
}

Number field_value(const ScaleSpec& scale, std::uint8_t field, int base) {
  field &= scale.nan_field();
  if (is_nan_field(scale, field)) return not_a_number;
  switch (scale.kind) {
    case detail::ScaleKind::e8m0:
      return {Kind::finite, false, 1, field - e8m0_bias};
    case detail::ScaleKind::narrow:
    case detail::ScaleKind::mantissa: {
      const unsigned one = 1U << scale.mantissa_bits;
      const int code = static_cast<std::uint8_t>(base) + (field >> scale.mantissa_bits);
      return {Kind::finite, false, one + field % one, code - e8m0_bias - scale.mantissa_bits};
    }
    case detail::ScaleKind::floating:
      break;
  }
  return unpack(scale.as_format(), field);
}

float own_global_scale(const Config& config, float amax) {
  return scale_of(config).needs_global_scale() ? global_scale_for(amax) : 1;
}

BlockScale block_scale(const OperandSpec& operand, const BlockView& block) {
  const ScaleSpec& scale = operand.scale;
  switch (operand.adapter) {
    case ScaleAdapter::widen: {
      const ScaleResult code = unpacked(scale, block.scale, block.base);
      return {field_value({}, code.scale, 0), code.flags};
    }
    case ScaleAdapter::narrow: {
      const ScaleResult field = packed(scale, block.scale, is_all_zero(operand, block.elements), block.base);
      if (block.scale == e8m0_nan) return {not_a_number, field.flags};
      return {field_value(scale, field.scale, std::clamp(block.base, 0, scale.greatest_base())), field.flags};
    }
    case ScaleAdapter::none:
      break;
  }
  return {field_value(scale, block.scale, block.base)};
}

}  // namespace detail::reference
}  // namespace mxhw
