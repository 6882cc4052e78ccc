// Exact block sums for each Storage. A step multiplies one lane of A, broadcast, by a vector of B.

using DI = Widest<std::int32_t>;
using DF = Widest<float>;
using DD = Widest<double>;
using Ints = hn::Vec<DI>;
using Floats = hn::Vec<DF>;
using Doubles = hn::Vec<DD>;

inline constexpr std::size_t panel_rows = hn::MaxLanes(DI());
inline constexpr std::size_t half_rows = panel_rows / 2;
inline constexpr std::size_t tile_vectors = has_mask_registers ? 4 : 2;  // AVX-512 has twice the registers

inline constexpr bool has_vnni = HWY_TARGET == HWY_AVX3_DL;

// Without VNNI a lane holds two sums of bytes' products, which may wrap round on the way.
using ByteSum = std::conditional_t<has_vnni, std::int32_t, std::int16_t>;

// These add in assembly because, with intrinsics, GCC copies every sum to another register at each step.
HWY_INLINE Ints add_byte_products(Ints sum, Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3_DL
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(b.raw), "v"(a.raw));
#else
  const auto pairs = multiply_pairs(hn::BitCast(U8(), b), hn::BitCast(U8(), a));
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm("vpaddw %1, %0, %0" : "+v"(sum.raw) : "v"(pairs.raw));
#else
  sum = hn::BitCast(DI(), hn::Add(hn::BitCast(I16(), sum), pairs));
#endif
#endif
  return sum;
}

HWY_INLINE Ints add_word_products(Ints sum, Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3_DL
  asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(b.raw), "v"(a.raw));
#else
  const Ints pairs = multiply_word_pairs(hn::BitCast(I16(), a), hn::BitCast(I16(), b));
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm("vpaddd %1, %0, %0" : "+v"(sum.raw) : "v"(pairs.raw));
#else
  sum = hn::Add(sum, pairs);
#endif
#endif
  return sum;
}

// The bits of 3 * 2^22. With an integer of up to 2^22 added, they are those of the FP32 sum of the two.
inline constexpr std::int32_t sum_bias = 0x4B400000;
inline constexpr float sum_bias_as_float = 0x3p22F;

// An integer dot gives a block's sum, plus sum_bias if that is asked for.
struct ByteDot {
  using Lane = std::int32_t;
  static constexpr bool is_always_biased = has_vnni;  // by its corrections
  // Without an instruction for bytes, words are quicker.
  static constexpr std::int32_t greatest_sum = HWY_ARCH_X86 ? std::numeric_limits<ByteSum>::max() : 0;

  static HWY_INLINE Ints start(const std::int32_t* correction, bool /*is_biased*/) {
    return hn::Set(DI(), *correction);
  }
  static HWY_INLINE Ints step(Ints sum, Ints a, Ints b) { return add_byte_products(sum, a, b); }
  static HWY_INLINE Ints finish(Ints sum, bool is_biased) {
    if constexpr (is_always_biased) return sum;
    return hn::Add(multiply_word_pairs(hn::BitCast(I16(), sum), hn::Set(I16(), 1)),
                   hn::Set(DI(), is_biased ? sum_bias : 0));
  }
};

struct WordDot {
  using Lane = std::int32_t;
  static constexpr bool is_always_biased = false;

  static HWY_INLINE Ints start(const std::int32_t* /*correction*/, bool is_biased) {
    return hn::Set(DI(), is_biased ? sum_bias : 0);
  }
  static HWY_INLINE Ints step(Ints sum, Ints a, Ints b) { return add_word_products(sum, a, b); }
  static HWY_INLINE Ints finish(Ints sum, bool /*is_biased*/) { return sum; }
};

// A NaN or an infinity among the elements acts here as it does in the MAC.
struct DoubleDot {
  using Lane = double;

  static HWY_INLINE Doubles start(const std::int32_t* /*correction*/, bool /*is_biased*/) {
    return hn::Zero(DD());
  }
  static HWY_INLINE Doubles step(Doubles sum, Doubles a, Doubles b) { return hn::MulAdd(a, b, sum); }
};

// The doubles whose halves are these, for the first or second half of the rows in double_position's order.
HWY_INLINE Doubles join_halves(std::size_t half, Ints low, Ints high) {
  return hn::BitCast(DD(),
                     half == 0 ? hn::InterleaveLower(DI(), low, high) : hn::InterleaveUpper(DI(), low, high));
}

// Lane numbers that take rows to double_position's order, or back.
constexpr std::array<std::int32_t, panel_rows> row_order(bool back) {
  std::array<std::int32_t, panel_rows> lanes{};
  for (std::size_t row = 0; row < panel_rows; ++row) {
    const std::size_t position = double_position(row, panel_rows);
    lanes[back ? row : position] = static_cast<std::int32_t>(back ? position : row);
  }
  return lanes;
}

template <bool back>
HWY_INLINE Floats reordered(Floats rows) {
  static constexpr auto lanes = row_order(back);
  return hn::TableLookupLanes(rows, hn::SetTableIndices(DF(), lanes.data()));
}

HWY_INLINE Doubles widened(std::size_t half, Floats rows) {
  const hn::Half<DF> dh;
  const Floats ordered = reordered<false>(rows);
  return hn::PromoteTo(DD(), half == 0 ? hn::LowerHalf(dh, ordered) : hn::UpperHalf(dh, ordered));
}

HWY_INLINE Floats narrowed(Doubles first, Doubles second) {
  const hn::Half<DF> dh;
  return reordered<true>(hn::Combine(DF(), hn::DemoteTo(dh, second), hn::DemoteTo(dh, first)));
}

template <typename Visit, std::size_t... indices>
HWY_INLINE void visit_each(Visit visit, std::index_sequence<indices...> /*all*/) {
  (visit(std::integral_constant<std::size_t, indices>()), ...);
}

// A loop that is unrolled at any level of optimisation, so that arrays of vectors stay in registers.
template <std::size_t count, typename Visit>
HWY_INLINE void unrolled(Visit visit) {
  visit_each(visit, std::make_index_sequence<count>());
}
