// From values to scales and element codes.

// Stores four lanes: the greatest that stands in that place in any 128 bits of the vector.
// The bound is passed down because, on SVE, Highway 1.0.3's MaxLanes of a half vector is too small.
template <std::size_t most_lanes, typename D>
HWY_INLINE void store_greatest_four(D d, hn::Vec<D> vector, std::int32_t* greatest) {
  if constexpr (most_lanes > 4) {
    if (hn::Lanes(d) > 4) {
      const hn::Half<D> half;
      const auto folded = hn::Max(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector));
      return store_greatest_four<most_lanes / 2>(half, folded, greatest);
    }
  }
  hn::StoreU(vector, d, greatest);
}

template <typename D, typename Size>
HWY_INLINE hn::Vec<D> lane_amax(D d, const float* block, Size size) {
  auto greatest = hn::Zero(d);
  for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto magnitude = hn::BitCast(d, hn::Abs(hn::LoadU(hn::RebindToFloat<D>(), block + i)));
    greatest = i == 0 ? magnitude : hn::Max(greatest, magnitude);
  }
  return greatest;
}

void find_amax(const float* values, Blocks blocks, std::int32_t* amax) {
  with_dividing_lanes(blocks.size, [=](auto df, auto size) HWY_ATTR {
    const hn::RebindToSigned<decltype(df)> d;
    std::size_t block = 0;
    if constexpr (hn::MaxLanes(df) >= 4) {
      const auto of_block = [&](std::size_t i)
                                HWY_ATTR { return lane_amax(d, values + (block + i) * size, size); };
      const auto greater = [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); };
      for (; block + 4 <= blocks.count; block += 4) {
        store_greatest_four<hn::MaxLanes(df)>(d, fold_four(d, of_block, greater), amax + block);
      }
    }
    for (; block < blocks.count; ++block) {
      amax[block] = hn::GetLane(hn::MaxOfLanes(d, lane_amax(d, values + block * size, size)));
    }
  });
}

// Added to amax's bits, this carries into the exponent just when the rule rounds the scale up.
std::int32_t rule_increment(const Config& config) {
  switch (config.scale_rule) {
    case ScaleRule::floor:
      return 0;
    case ScaleRule::ceil:
      return fraction_mask;
    case ScaleRule::even:
      return 1 << (fraction_bits - 1 - config.format.mantissa_bits);
    case ScaleRule::rceil:
      return ~normal_code_bits(config.format, config.format.largest_code()) & fraction_mask;
  }
  return 0;
}

// The E8M0 codes of finite blocks.
template <typename D>
HWY_INLINE hn::Vec<D> finite_codes(D d, hn::Vec<D> amax, std::int32_t increment, int emax) {
  // Only the top binade of the subnormals can round up to code 1. Doubling its fraction normalises it.
  const auto normalised = hn::Add(amax, hn::Min(hn::Sub(amax, hn::Set(d, 1 << fraction_bits)), hn::Zero(d)));
  const auto exponent = hn::ShiftRight<fraction_bits>(hn::Add(normalised, hn::Set(d, increment)));
  return hn::Clamp(hn::Sub(exponent, hn::Set(d, emax)), hn::Zero(d), hn::Set(d, e8m0_nan - 1));
}

ScaleTally choose_scales(const Config& config, int base, std::int32_t* amax, std::size_t count,
                         std::uint8_t* fields, float* reciprocals) {
  const Widest<std::int32_t> d;
  const hn::Rebind<std::uint8_t, decltype(d)> d8;
  const hn::RebindToFloat<decltype(d)> df;
  const std::int32_t increment = rule_increment(config);
  const int emax = config.format.emax();
  const auto bottom = hn::Set(d, base);
  const auto top = hn::Set(d, base + config.scale_codes() - 1);
  const auto nan_field = hn::Set(d, config.scale_codes());
  const auto infinity = hn::Set(d, infinity_bits);

  ScaleTally tally;
  auto lo = hn::Set(d, e8m0_nan);
  auto hi = hn::Zero(d);
  hn::StoreU(hn::Zero(d), d, amax + count);  // the last vector's spare lanes are zero blocks
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto magnitude = hn::Min(hn::LoadU(d, amax + i), infinity);
    const auto finite = hn::Lt(magnitude, infinity);
    const auto counted = hn::And(finite, hn::Gt(magnitude, hn::Zero(d)));
    const auto code = finite_codes(d, magnitude, increment, emax);
    lo = hn::IfThenElse(counted, hn::Min(lo, code), lo);
    hi = hn::IfThenElse(counted, hn::Max(hi, code), hi);
    tally.clamped_up += hn::CountTrue(d, hn::And(counted, hn::Lt(code, bottom)));
    tally.clamped_down += hn::CountTrue(d, hn::And(counted, hn::Gt(code, top)));
    tally.any_non_finite |= !hn::AllTrue(d, finite);

    const auto clamped = hn::Clamp(code, bottom, top);
    hn::StoreU(hn::DemoteTo(d8, hn::IfThenElse(finite, hn::Sub(clamped, bottom), nan_field)), d8, fields + i);
    // Code 254's reciprocal is the subnormal 2^-127.
    const auto reciprocal = hn::ShiftLeft<fraction_bits>(hn::Sub(hn::Set(d, 2 * e8m0_bias), clamped));
    hn::StoreU(hn::BitCast(df, hn::Max(reciprocal, hn::Set(d, 1 << (fraction_bits - 1)))), df,
               reciprocals + i);
  }
  const auto least = static_cast<std::uint8_t>(hn::GetLane(hn::MinOfLanes(d, lo)));
  tally.span.add(least);
  tally.span.add(static_cast<std::uint8_t>(hn::GetLane(hn::MaxOfLanes(d, hi))), least == e8m0_nan);
  return tally;
}

// A format and its rounding, as constants for FP32 bits.
struct Quantiser {
  explicit Quantiser(const Config& config)
      : dropped_bits(fraction_bits - config.format.mantissa_bits),
        least_normal(power_bits(config.format.unit_exponent() + config.format.mantissa_bits)),
        sign_bit(1 << (config.format.bits - 1)),
        tie_decrement(config.rounding == Rounding::ties_zero ? 1 : 0) {
    const bool overflows = config.overflow == Overflow::special && config.format.specials != Specials::none;
    limit = normal_code_bits(config.format, config.format.largest_code() + (overflows ? 1 : 0));
    magic = power_bits(dropped_bits) + (-(least_normal >> dropped_bits) & 0xFF);
  }

  // Each code is in the low byte of its lane.
  template <bool is_integer, bool ties_to_even, typename DF>
  HWY_INLINE auto codes(DF df, hn::Vec<DF> values, hn::Vec<DF> reciprocal) const {
    const hn::RebindToSigned<DF> d;
    // The addend keeps the result clear of zero and the subnormals, and is far too small to change a code.
    auto scaled = hn::BitCast(d, hn::MulAdd(hn::Abs(values), reciprocal, hn::Set(df, 0x1p-100F)));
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

template <bool is_integer, bool ties_to_even>
void quantise_blocks(const Config& config, const float* values, Blocks blocks, const float* reciprocals,
                     std::uint8_t* codes) {
  with_dividing_lanes(blocks.size, [=, quantiser = Quantiser(config)](auto df, auto size) HWY_ATTR {
    const hn::Rebind<std::uint8_t, decltype(df)> d8;
    const hn::RebindToUnsigned<decltype(df)> du;
    for (std::size_t block = 0; block < blocks.count; ++block) {
      const auto reciprocal = hn::Set(df, reciprocals[block]);
      const float* source = values + block * size;
      for (std::size_t i = 0; i < size; i += hn::Lanes(df)) {
        // The next call's values arrive while these, already in cache, are worked on.
        if (i % floats_a_cache_line == 0) hwy::Prefetch(source + i + blocks.values());
        const auto wide =
            quantiser.codes<is_integer, ties_to_even>(df, hn::LoadU(df, source + i), reciprocal);
        hn::StoreU(hn::TruncateTo(d8, hn::BitCast(du, wide)), d8, codes + block * size + i);
      }
    }
  });
}

void quantise(const Config& config, const float* values, Blocks blocks, const float* reciprocals,
              std::uint8_t* codes) {
  const bool to_even = config.rounding == Rounding::ties_even;
  auto kernel = to_even ? quantise_blocks<false, true> : quantise_blocks<false, false>;
  if (config.format.is_integer())
    kernel = to_even ? quantise_blocks<true, true> : quantise_blocks<true, false>;
  kernel(config, values, blocks, reciprocals, codes);
}
