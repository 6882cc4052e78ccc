// A tuned layer's inputs, and the rounding of its weights.

template <bool is_bf16, typename DF>
HWY_INLINE hn::Vec<DF> as_input(DF df, hn::Vec<DF> values) {
  const hn::RebindToUnsigned<DF> du;
  auto bits = hn::BitCast(du, values);
  if constexpr (is_bf16) {
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
    bits = hn::And(hn::Add(bits, hn::Add(odd, hn::Set(du, 0x7FFF))), hn::Set(du, 0xFFFF0000));
  }
  return hn::IfThenElse(hn::IsNaN(values), hn::BitCast(df, hn::Set(du, nan_bits)), hn::BitCast(df, bits));
}

// FP32 has over twice BF16's digits, so rounding through it changes nothing.
template <bool is_bf16>
std::size_t adjust_as(const float* values, std::size_t count, const float* offsets, const float* gains,
                      float* adjusted) {
  const Widest<float> df;
  std::size_t i = 0;
  for (; i + hn::Lanes(df) <= count; i += hn::Lanes(df)) {
    const auto value = as_input<is_bf16>(df, hn::LoadU(df, values + i));
    const auto difference = as_input<is_bf16>(df, hn::Sub(value, hn::LoadU(df, offsets + i)));
    hn::StoreU(as_input<is_bf16>(df, hn::Mul(difference, hn::LoadU(df, gains + i))), df, adjusted + i);
  }
  return i;
}

std::size_t adjust(FloatType type, const float* values, std::size_t count, const float* offsets,
                   const float* gains, float* adjusted) {
  return (type == FloatType::bf16 ? adjust_as<true> : adjust_as<false>)(values, count, offsets, gains,
                                                                        adjusted);
}

// Every level pairs neighbours, and puts their sums in the first half: the last leaves Sylvester's order.
bool rotate(const float* values, std::size_t size, float* rotated) {
  const hn::CappedTag<float, 8> df;
  const hn::RebindToSigned<decltype(df)> d;
  const std::size_t lanes = hn::Lanes(df);
  if (size < 2 * lanes) return false;
  auto greatest = hn::Zero(d);
  for (std::size_t i = 0; i < size; i += lanes)
    greatest = hn::Max(greatest, hn::BitCast(d, hn::Abs(hn::LoadU(df, values + i))));
  const int top = (hn::GetLane(hn::MaxOfLanes(d, greatest)) >> fraction_bits) - e8m0_bias;
  if (top < -100 || top > 100) return false;

  alignas(max_vector_bytes) std::array<std::array<std::int32_t, max_block_size>, 2> levels;
  std::int32_t* from = levels[0].data();
  std::int32_t* to = levels[1].data();
  const int unit = top + 1 - rotation_bits;
  const auto per_unit = hn::BitCast(df, hn::Set(d, power_bits(-unit)));
  for (std::size_t i = 0; i < size; i += lanes)
    hn::Store(hn::ConvertTo(d, hn::Mul(hn::LoadU(df, values + i), per_unit)), d, from + i);
  for (std::size_t width = 1; width < size; width *= 2, std::swap(from, to)) {
    for (std::size_t i = 0; i < size / 2; i += lanes) {
      const auto low = hn::Load(d, from + 2 * i);
      const auto high = hn::Load(d, from + 2 * i + lanes);
      const auto even = hn::ConcatEven(d, high, low);
      const auto odd = hn::ConcatOdd(d, high, low);
      hn::Store(hn::Add(even, odd), d, to + i);
      hn::Store(hn::Sub(even, odd), d, to + size / 2 + i);
    }
  }
  const auto one_unit = hn::BitCast(df, hn::Set(d, power_bits(unit)));
  for (std::size_t i = 0; i < size; i += lanes)
    hn::StoreU(hn::Mul(hn::ConvertTo(df, hn::Load(d, from + i)), one_unit), df, rotated + i);
  return true;
}

// A row has a lane. Two vectors of rows go together, since each column waits for the one before.
template <bool is_integer, bool ties_to_even>
void round_columns_as(const Config& config, const Trial& trial) {
  const Widest<float> df;
  const hn::RebindToUnsigned<decltype(df)> du;
  const hn::Rebind<std::uint8_t, decltype(df)> d8;
  const std::size_t lanes = hn::Lanes(df);
  const auto size = static_cast<std::size_t>(config.block_size);
  const Quantiser quantiser(config);
  const Format format = config.format;
  alignas(max_vector_bytes) std::array<float, max_block_size * trial_rows> errors;
  std::fill_n(trial.costs, trial_rows, 0.0F);

  const auto round = [&](std::size_t i, std::size_t row, hn::Vec<decltype(df)> value) HWY_ATTR {
    const auto scale = hn::LoadU(df, trial.scales + row);
    const auto scaled = hn::Add(hn::Div(hn::Abs(value), scale), hn::Set(df, 0x1p-100F));
    const auto code = quantiser.template codes<is_integer, ties_to_even>(df, value, scaled);
    const auto error =
        hn::Sub(value, scaled_values < is_integer ? Family::integer
                                                  : Family::finite_float > (df, format, code, scale));
    hn::Store(error, df, &errors[i * trial_rows + row]);
    const auto cost = hn::Mul(hn::Mul(error, error), hn::Set(df, trial.importance[i]));
    hn::StoreU(hn::Add(hn::LoadU(df, trial.costs + row), cost), df, trial.costs + row);
    if (trial.codes != nullptr)
      hn::StoreU(hn::TruncateTo(d8, hn::BitCast(du, code)), d8, trial.codes + i * trial_rows + row);
  };
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t row = 0; row < trial_rows; row += 2 * lanes) {
      auto first = hn::LoadU(df, trial.values + j * trial_rows + row);
      auto second = hn::LoadU(df, trial.values + j * trial_rows + row + lanes);
      for (std::size_t i = 0; i < j; ++i) {
        const auto share = hn::Set(df, trial.feedback[i * size + j]);
        first = hn::Sub(first, hn::Mul(hn::Load(df, &errors[i * trial_rows + row]), share));
        second = hn::Sub(second, hn::Mul(hn::Load(df, &errors[i * trial_rows + row + lanes]), share));
      }
      round(j, row, first);
      round(j, row + lanes, second);
    }
  }
}

void round_columns(const Config& config, const Trial& trial) {
  const bool to_even = config.rounding == Rounding::ties_even;
  if (config.format.is_integer())
    return (to_even ? round_columns_as<true, true> : round_columns_as<true, false>)(config, trial);
  (to_even ? round_columns_as<false, true> : round_columns_as<false, false>)(config, trial);
}
