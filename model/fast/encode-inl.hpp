// From values and their scales to element codes.

// A format and its rounding, as constants for FP32 bits.
struct Quantiser {
  explicit Quantiser(const Config& config)
      : dropped_bits(fraction_bits - config.format.mantissa_bits),
        least_normal(power_bits(config.format.unit_exponent() + config.format.mantissa_bits)),
        sign_bit(1 << (config.format.bits - 1)),
        tie_decrement(config.rounding == Rounding::ties_zero ? 1 : 0) {
    const bool overflows = !detail::encoder_of(config).saturates(config.format);
    limit = normal_code_bits(config.format, config.format.largest_code() + (overflows ? 1 : 0));
    magic = power_bits(dropped_bits) + (-(least_normal >> dropped_bits) & 0xFF);
  }

  // The codes of the values, given their scaled magnitudes. Each is in the low byte of its lane.
  template <bool is_integer, bool ties_to_even, typename DF>
  HWY_INLINE auto codes(DF df, hn::Vec<DF> values, hn::Vec<DF> magnitudes) const {
    const hn::RebindToSigned<DF> d;
    auto scaled = hn::BitCast(d, magnitudes);
    // A tie's bits are even, so moving to an odd neighbour decides it and carries nothing else past one.
    if constexpr (!ties_to_even) scaled = hn::Or(hn::Sub(scaled, hn::Set(d, tie_decrement)), hn::Set(d, 1));
    scaled = hn::Min(scaled, hn::Set(d, limit));

    // Adding magic times the binade rounds to one of its steps, and leaves their count in the low bits. The
    // binade's own bits supply the steps of those below it, and magic's take away the bias and add the sign.
    const auto binade = hn::Max(hn::And(scaled, hn::Set(d, infinity_bits)), hn::Set(d, least_normal));
    const auto factor =
        hn::IfNegativeThenElse(values, hn::BitCast(df, hn::Set(d, magic + (is_integer ? 0 : sign_bit))),
                               hn::BitCast(df, hn::Set(d, magic)));
    const auto steps = hn::MulAdd(hn::BitCast(df, binade), factor, hn::BitCast(df, scaled));
    const auto code = hn::Add(hn::BitCast(d, steps), hn::ShiftRightSame(binade, dropped_bits));
    if constexpr (!is_integer) return code;

    const auto sign = hn::BroadcastSignBit(hn::BitCast(d, values));
    return hn::And(hn::Sub(hn::Xor(code, sign), sign), hn::Set(d, 2 * sign_bit - 1));
  }

  int dropped_bits;
  std::int32_t least_normal;
  std::int32_t sign_bit;
  std::int32_t tie_decrement;
  std::int32_t limit;
  std::int32_t magic;
};

// Stores the low bytes of codes_of(tag, a block's index)(a vector of that block's values).
template <typename CodesOf>
HWY_INLINE void store_codes(const float* values, Blocks blocks, std::uint8_t* codes, CodesOf codes_of) {
  with_dividing_lanes(blocks.size, [=](auto df, auto size) HWY_ATTR {
    const hn::Rebind<std::uint8_t, decltype(df)> d8;
    const hn::RebindToUnsigned<decltype(df)> du;
    for (std::size_t block = 0; block < blocks.count; ++block) {
      const float* source = values + block * size;
      const auto in_block = codes_of(df, block);
      for (std::size_t i = 0; i < size; i += hn::Lanes(df)) {
        // The next call's values arrive while these, already in cache, are worked on.
        if (i % floats_a_cache_line == 0) hwy::Prefetch(source + i + blocks.values());
        const auto wide = in_block(hn::LoadU(df, source + i));
        hn::StoreU(hn::TruncateTo(d8, hn::BitCast(du, wide)), d8, codes + block * size + i);
      }
    }
  });
}

// The quotient by a scale with a mantissa rounds to a tie between two codes only if it is that tie.
template <bool has_mantissa, bool is_integer, bool ties_to_even>
void quantise_blocks(const Config& config, const float* values, Blocks blocks, const float* scales,
                     std::uint8_t* codes) {
  store_codes(values, blocks, codes, [=, quantiser = Quantiser(config)](auto df, std::size_t block) HWY_ATTR {
    return [df, &quantiser, scale = scales[block]](auto vector) HWY_ATTR {
      // This keeps the result clear of zero and the subnormals, and is far too small to change a code.
      const auto tiny = hn::Set(df, 0x1p-100F);
      const auto scaled = has_mantissa ? hn::Add(hn::Div(hn::Abs(vector), hn::Set(df, scale)), tiny)
                                       : hn::MulAdd(hn::Abs(vector), hn::Set(df, scale), tiny);
      return quantiser.template codes<is_integer, ties_to_even>(df, vector, scaled);
    };
  });
}

template <bool has_mantissa>
auto quantiser_for(const Config& config) {
  const bool to_even = config.rounding == Rounding::ties_even;
  if (config.format.is_integer())
    return to_even ? quantise_blocks<has_mantissa, true, true> : quantise_blocks<has_mantissa, true, false>;
  return to_even ? quantise_blocks<has_mantissa, false, true> : quantise_blocks<has_mantissa, false, false>;
}

void quantise(const Config& config, const float* values, Blocks blocks, const float* scales,
              std::uint8_t* codes) {
  const auto kernel = config.scale_mantissa > 0 ? quantiser_for<true>(config) : quantiser_for<false>(config);
  kernel(config, values, blocks, scales, codes);
}

// s * g has too many bits for an FP32 division, so a code is the count of the thresholds that a value passes.
void quantise_nvfp4(const Thresholds* of_field, const float* values, Blocks blocks,
                    const std::uint16_t* fields, std::uint8_t* codes) {
  store_codes(values, blocks, codes, [=](auto df, std::size_t block) HWY_ATTR {
    return [=, &thresholds = of_field[fields[block]]](auto vector) HWY_ATTR {
      const hn::RebindToSigned<decltype(df)> d;
      const auto magnitude = hn::BitCast(d, hn::Abs(vector));
      auto code = hn::And(hn::BroadcastSignBit(hn::BitCast(d, vector)), hn::Set(d, 1 << (nvfp4.bits - 1)));
      for (std::size_t i = 0; i < nvfp4.largest_code(); ++i) {
        const auto passes = hn::Gt(magnitude, hn::Set(d, thresholds[i]));
        // AVX-512 adds under a mask, and elsewhere a mask is a vector of -1.
        code = has_mask_registers ? hn::IfThenElse(passes, hn::Add(code, hn::Set(d, 1)), code)
                                  : hn::Sub(code, hn::VecFromMask(d, passes));
      }
      return code;
    };
  });
}
