// From values to their blocks' scales.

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

// Four stretches are read at once, which draws more from memory than one does.
std::int32_t finite_amax(const float* values, std::size_t count) {
  constexpr std::int32_t binade = 1 << fraction_bits;
  // One binade up, an infinity or a NaN is a negative integer.
  const auto raised = [=](auto d, std::size_t i) HWY_ATTR {
    const auto bits = hn::BitCast(d, hn::LoadU(hn::RebindToFloat<decltype(d)>(), values + i));
    return hn::Add(hn::And(bits, hn::Set(d, magnitude_mask)), hn::Set(d, binade));
  };
  const Widest<std::int32_t> d;
  const std::size_t quarter = count / (4 * hn::Lanes(d)) * hn::Lanes(d);
  auto lanes = hn::Set(d, binade);
  for (std::size_t i = 0; i < quarter; i += hn::Lanes(d)) {
    lanes = hn::Max(lanes, hn::Max(hn::Max(raised(d, i), raised(d, quarter + i)),
                                   hn::Max(raised(d, 2 * quarter + i), raised(d, 3 * quarter + i))));
  }
  std::int32_t greatest = hn::GetLane(hn::MaxOfLanes(d, lanes));
  for (std::size_t i = 4 * quarter; i < count; ++i) {
    greatest = std::max(greatest, hn::GetLane(raised(hn::CappedTag<std::int32_t, 1>(), i)));
  }
  return greatest - binade;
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

// The wide codes of finite blocks, for a scale with a mantissa. A quotient of two FP32 numbers rounds to a
// number of few bits only if it is that number, so rounding it again is as good as rounding it once.
template <typename D>
HWY_INLINE hn::Vec<D> finite_wide_codes(D d, hn::Vec<D> amax, const Config& config) {
  const hn::RebindToFloat<D> df;
  const Format& format = config.format;
  const auto largest = hn::Mul(hn::Set(df, static_cast<float>(format.largest_units())),
                               hn::BitCast(df, hn::Set(d, power_bits(format.unit_exponent()))));
  // Small blocks are lifted for the division, clear of the subnormals.
  const auto lift =
      hn::IfThenElseZero(hn::Lt(amax, hn::Set(d, power_bits(0))), hn::Set(d, 64 << fraction_bits));
  const auto quotient =
      hn::Div(hn::BitCast(df, amax), hn::BitCast(df, hn::Sub(hn::BitCast(d, largest), lift)));
  const auto bits = hn::Max(hn::Sub(hn::BitCast(d, quotient), lift), hn::Zero(d));

  const int dropped = fraction_bits - config.scale_mantissa;
  const bool is_upward = detail::encoder_of(config).rounds_scale_up();
  const auto odd = hn::And(hn::ShiftRightSame(bits, dropped), hn::Set(d, is_upward ? 0 : 1));
  const auto increment = hn::Add(odd, hn::Set(d, (1 << (is_upward ? dropped : dropped - 1)) - 1));
  return hn::ShiftRightSame(hn::Add(bits, increment), dropped);
}

// What `quantise` takes: a power of two's reciprocal, or a scale with a mantissa itself.
template <bool has_mantissa, typename D>
HWY_INLINE hn::Vec<D> quantiser_bits(D d, hn::Vec<D> wide_codes, int mantissa_bits) {
  if constexpr (has_mantissa) {
    // Code 0 is subnormal.
    const auto bits = hn::ShiftLeftSame(wide_codes, fraction_bits - mantissa_bits);
    return hn::Max(bits, hn::Add(hn::ShiftRight<1>(bits), hn::Set(d, 1 << (fraction_bits - 1))));
  } else {
    // So is code 254's reciprocal.
    const auto bits = hn::ShiftLeft<fraction_bits>(hn::Sub(hn::Set(d, 2 * e8m0_bias), wide_codes));
    return hn::Max(bits, hn::Set(d, 1 << (fraction_bits - 1)));
  }
}

template <bool has_mantissa>
ScaleTally choose_fields(const Config& config, FieldRange range, std::int32_t* amax, std::size_t count,
                         std::uint16_t* fields, float* scales) {
  const Widest<std::int32_t> d;
  const hn::Rebind<std::uint16_t, decltype(d)> d16;
  const hn::RebindToFloat<decltype(d)> df;
  const std::int32_t increment = rule_increment(config);
  const int emax = config.format.emax();
  const int mantissa_bits = config.scale_mantissa;
  const auto bottom = hn::Set(d, range.bottom);
  const auto top = hn::Set(d, range.bottom + range.greatest_field);
  const auto nan_field = hn::Set(d, range.nan_field);
  const auto infinity = hn::Set(d, infinity_bits);

  ScaleTally tally;
  std::size_t counted_blocks = 0;
  auto lo = hn::Set(d, e8m0_nan << mantissa_bits);
  auto hi = hn::Zero(d);
  hn::StoreU(hn::Zero(d), d, amax + count);  // the last vector's spare lanes are zero blocks
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto magnitude = hn::Min(hn::LoadU(d, amax + i), infinity);
    const auto finite = hn::Lt(magnitude, infinity);
    const auto counted = hn::And(finite, hn::Gt(magnitude, hn::Zero(d)));
    const auto code =
        has_mantissa ? finite_wide_codes(d, magnitude, config) : finite_codes(d, magnitude, increment, emax);
    lo = hn::IfThenElse(counted, hn::Min(lo, code), lo);
    hi = hn::IfThenElse(counted, hn::Max(hi, code), hi);
    counted_blocks += hn::CountTrue(d, counted);
    tally.clamped_up += hn::CountTrue(d, hn::And(counted, hn::Lt(code, bottom)));
    tally.clamped_down += hn::CountTrue(d, hn::And(counted, hn::Gt(code, top)));
    tally.any_non_finite |= !hn::AllTrue(d, finite);

    const auto clamped = hn::Clamp(code, bottom, top);
    hn::StoreU(hn::DemoteTo(d16, hn::IfThenElse(finite, hn::Sub(clamped, bottom), nan_field)), d16,
               fields + i);
    // Any scale serves a zero block, and a subnormal one would be slow.
    const auto bits = hn::IfThenElse(counted, quantiser_bits<has_mantissa>(d, clamped, mantissa_bits),
                                     hn::Set(d, power_bits(0)));
    hn::StoreU(hn::BitCast(df, bits), df, scales + i);
  }
  tally.any_uncounted = counted_blocks != count;
  tally.span.add(static_cast<std::uint8_t>(hn::GetLane(hn::MinOfLanes(d, lo)) >> mantissa_bits));
  tally.span.add(static_cast<std::uint8_t>(hn::GetLane(hn::MaxOfLanes(d, hi)) >> mantissa_bits),
                 counted_blocks == 0);
  return tally;
}

ScaleTally choose_scales(const Config& config, FieldRange range, std::int32_t* amax, std::size_t count,
                         std::uint16_t* fields, float* scales) {
  const auto kernel = config.scale_mantissa > 0 ? choose_fields<true> : choose_fields<false>;
  return kernel(config, range, amax, count, fields, scales);
}

// The scale codes nearest to amax / divisor, as if the exponent had no upper limit. The divisor has 26 bits,
// so only in double precision does the quotient round to a tie just when it is one.
template <typename DD, typename DF>
HWY_INLINE auto nearest_scale_codes(DD dd, DF /*df*/, hn::Vec<DF> amax, double divisor,
                                    double least_normal_scale) {
  const hn::RebindToSigned<DD> wide;
  constexpr int dropped = std::numeric_limits<double>::digits - 1 - 3;  // either scale has 3 bits of mantissa
  const auto quotient = hn::Div(hn::PromoteTo(dd, amax), hn::Set(dd, divisor));
  const auto least_normal = hn::Set(dd, least_normal_scale);
  const auto binade =
      hn::Max(hn::And(quotient, hn::Set(dd, std::numeric_limits<double>::infinity())), least_normal);
  // As in Quantiser::codes, the addition leaves a count of the binade's steps in the low bits.
  const auto magic = hn::Mul(binade, hn::Set(dd, static_cast<double>(std::int64_t{1} << dropped)));
  const auto steps = hn::Sub(hn::BitCast(wide, hn::Add(quotient, magic)), hn::BitCast(wide, magic));
  const hn::RebindToUnsigned<DD> du;
  const auto below = hn::ShiftRight<dropped>(hn::Sub(hn::BitCast(du, binade), hn::BitCast(du, least_normal)));
  return hn::BitCast(hn::RebindToSigned<DF>(),
                     hn::TruncateTo(hn::RebindToUnsigned<DF>(), hn::Add(hn::BitCast(du, steps), below)));
}

ScaleTally choose_nvfp4_scales(const Format& scale, float global_scale, std::int32_t* amax, std::size_t count,
                               std::uint16_t* fields) {
  const Widest<double> dd;
  const hn::Rebind<float, decltype(dd)> df;
  const hn::RebindToSigned<decltype(df)> d;
  const hn::Rebind<std::uint16_t, decltype(d)> d16;
  const auto least = hn::Set(d, 1);
  const auto greatest = hn::Set(d, static_cast<std::int32_t>(scale.largest_code()));
  const double least_normal = 2.0 / (1 << scale.bias);

  ScaleTally tally;
  hn::StoreU(hn::Zero(d), d, amax + count);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto magnitude = hn::LoadU(d, amax + i);
    const auto finite = hn::Lt(magnitude, hn::Set(d, infinity_bits));
    const auto counted = hn::And(finite, hn::Gt(magnitude, hn::Zero(d)));
    const auto code =
        nearest_scale_codes(dd, df, hn::BitCast(df, magnitude), 6.0 * global_scale, least_normal);
    tally.clamped_up += hn::CountTrue(d, hn::And(counted, hn::Lt(code, least)));
    tally.clamped_down += hn::CountTrue(d, hn::And(counted, hn::Gt(code, greatest)));
    tally.any_non_finite |= !hn::AllTrue(d, finite);
    const auto field = hn::IfThenElseZero(counted, hn::Clamp(code, least, greatest));
    hn::StoreU(hn::DemoteTo(d16, hn::IfThenElse(finite, field, hn::Add(greatest, least))), d16, fields + i);
  }
  return tally;
}
