#include "gen/units/element.hpp"

namespace mxhw::gen {

int greatest_exponent(const Format& format) {
  return static_cast<int>(format.largest_code() >> format.mantissa_bits);
}

Element unpack_element(Module& module, const FormatChoice& choice, const Expr& code, Integers integers) {
  const auto field_of = [&](const Format& format) {
    return format.is_integer() ? Expr(0) : code.slice(format.mantissa_bits, format.exponent_bits);
  };
  const auto mantissa_of = [&](const Format& format) { return code.low(format.mantissa_bits); };
  const auto integer_of = [&](const Format& format) {
    if (integers == Integers::as_they_are) return as_signed(code.low(format.bits));
    const Expr sign = code[format.bits - 1];
    return module.wire("absolute",
                       within((code.low(format.bits - 1) ^ sign) + sign, {0, 1 << (format.bits - 1)}));
  };
  const Expr field = choice.is_fixed() ? choice.pick(field_of) : module.wire("field", choice.pick(field_of));
  const Expr is_normal = module.wire("is_normal", any(field));
  const Expr exponent = concat({field.from(1), field[0] | ~is_normal});

  Element element;
  element.sign = choice.pick([&](const Format& format) {
    return format.is_integer() && integers == Integers::as_they_are ? Expr(0) : code[format.bits - 1];
  });
  element.significand = choice.pick([&](const Format& format) {
    return format.is_integer() ? integer_of(format) : concat({is_normal, mantissa_of(format)});
  });
  element.exponent =
      module.wire("binade", with_range(exponent, {1, greatest_of(choice.formats(), greatest_exponent)}));
  element.is_nan = choice.pick([&](const Format& format) {
    if (format.specials == Specials::nan_only) return all(code.low(format.bits - 1));
    return format.specials == Specials::ieee ? all(field_of(format)) & any(mantissa_of(format)) : Expr(0);
  });
  element.is_infinite = choice.pick([&](const Format& format) {
    return format.specials == Specials::ieee ? all(field_of(format)) & ~any(mantissa_of(format)) : Expr(0);
  });
  return element;
}

}  // namespace mxhw::gen
