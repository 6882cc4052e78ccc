// Block products straight from the packed codes: of a 4-bit format by another, by mxint6 or by MXINT8, and of
// mxint6 by itself.

inline constexpr std::size_t nibble_block_bytes = 16;

// A byte for each code: its value in units, plus an offset.
constexpr std::array<std::uint8_t, 16> nibble_table(const Format& format, int offset) {
  std::array<std::uint8_t, 16> table{};
  for (std::uint32_t code = 0; code < table.size(); ++code) {
    const reference::Number value = reference::unpack(format, code);
    const int units = static_cast<int>(value.significand << (value.exponent - format.unit_exponent()));
    table[code] = static_cast<std::uint8_t>((value.negative ? -units : units) + offset);
  }
  return table;
}

// It makes the values of either format unsigned.
inline constexpr int nibble_offset = static_cast<int>(mxfp4.largest_units());

template <int offset>
HWY_INLINE hn::Vec<U8> load_nibble_table(const Format& format) {
  alignas(16) static constexpr auto of_floats = nibble_table(mxfp4, offset);
  alignas(16) static constexpr auto of_integers = nibble_table(mxint4, offset);
  return hn::LoadDup128(U8(), (format.is_sign_and_magnitude() ? of_integers : of_floats).data());
}

// On x86 a look-up ignores bits 4 to 6 of an index, so nibbles that have lost their signs need no mask.
template <int first_bit, bool has_signs = true>
HWY_INLINE hn::Vec<U8> look_up_nibbles(hn::Vec<U8> table, hn::Vec<U8> pairs) {
  auto indices = hn::BitCast(U8(), hn::ShiftRight<first_bit>(hn::BitCast(I16(), pairs)));
  if constexpr (has_signs || !HWY_ARCH_X86) indices = hn::And(indices, hn::Set(U8(), 15));
  return hn::TableLookupBytes(table, indices);
}

// The products of one vector of A's bytes, from `offset` on, summed in fours.
template <int bits_b>
HWY_INLINE hn::Vec<I16> sums_of_four(hn::Vec<U8> table_a, hn::Vec<U8> table_b, const std::uint8_t* a,
                                     const std::uint8_t* b, std::size_t offset) {
  const U8 d;
  const auto pairs = hn::LoadU(d, a + offset);
  if constexpr (bits_b == 4) {
    // A's signs move to B.
    const auto magnitudes = hn::And(pairs, hn::Set(d, 0x77));
    const auto others = hn::Xor(hn::Xor(hn::LoadU(d, b + offset), pairs), magnitudes);
    return hn::Add(
        multiply_pairs(look_up_nibbles<0, false>(table_a, magnitudes), look_up_nibbles<0>(table_b, others)),
        multiply_pairs(look_up_nibbles<4, false>(table_a, magnitudes), look_up_nibbles<4>(table_b, others)));
  } else {
    // -128 cannot be negated, so A is made unsigned by an offset, whose products are then taken away.
    hn::Vec<U8> even, odd;
    hn::LoadInterleaved2(d, b + 2 * offset, even, odd);
    const auto excess = hn::Set(d, nibble_offset);
    return hn::Sub(hn::Add(multiply_pairs(look_up_nibbles<0>(table_a, pairs), even),
                           multiply_pairs(look_up_nibbles<4>(table_a, pairs), odd)),
                   hn::Add(multiply_pairs(excess, even), multiply_pairs(excess, odd)));
  }
}

// Folding leaves vector i's block j in lane 4j + i. These indices restore the order.
HWY_INLINE auto block_order() {
  const std::size_t blocks_a_vector = hn::Lanes(U8()) / nibble_block_bytes;
  std::array<std::int32_t, max_vector_bytes / sizeof(std::int32_t)> lanes{};
  for (std::size_t block = 0; block < hn::Lanes(I32()); ++block) {
    lanes[block] = static_cast<std::int32_t>(block % blocks_a_vector * 4 + block / blocks_a_vector);
  }
  return hn::SetTableIndices(I32(), lanes.data());
}

// One block's sum in each lane, out of order. Half a block's fits 16 bits.
template <int bits_b>
HWY_INLINE hn::Vec<I32> block_sums(hn::Vec<U8> table_a, hn::Vec<U8> table_b, const std::uint8_t* a,
                                   const std::uint8_t* b) {
  const auto vector = [=](std::size_t i) HWY_ATTR {
    return sums_of_four<bits_b>(table_a, table_b, a, b, i * hn::Lanes(U8()));
  };
  const auto halves = fold_four(I16(), vector, [](auto x, auto y) HWY_ATTR { return hn::Add(x, y); });
  return multiply_word_pairs(halves, hn::Set(I16(), 1));
}

// The products of vector `index` of four of B's 6-bit integers, summed in pairs.
template <int bits_a>
HWY_INLINE hn::Vec<I16> sextet_products(hn::Vec<U8> table_a, const std::uint8_t* a, const std::uint8_t* b,
                                        std::size_t index) {
  const U8 d;
  const auto magnitude = hn::Set(d, 31), sign = hn::Set(d, 32);
  const auto others = Sextets::load(b, index);
  hn::Vec<U8> magnitudes, signs;
  if constexpr (bits_a == 6) {
    signs = Sextets::load(a, index);
    magnitudes = hn::And(signs, magnitude);
  } else {
    const hn::Rebind<std::uint8_t, I16> half;
    const auto pairs = hn::PromoteTo(I16(), hn::LoadU(half, a + index * hn::Lanes(half)));
    const auto codes = hn::Or(pairs, hn::ShiftLeft<4>(pairs));
    signs = hn::BitCast(d, hn::ShiftLeft<2>(codes));
    magnitudes = hn::TableLookupBytes(table_a, hn::And(hn::BitCast(d, codes), hn::Set(d, 7)));
  }
  const auto sizes = hn::And(others, magnitude);
  const auto differ = hn::TestBit(hn::Xor(signs, others), sign);
  return multiply_pairs(magnitudes, hn::IfThenElse(differ, hn::Sub(hn::Zero(d), sizes), sizes));
}

// One block's sum in each lane, in order.
template <int bits_a, int bits_b, typename Order>
HWY_INLINE hn::Vec<I32> ordered_sums(hn::Vec<U8> table_a, hn::Vec<U8> table_b, const std::uint8_t* a,
                                     const std::uint8_t* b, Order order) {
  if constexpr (bits_b != 6) {
    return hn::TableLookupLanes(block_sums<bits_b>(table_a, table_b, a, b), order);
  } else {
    // Here 128 bits hold half a block.
    const auto halves = [&](std::size_t group) HWY_ATTR {
      const std::size_t codes = 4 * hn::Lanes(U8()) * group;
      const auto vector = [&](std::size_t i) HWY_ATTR {
        return sextet_products<bits_a>(table_a, a + codes * bits_a / 8, b + codes * bits_b / 8, i);
      };
      const auto folded = fold_four(I16(), vector, [](auto x, auto y) HWY_ATTR { return hn::Add(x, y); });
      return hn::TableLookupLanes(multiply_word_pairs(folded, hn::Set(I16(), 1)), order);
    };
    const auto first = halves(0), second = halves(1);
    return hn::Add(hn::ConcatEven(I32(), second, first), hn::ConcatOdd(I32(), second, first));
  }
}

// The last blocks of a row, followed by zero blocks to fill a vector.
struct PaddedBlocks {
  static constexpr std::size_t most = max_vector_bytes / sizeof(std::int32_t);

  Row fill(Row row, std::size_t count, std::size_t bytes_a_block) {
    elements.fill(0);
    scales.fill(0);
    std::memcpy(elements.data(), row.elements, count * bytes_a_block);
    std::memcpy(scales.data(), row.scales, count);
    return {elements.data(), scales.data()};
  }

  std::array<std::uint8_t, most * 2 * nibble_block_bytes> elements;
  std::array<std::uint8_t, most> scales;
};

// The blocks' products as FP32, valid only if they are normal numbers, or +0.
HWY_INLINE auto scaled_sums(hn::Vec<I32> sums, hn::Vec<I32> exponents) {
  const hn::RebindToFloat<I32> df;
  const auto bits =
      hn::Add(hn::BitCast(I32(), hn::ConvertTo(df, sums)), hn::ShiftLeft<fraction_bits>(exponents));
  return hn::BitCast(df, hn::IfThenZeroElse(hn::Eq(sums, hn::Zero(I32())), bits));
}

template <int bits_a, int bits_b>
HWY_FLATTEN TermTally find_terms(const Format& format_a, const Format& format_b, Row a, Row b,
                                 std::size_t blocks, int exponent, float* terms) {
  constexpr std::size_t bytes_a = nibble_block_bytes * bits_a / 4;
  constexpr std::size_t bytes_b = nibble_block_bytes * bits_b / 4;
  const I32 d;
  const hn::Rebind<std::uint8_t, I32> d8;
  const hn::RebindToUnsigned<I32> du;
  const hn::RebindToFloat<I32> df;
  const auto order = block_order();
  const auto table_a = load_nibble_table<(bits_b == 8 ? nibble_offset : 0)>(format_a);
  const auto table_b = load_nibble_table<0>(format_b);

  auto least = hn::Set(du, 2 * e8m0_nan);
  auto greatest_a = hn::Zero(d), greatest_b = hn::Zero(d);
  auto sum = hn::Zero(df), magnitudes = hn::Zero(df);
  const auto add_vector = [&](Row next_a, Row next_b) HWY_ATTR {
    const auto sums = ordered_sums<bits_a, bits_b>(table_a, table_b, next_a.elements, next_b.elements, order);
    const auto field_a = hn::PromoteTo(d, hn::LoadU(d8, next_a.scales));
    const auto field_b = hn::PromoteTo(d, hn::LoadU(d8, next_b.scales));
    const auto fields = hn::Add(field_a, field_b);
    // A zero product's become all ones, which is never the least.
    least = hn::Min(least, hn::BitCast(du, hn::Or(fields, hn::VecFromMask(d, hn::Eq(sums, hn::Zero(d))))));
    greatest_a = hn::Max(greatest_a, field_a);
    greatest_b = hn::Max(greatest_b, field_b);

    const auto products = scaled_sums(sums, hn::Add(fields, hn::Set(d, exponent)));
    hn::Store(products, df, terms);
    sum = hn::Add(sum, products);
    magnitudes = hn::Add(magnitudes, hn::Abs(products));
  };

  for (; blocks >= hn::Lanes(d); blocks -= hn::Lanes(d), terms += hn::Lanes(d)) {
    add_vector(a, b);
    a = {a.elements + hn::Lanes(d) * bytes_a, a.scales + hn::Lanes(d)};
    b = {b.elements + hn::Lanes(d) * bytes_b, b.scales + hn::Lanes(d)};
  }
  if (blocks > 0) {
    PaddedBlocks last_a, last_b;
    add_vector(last_a.fill(a, blocks, bytes_a), last_b.fill(b, blocks, bytes_b));
  }

  // The three extremes are found in one pass.
  const auto extreme = [&](std::size_t i) HWY_ATTR {
    if (i == 0) return hn::Neg(hn::BitCast(d, least));
    return i == 1 ? greatest_a : greatest_b;
  };
  std::array<std::int32_t, 4> extremes{};
  store_greatest_four<hn::MaxLanes(d)>(
      d, fold_four(d, extreme, [](auto x, auto y) HWY_ATTR { return hn::Max(x, y); }), extremes.data());
  return {hn::GetLane(hn::SumOfLanes(df, sum)), hn::GetLane(hn::SumOfLanes(df, magnitudes)), -extremes[0],
          extremes[1], extremes[2]};
}

TermTally nibble_terms(const Format& format_a, const Format& format_b, Row a, Row b, std::size_t blocks,
                       int exponent, float* terms) {
  auto kernel = format_b.bits == 4 ? find_terms<4, 4> : find_terms<4, 8>;
  if (format_b.bits == 6) kernel = format_a.bits == 4 ? find_terms<4, 6> : find_terms<6, 6>;
  return kernel(format_a, format_b, a, b, blocks, exponent, terms);
}
