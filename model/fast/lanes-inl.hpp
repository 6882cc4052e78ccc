// Vector types and FP32 fields that all the kernels use.

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Widest = hn::CappedTag<T, max_vector_bytes / sizeof(T)>;

inline constexpr bool has_mask_registers = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
inline constexpr std::size_t floats_a_cache_line = 16;
inline constexpr int fraction_bits = 23;
inline constexpr std::int32_t fraction_mask = (1 << fraction_bits) - 1;
inline constexpr std::int32_t magnitude_mask = 0x7FFFFFFF;
inline constexpr std::int32_t infinity_bits = 0x7F800000;
inline constexpr std::int32_t nan_bits = 0x7FC00000;

// The FP32 bits of 2^exponent, for a normal number.
constexpr std::int32_t power_bits(int exponent) { return (exponent + e8m0_bias) << fraction_bits; }

// The FP32 bits of a code that is not subnormal, as if the format had no specials.
constexpr std::int32_t normal_code_bits(const Format& format, unsigned code) {
  return static_cast<std::int32_t>(code << (fraction_bits - format.mantissa_bits)) +
         power_bits(format.unit_exponent() + format.mantissa_bits - 1);
}

// Calls kernel(tag, block size) with the widest of three float vectors that divides a block, so that none
// straddles two. The usual block sizes are passed as constants, which unrolls the loop over a block.
template <typename Kernel>
HWY_API void with_dividing_lanes(std::size_t block_size, Kernel kernel) {
  if (block_size == 32) return kernel(Widest<float>(), std::integral_constant<std::size_t, 32>());
  if (block_size == 16) return kernel(Widest<float>(), std::integral_constant<std::size_t, 16>());
  if (block_size % hn::Lanes(Widest<float>()) == 0) return kernel(Widest<float>(), block_size);
  if (block_size % 4 == 0) return kernel(hn::FixedTag<float, 4>(), block_size);
  kernel(hn::CappedTag<float, 1>(), block_size);
}

// Within each 128 bits, interleaves two vectors in groups of this type, and merges the two halves of that.
template <typename Group, typename D, typename Merge>
HWY_INLINE hn::Vec<D> fold(D d, hn::Vec<D> first, hn::Vec<D> second, Merge merge) {
  const hn::Repartition<Group, D> groups;
  const auto lower = hn::InterleaveLower(groups, hn::BitCast(groups, first), hn::BitCast(groups, second));
  const auto upper = hn::InterleaveUpper(groups, hn::BitCast(groups, first), hn::BitCast(groups, second));
  return merge(hn::BitCast(d, lower), hn::BitCast(d, upper));
}

// Within each 128 bits, the result's 32-bit group i is the merger of the four groups of vector(i).
template <typename D, typename Vector, typename Merge>
HWY_INLINE hn::Vec<D> fold_four(D d, Vector vector, Merge merge) {
  return fold<std::int64_t>(d, fold<std::int32_t>(d, vector(0), vector(1), merge),
                            fold<std::int32_t>(d, vector(2), vector(3), merge), merge);
}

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

using U8 = Widest<std::uint8_t>;
using I16 = hn::Repartition<std::int16_t, U8>;
using I32 = hn::Repartition<std::int32_t, U8>;

// Unsigned bytes times signed bytes, summed in pairs. Highway 1.0 has no such operation.
HWY_INLINE hn::Vec<I16> multiply_pairs(hn::Vec<U8> unsigned_bytes, hn::Vec<U8> signed_bytes) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#elif HWY_TARGET == HWY_SSE4
  return {_mm_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#else
  const hn::RebindToUnsigned<I16> du;
  const auto u = hn::BitCast(du, unsigned_bytes);
  const auto s = hn::BitCast(I16(), signed_bytes);
  const auto even =
      hn::Mul(hn::BitCast(I16(), hn::And(u, hn::Set(du, 0xFF))), hn::ShiftRight<8>(hn::ShiftLeft<8>(s)));
  return hn::Add(even, hn::Mul(hn::BitCast(I16(), hn::ShiftRight<8>(u)), hn::ShiftRight<8>(s)));
#endif
}

// Signed words' products, summed in pairs.
HWY_INLINE hn::Vec<I32> multiply_word_pairs(hn::Vec<I16> a, hn::Vec<I16> b) {
  auto rest = hn::Zero(I32());
  const auto part = hn::ReorderWidenMulAccumulate(I32(), a, b, hn::Zero(I32()), rest);
  return hn::RearrangeToOddPlusEven(part, rest);
}
