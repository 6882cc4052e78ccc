// From rows of codes and scales to a panel.

// From row after row, to group after group with a row in each lane.
void transpose_groups(const std::uint8_t* codes, std::size_t groups, std::uint8_t* lanes) {
  const hn::FixedTag<std::uint8_t, 16> d8;
  const hn::FixedTag<std::uint32_t, 4> d32;
  const hn::FixedTag<std::uint64_t, 2> d64;
  const auto from = [=](std::size_t row, std::size_t group) {
    return codes + (row * groups + group) * codes_a_group;
  };
  const auto to = [=](std::size_t row, std::size_t group) {
    return lanes + (group * panel_rows + row) * codes_a_group;
  };
  std::size_t group = 0;
  for (; group + 4 <= groups; group += 4) {
    for (std::size_t row = 0; row < panel_rows; row += 4) {
      const auto load = [&](std::size_t i)
                            HWY_ATTR { return hn::BitCast(d32, hn::LoadU(d8, from(row + i, group))); };
      const auto store_two = [&](std::size_t i, auto first_rows, auto last_rows) HWY_ATTR {
        const auto first = hn::BitCast(d64, first_rows), last = hn::BitCast(d64, last_rows);
        hn::Store(hn::BitCast(d8, hn::InterleaveLower(d64, first, last)), d8, to(row, group + i));
        hn::Store(hn::BitCast(d8, hn::InterleaveUpper(d64, first, last)), d8, to(row, group + i + 1));
      };
      const auto r0 = load(0), r1 = load(1), r2 = load(2), r3 = load(3);
      store_two(0, hn::InterleaveLower(d32, r0, r1), hn::InterleaveLower(d32, r2, r3));
      store_two(2, hn::InterleaveUpper(d32, r0, r1), hn::InterleaveUpper(d32, r2, r3));
    }
  }
  for (; group < groups; ++group) {
    for (std::size_t row = 0; row < panel_rows; ++row)
      std::memcpy(to(row, group), from(row, group), codes_a_group);
  }
}

// From codes of a format with no specials to units, in two's complement.
template <typename T>
struct UnitsOf {
  explicit UnitsOf(const Format& format)
      : sign(hn::Set(d, static_cast<T>(1 << (format.bits - 1)))),
        binade(hn::Set(d, static_cast<T>(1 << format.mantissa_bits))),
        last_binade(hn::Set(
            d, static_cast<T>(format.largest_code() >> format.mantissa_bits << format.mantissa_bits))),
        doublings((1 << format.exponent_bits) - 2) {}

  HWY_INLINE Ints operator()(hn::Vec<Widest<T>> codes) const {
    if (doublings < 0) return hn::BitCast(DI(), hn::Sub(hn::Xor(codes, sign), sign));  // an integer
    // A code's step doubles with each binade after the first two.
    const auto magnitude = hn::AndNot(sign, codes);
    auto extra = doublings == 0 ? hn::Zero(d) : hn::SaturatedSub(magnitude, last_binade);
    auto start = last_binade;
    for (int i = 1; i < doublings; ++i) {
      start = hn::Sub(start, binade);
      extra = hn::Add(hn::Add(extra, extra), hn::SaturatedSub(magnitude, start));
    }
    const auto units = hn::Add(magnitude, extra);
    return hn::BitCast(DI(), hn::IfThenElse(hn::Eq(magnitude, codes), units, hn::Sub(hn::Zero(d), units)));
  }

  static constexpr Widest<T> d{};
  hn::Vec<Widest<T>> sign, binade, last_binade;
  int doublings;
};

// Bounds on each row's elements in one block.
struct BlockBounds {
  Floats greatest;              // in units, and zero just if all are
  Ints least_bit;               // all are multiples of 2 to this power
  Ints flags = hn::Zero(DI());  // to join the scale's, in their place in its word
};

HWY_INLINE BlockBounds integer_bounds(Floats greatest, Ints any_bits) {
  return {hn::IfThenZeroElse(hn::RebindMask(DF(), hn::Eq(any_bits, hn::Zero(DI()))), greatest),
          hn::Zero(DI())};
}

HWY_INLINE Doubles powers_of_two(std::size_t half, Ints exponents) {
  return join_halves(half, hn::Zero(DI()), hn::ShiftLeft<20>(hn::Add(exponents, hn::Set(DI(), 1023))));
}

// Stores the scales and the rows' bounds, and has pack_block(a block's index) store its elements.
template <typename PackBlock>
HWY_INLINE void pack_blocks_with(const Side& side, const std::int32_t* scale_words, Panel& panel,
                                 PackBlock pack_block) {
  const DI d;
  const DF df;
  const DD dd;
  const auto clamps = hn::Set(d, flag_clamped_up | flag_clamped_down);
  const auto nan = hn::Set(df, std::numeric_limits<float>::quiet_NaN());
  Ints flags = hn::Zero(d), least_bit = hn::Set(d, 512), farthest = hn::Zero(d);
  Floats range = hn::Zero(df);
  Doubles squares[2] = {hn::Zero(dd), hn::Zero(dd)};
  for (std::size_t block = 0; block < side.blocks; ++block) {
    const BlockBounds bounds = pack_block(block);
    const std::size_t first = block * panel_rows;
    const Ints word = hn::Or(hn::Load(d, scale_words + first), bounds.flags);
    const auto has_elements = hn::RebindMask(d, hn::Gt(bounds.greatest, hn::Zero(df)));
    const Ints raised = hn::And(hn::ShiftRight<8>(word), clamps);
    flags = hn::Or(flags, side.zero_blocks_clamp ? raised : hn::IfThenElseZero(has_elements, raised));

    // A zero block's scale is often far from the rest, so it counts as zero.
    const Ints whole = hn::IfThenElseZero(has_elements, hn::And(word, hn::Set(d, 0xFF)));
    const auto counts = hn::Gt(whole, hn::Zero(d));
    const Ints exponent = hn::IfThenElseZero(counts, hn::ShiftRight<16>(word));
    const Floats top = hn::Mul(bounds.greatest, hn::ConvertTo(df, whole));
    least_bit = hn::IfThenElse(counts, hn::Min(least_bit, hn::Add(exponent, bounds.least_bit)), least_bit);
    farthest = hn::Max(farthest, hn::Abs(exponent));
    const auto power = [&](Ints of) HWY_ATTR {
      return hn::BitCast(df, hn::ShiftLeft<fraction_bits>(hn::Add(of, hn::Set(d, e8m0_bias))));
    };
    range = hn::Max(range, hn::Mul(top, power(hn::Neg(bounds.least_bit))));

    const auto is_nan = hn::RebindMask(df, hn::TestBit(word, hn::Set(d, scale_word(0, 0, flag_nan))));
    const Floats significand = hn::IfThenElse(is_nan, nan, hn::ConvertTo(df, whole));
    hn::Store(hn::Mul(significand, power(exponent)), df, panel.float_scales + first);
    unrolled<2>([&](auto half) HWY_ATTR {
      const Doubles last_bit = powers_of_two(half, exponent);
      hn::Store(hn::Mul(widened(half, significand), last_bit), dd, panel.scales + first + half * half_rows);
      if (panel.last_bits != nullptr) hn::Store(last_bit, dd, panel.last_bits + first + half * half_rows);
      const Doubles greatest = hn::Mul(widened(half, top), last_bit);
      squares[half] = hn::MulAdd(greatest, greatest, squares[half]);
    });
  }

  unrolled<2>([&](auto half) HWY_ATTR {
    const auto size = static_cast<double>(side.groups * codes_a_group);
    const Doubles norm = hn::Sqrt(hn::Mul(squares[half], hn::Set(dd, size)));
    hn::Store(norm, dd, &panel.norm[half * half_rows]);
    hn::Store(hn::Mul(norm, powers_of_two(half, hn::Neg(least_bit))), dd, &panel.span[half * half_rows]);
    hn::Store(widened(half, range), dd, &panel.range[half * half_rows]);
  });
  hn::Store(flags, d, panel.flags.data());
  panel.greatest_span = *std::max_element(panel.span.begin(), panel.span.begin() + panel_rows);
  panel.greatest_range = hn::GetLane(hn::MaxOfLanes(df, range));
  // A significand has up to 8 bits.
  panel.fits_float = hn::GetLane(hn::MaxOfLanes(d, farthest)) <= 55;
}

HWY_INLINE hn::Vec<U8> load_group(const std::uint8_t* lanes, std::size_t group) {
  return hn::Load(U8(), lanes + group * panel_rows * codes_a_group);
}

// units_of(a group's index) gives its elements.
template <typename UnitsOfGroup>
HWY_INLINE void pack_bytes_with(const Side& side, const std::int32_t* scale_words, Panel& panel,
                                UnitsOfGroup units_of) {
  const auto offset = hn::Set(U8(), side.byte_offset);
  const Floats greatest = hn::Set(DF(), static_cast<float>(greatest_units(side.format)));
  auto* elements = static_cast<std::int32_t*>(panel.elements);
  pack_blocks_with(side, scale_words, panel, [&](std::size_t block) HWY_ATTR {
    Ints any_bits = hn::Zero(DI()), excess = hn::Zero(DI());
    for (std::size_t group = block * side.groups; group < (block + 1) * side.groups; ++group) {
      Ints units = units_of(group);
      any_bits = hn::Or(any_bits, units);
      if (side.is_broadcast) {
        excess = ByteDot::step(excess, units, hn::BitCast(DI(), offset));
      } else {
        units = hn::BitCast(DI(), hn::Add(hn::BitCast(U8(), units), offset));
      }
      hn::Store(units, DI(), elements + group * panel_rows);
    }
    if (side.is_broadcast) {
      const Widest<ByteSum> d;
      const auto bias = hn::BitCast(d, hn::Set(DI(), ByteDot::is_always_biased ? sum_bias : 0));
      hn::Store(hn::BitCast(DI(), hn::Sub(bias, hn::BitCast(d, excess))), DI(),
                panel.corrections + block * panel_rows);
    }
    return integer_bounds(greatest, any_bits);
  });
}

HWY_FLATTEN void pack_bytes(const Side side, const std::uint8_t* lanes, const std::int32_t* scale_words,
                            Panel& panel) {
  const UnitsOf<std::uint8_t> units_of(side.format);
  pack_bytes_with(side, scale_words, panel,
                  [&](std::size_t group) HWY_ATTR { return units_of(load_group(lanes, group)); });
}

// Four bytes' low codes make one group, and their high codes the next.
HWY_FLATTEN void pack_nibbles(const Side side, const std::uint8_t* lanes, const std::int32_t* scale_words,
                              Panel& panel) {
  const auto nibble = hn::Set(U8(), 15);
  const auto table =
      hn::BitCast(U8(), UnitsOf<std::uint8_t>(side.format)(hn::And(hn::Iota(U8(), 0), nibble)));
  pack_bytes_with(side, scale_words, panel, [&](std::size_t group) HWY_ATTR {
    const auto pairs = hn::BitCast(I16(), load_group(lanes, group / 2));
    const auto codes = hn::And(hn::BitCast(U8(), group % 2 == 0 ? pairs : hn::ShiftRight<4>(pairs)), nibble);
    return hn::BitCast(DI(), hn::TableLookupBytes(table, codes));
  });
}

HWY_FLATTEN void pack_words(const Side side, const std::uint8_t* lanes, const std::int32_t* scale_words,
                            Panel& panel) {
  const Widest<std::uint16_t> d16;
  const UnitsOf<std::uint16_t> units_of(side.format);
  const Floats greatest = hn::Set(DF(), static_cast<float>(greatest_units(side.format)));
  auto* elements = static_cast<std::int32_t*>(panel.elements);
  pack_blocks_with(side, scale_words, panel, [&](std::size_t block) HWY_ATTR {
    Ints any_bits = hn::Zero(DI());
    for (std::size_t group = block * side.groups; group < (block + 1) * side.groups; ++group) {
      const auto pairs = hn::BitCast(d16, load_group(lanes, group));
      const Ints even = units_of(hn::And(pairs, hn::Set(d16, 0xFF)));
      const Ints odd = units_of(hn::ShiftRight<8>(pairs));
      any_bits = hn::Or(any_bits, hn::Or(even, odd));
      hn::Store(even, DI(), elements + 2 * group * panel_rows);
      hn::Store(odd, DI(), elements + (2 * group + 1) * panel_rows);
    }
    return integer_bounds(greatest, any_bits);
  });
}

// E4M3 and E5M2 are wide, so here the bounds come from the data. Calls store(a vector of elements, in units).
template <Family family, typename Store>
HWY_INLINE void pack_wide_with(const Side& side, const std::uint8_t* lanes, const std::int32_t* scale_words,
                               Panel& panel, Store store) {
  const DI d;
  const hn::RebindToUnsigned<DI> du;
  const Floats per_unit = hn::BitCast(DF(), hn::Set(d, power_bits(-side.format.unit_exponent())));
  const Ints limit = hn::BitCast(d, hn::Set(DF(), static_cast<float>(greatest_units(side.format))));
  pack_blocks_with(side, scale_words, panel, [&](std::size_t block) HWY_ATTR {
    // As FP32 bits. Less one, a zero is never the least.
    Ints greatest = hn::Zero(d);
    auto least = hn::BitCast(du, limit);
    for (std::size_t group = block * side.groups; group < (block + 1) * side.groups; ++group) {
      Ints codes = hn::BitCast(d, load_group(lanes, group));
      for (std::size_t i = 0; i < codes_a_group; ++i, codes = hn::ShiftRight<8>(codes)) {
        const Floats units = scaled_values<family>(DF(), side.format, codes, per_unit);
        const Ints magnitude = hn::BitCast(d, hn::Abs(units));
        greatest = hn::Max(greatest, magnitude);
        least = hn::Min(least, hn::Sub(hn::BitCast(du, magnitude), hn::Set(du, 1)));
        store(units);
      }
    }
    const Ints binade = hn::ShiftRight<fraction_bits>(hn::Add(hn::BitCast(d, least), hn::Set(d, 1)));
    const Ints last_place = hn::Sub(binade, hn::Set(d, e8m0_bias + side.format.mantissa_bits));
    const auto has_nan = hn::Gt(greatest, hn::Set(d, infinity_bits));
    return BlockBounds{hn::BitCast(DF(), hn::Min(greatest, limit)), hn::Max(last_place, hn::Zero(d)),
                       hn::IfThenElseZero(has_nan, hn::Set(d, scale_word(0, 0, flag_nan)))};
  });
}

// The product of two lanes is low * x + high * (x << limb_bits). A NaN's limbs are unspecified.
template <Family family>
HWY_FLATTEN void pack_limbs(const Side side, const std::uint8_t* lanes, const std::int32_t* scale_words,
                            Panel& panel) {
  const DI d;
  const bool is_split = side.format == mxfp8_e4m3;
  const Ints low_mask = hn::Set(d, is_split ? (1 << limb_bits) - 1 : 0xFFFF);
  const int high_shift = is_split ? 16 - limb_bits : 16 + limb_bits;
  auto* elements = static_cast<std::int32_t*>(panel.elements);
  pack_wide_with<family>(side, lanes, scale_words, panel, [&](Floats units) HWY_ATTR {
    const Ints whole = hn::ConvertTo(d, units);
    const Ints high = hn::AndNot(hn::Set(d, 0xFFFF), hn::ShiftLeftSame(whole, high_shift));
    hn::Store(hn::Or(hn::And(whole, low_mask), high), d, elements);
    elements += panel_rows;
  });
}

template <Family family>
HWY_FLATTEN void pack_doubles(const Side side, const std::uint8_t* lanes, const std::int32_t* scale_words,
                              Panel& panel) {
  auto* elements = static_cast<double*>(panel.elements);
  pack_wide_with<family>(side, lanes, scale_words, panel, [&](Floats units) HWY_ATTR {
    hn::Store(widened(0, units), DD(), elements);
    hn::Store(widened(1, units), DD(), elements + half_rows);
    elements += panel_rows;
  });
}

auto packer_for(const Side& side) {
  // A float format with no specials has no code beyond its largest, so one routine serves them all.
  constexpr Family any_float = Family::float_with_specials;
  switch (side.storage) {
    case Storage::bytes:
      return side.has_nibbles ? pack_nibbles : pack_bytes;
    case Storage::words:
      return &pack_words;
    case Storage::limbs:
      return side.format.is_integer() ? pack_limbs<Family::integer> : pack_limbs<any_float>;
    case Storage::doubles:
      break;
  }
  return side.format.is_integer() ? pack_doubles<Family::integer> : pack_doubles<any_float>;
}

void pack_panel(const Side& side, const std::uint8_t* codes, const std::int32_t* scale_words,
                std::uint8_t* scratch, Panel& panel) {
  transpose_groups(codes, side.blocks * side.groups / (side.has_nibbles ? 2 : 1), scratch);
  packer_for(side)(side, scratch, scale_words, panel);
}
