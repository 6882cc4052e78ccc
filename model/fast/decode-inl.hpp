// From element codes and scales to values. FP32 holds both factors, so its product rounds once. Where that
// is inexact the value is far below BF16's least, or beyond its greatest.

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
        const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, decltype(df)>(), codes + block * size + i);
        const auto wide = hn::PromoteTo(hn::RebindToSigned<decltype(df)>(), bytes);
        hn::StoreU(scaled_values<family>(df, format, wide, scale), df, out + i);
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
