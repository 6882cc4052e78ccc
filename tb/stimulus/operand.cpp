#include "tb/stimulus/operand.hpp"

#include <cmath>
#include <mxhw/block.hpp>

#include "tb/pins.hpp"

namespace mxhw::tb {
namespace {

using detail::ScaleKind;

}  // namespace

std::uint8_t Operand::power(int k) const {
  const int mantissa = format.mantissa_bits;
  return static_cast<std::uint8_t>(k < mantissa ? 1 << k : (k - mantissa + 1) << mantissa);
}

std::int64_t Operand::units(std::uint8_t code) const {
  return static_cast<std::int64_t>(std::ldexp(element_value(format, code), -format.unit_exponent()));
}

std::optional<std::uint8_t> Operand::code_of(std::int64_t value) const {
  for (std::uint8_t code = 1; code <= largest(); ++code) {
    if (units(code) == value) return code;
  }
  return std::nullopt;
}

std::uint8_t Operand::negated(std::uint8_t code) const {
  return static_cast<std::uint8_t>(format.is_integer() ? -code & low_bits(format.bits) : code ^ sign_bit());
}

Codes Operand::negated(Codes codes) const {
  for (std::uint8_t& code : codes) code = negated(code);
  return codes;
}

Codes Operand::special_codes() const {
  Codes codes;
  for (unsigned code = largest() + 1U; code < sign_bit(); ++code) {
    codes.push_back(static_cast<std::uint8_t>(code));
    codes.push_back(negated(codes.back()));
  }
  return codes;
}

int Operand::top_field() const {
  if (scale.kind != ScaleKind::floating) return scale.exponent_fields() - 1;
  return scale.as_format().emax() - scale.as_format().unit_exponent();
}

std::optional<int> Operand::nan_field() const {
  if (config.scale_adapter == ScaleAdapter::narrow) return e8m0_nan;
  if (scale.has_nan) return top_field() + 1;
  return std::nullopt;
}

std::optional<int> Operand::zero_field() const {
  if (scale.kind == ScaleKind::floating) return -1;
  return std::nullopt;
}

int Operand::top_base() const {
  if (!scale.has_base()) return 0;
  // Beyond this an adapter gives NaN or limits the base.
  return config.scale_adapter == ScaleAdapter::none ? 255 : scale.greatest_base();
}

int Operand::code_of_field_0(int base) const {
  return scale.kind == ScaleKind::floating ? e8m0_bias + scale.as_format().unit_exponent()
                                           : std::min(base, top_base());
}

int Operand::held_fraction(int field, int fraction) const {
  if (scale.kind != ScaleKind::floating) return fraction;
  if (field == top_field()) return std::min(fraction, top_fraction() - 1);
  const int lost = std::max(0, scale.mantissa_bits - field);
  return fraction >> lost << lost;
}

int Operand::random_fraction(int field, Random& random) const {
  return scale.is_power_of_two() ? 0 : held_fraction(field, random.favouring_ends(0, top_fraction()));
}

int Operand::stored_significand(const Block& block) const {
  const int significand = top_fraction() + 1 + block.fraction;
  return scale.kind == ScaleKind::floating ? significand >> std::max(0, scale.mantissa_bits - block.field)
                                           : significand;
}

int Operand::port_scale(const Block& block, int base) const {
  if (config.scale_adapter == ScaleAdapter::narrow)
    return std::clamp(code_of_field_0(base) + block.field, 0, 255);
  switch (scale.kind) {
    case ScaleKind::e8m0:
    case ScaleKind::narrow:
    case ScaleKind::mantissa:
      return std::clamp(block.field, 0, (1 << scale.exponent_bits) - 1) << scale.mantissa_bits |
             block.fraction;
    case ScaleKind::floating:
      break;
  }
  if (block.field > top_field()) return scale.nan_field();
  const int binade = std::max(0, block.field - scale.mantissa_bits);
  return std::min((binade << scale.mantissa_bits) + stored_significand(block), scale.greatest_field());
}

double Operand::scale_value(int port, int base) const {
  if (scale.kind == ScaleKind::floating)
    return element_value(scale.as_format(), static_cast<std::uint8_t>(port));
  const int code = code_of_field_0(base) + (port >> scale.mantissa_bits);
  return std::ldexp(top_fraction() + 1 + (port & top_fraction()), code - e8m0_bias - scale.mantissa_bits);
}

Codes Operand::random_codes(Random& random) const {
  int least = 0;
  int greatest = largest();
  if (random.percent(60)) {
    const int width = random.any_magnitude(greatest + 1);
    least = random.favouring_ends(0, greatest + 1 - width);
    greatest = least + width - 1;
  }
  const int negative_percent = random.pick({50, 50, 50, 0, 0, 100, 5, 95});
  const int zero_percent = random.pick({0, 0, 0, 0, 0, 10, 50, 90});
  const int stray_percent = random.pick({0, 0, 5, 20});

  Codes codes = filled(0);
  for (std::uint8_t& code : codes) {
    if (!random.percent(zero_percent)) code = static_cast<std::uint8_t>(random.between(least, greatest));
    if (random.percent(negative_percent)) code = negated(code);
    if (!random.percent(stray_percent)) continue;
    const auto stray = static_cast<std::uint8_t>(random.between(0, largest()));
    code = random.pick({stray, negated(stray), stray, negated(stray), most_negative()});
  }
  return codes;
}

}  // namespace mxhw::tb
