// From element codes and scales to values. FP32 holds both factors, so its product rounds once. Where that
// is inexact the value is far below BF16's least, or beyond its greatest.

enum class Family { integer, finite_float, float_with_specials };

template <Family family, typename DF>
HWY_INLINE hn::Vec<DF> scaled_values(DF df, const Format& format, const std::uint8_t* codes,
                                     hn::Vec<DF> scale) {
  const hn::RebindToSigned<DF> d;
  const auto code = hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::uint8_t, DF>(), codes));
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

template <Family family>
void dequantise_blocks(const Format& format, const std::uint8_t* codes, Blocks blocks, const float* scales,
                       float* values) {
  with_dividing_lanes(blocks.size, [=](auto df, auto size) HWY_ATTR {
    for (std::size_t block = 0; block < blocks.count; ++block) {
      const auto scale = hn::Set(df, scales[block]);
      float* out = values + block * size;
      for (std::size_t i = 0; i < size; i += hn::Lanes(df)) {
        // Fetching the next call's lines is faster on a Xeon than stores that bypass the cache.
        if (i % floats_a_cache_line == 0) hwy::Prefetch(out + i + blocks.values());
        hn::StoreU(scaled_values<family>(df, format, codes + block * size + i, scale), df, out + i);
      }
    }
  });
}

void dequantise(const Format& format, const std::uint8_t* codes, Blocks blocks, const float* scales,
                float* values) {
  auto kernel = dequantise_blocks<Family::finite_float>;
  if (format.is_integer()) kernel = dequantise_blocks<Family::integer>;
  if (format.specials != Specials::none) kernel = dequantise_blocks<Family::float_with_specials>;
  kernel(format, codes, blocks, scales, values);
}

template <typename DD>
HWY_INLINE void scale_vector(DD dd, FloatType type, float global_scale, float* values) {
  const hn::Rebind<float, DD> df;
  const hn::RebindToUnsigned<DD> du;
  const auto narrow = hn::LoadU(df, values);
  if (type == FloatType::fp32) return hn::StoreU(hn::Mul(narrow, hn::Set(df, global_scale)), df, values);
  // The exact product, rounded to odd at 13 bits: FP32 holds that wherever BF16 has more than a zero.
  const auto exact = hn::BitCast(du, hn::Mul(hn::PromoteTo(dd, narrow), hn::Set(dd, global_scale)));
  const auto dropped = hn::Set(du, (std::uint64_t{1} << 40) - 1);
  const auto odd = hn::AndNot(dropped, hn::Or(exact, hn::Add(hn::And(exact, dropped), dropped)));
  hn::StoreU(hn::DemoteTo(df, hn::BitCast(dd, odd)), df, values);
}

void apply_global_scale(FloatType type, float global_scale, float* values, std::size_t count) {
  const Widest<double> dd;
  std::size_t i = 0;
  for (; i + hn::Lanes(dd) <= count; i += hn::Lanes(dd)) scale_vector(dd, type, global_scale, values + i);
  for (; i < count; ++i) scale_vector(hn::CappedTag<double, 1>(), type, global_scale, values + i);
}

template <typename DF>
HWY_INLINE void round_vector_to_bf16(DF df, const float* values, std::uint16_t* bf16_bits) {
  const hn::RebindToUnsigned<DF> du;
  const hn::Rebind<std::uint16_t, DF> d16;
  const auto bits = hn::BitCast(du, hn::LoadU(df, values));
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
  const auto rounded = hn::ShiftRight<16>(hn::Add(bits, hn::Add(odd, hn::Set(du, 0x7FFF))));
  hn::StoreU(hn::DemoteTo(d16, hn::BitCast(hn::RebindToSigned<DF>(), rounded)), d16, bf16_bits);
}

void round_to_bf16(const float* values, std::size_t count, std::uint16_t* bf16_bits) {
  const Widest<float> df;
  std::size_t i = 0;
  for (; i + hn::Lanes(df) <= count; i += hn::Lanes(df)) round_vector_to_bf16(df, values + i, bf16_bits + i);
  for (; i < count; ++i) round_vector_to_bf16(hn::CappedTag<float, 1>(), values + i, bf16_bits + i);
}
