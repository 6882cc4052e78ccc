// The values of element codes.

enum class Family { integer, finite_float, float_with_specials };

// Bits above a code's own are ignored.
template <Family family, typename DF>
HWY_INLINE hn::Vec<DF> scaled_values(DF df, const Format& format, hn::Vec<hn::RebindToSigned<DF>> code,
                                     hn::Vec<DF> scale) {
  const hn::RebindToSigned<DF> d;
  const auto at_top = hn::ShiftLeftSame(code, 32 - format.bits);
  if constexpr (family == Family::integer) {
    const auto unit = hn::BitCast(df, hn::Set(d, power_bits(format.unit_exponent() + format.bits - 32)));
    return hn::Mul(hn::Mul(hn::ConvertTo(df, at_top), unit), scale);
  } else {
    const auto sign = hn::AndNot(hn::Set(d, magnitude_mask), at_top);
    const auto fields = hn::ShiftRightSame(hn::Xor(at_top, sign), 8 - format.exponent_bits);
    const auto as_normal = hn::BitCast(df, hn::Add(fields, hn::Set(d, normal_code_bits(format, 0))));
    // Removing the hidden one gives a subnormal code's value, and for no other code a smaller one.
    const auto hidden_one = hn::BitCast(df, hn::Set(d, power_bits(1 - format.bias)));
    const auto magnitude = hn::Min(as_normal, hn::MulSub(as_normal, hn::Set(df, 2.0F), hidden_one));
    const auto value = hn::Or(hn::BitCast(d, hn::Mul(magnitude, scale)), sign);
    if constexpr (family == Family::finite_float) return hn::BitCast(df, value);

    const std::int32_t largest = normal_code_bits(format, format.largest_code());
    const std::int32_t infinity = normal_code_bits(format, format.largest_code() + 1);
    const auto last_number = hn::Set(d, format.specials == Specials::ieee ? infinity : largest);
    const auto bits = hn::BitCast(d, as_normal);
    const auto number =
        hn::IfThenElse(hn::Gt(bits, hn::Set(d, largest)), hn::Or(sign, hn::Set(d, infinity_bits)), value);
    return hn::BitCast(df, hn::IfThenElse(hn::Gt(bits, last_number), hn::Set(d, nan_bits), number));
  }
}
