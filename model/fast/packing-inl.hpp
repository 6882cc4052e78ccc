// Between one code a byte and strings of 4-bit or 6-bit codes.

using Bytes = hn::Vec<Widest<std::uint8_t>>;

// A vector of 6-bit codes takes three quarters of a vector when packed, so they go four vectors at a time.
class Sextets {
 public:
  // Vector `index` of the four that start at `packed`. The last is loaded early, so as not to read past them.
  HWY_INLINE static Bytes load(const std::uint8_t* packed, std::size_t index) {
    alignas(16) static constexpr std::array<std::uint8_t, 16> spread{0, 1, 2, 2, 3, 4,  5,  5,
                                                                     6, 7, 8, 8, 9, 10, 11, 11};
    const std::size_t early = index == 3 ? quarter() : 0;
    const auto words = hn::BitCast(I32(), hn::LoadU(U8(), packed + 3 * quarter() * index - early));
    const auto places = hn::Add(hn::LoadU(I32(), three_in_four.data()),
                                hn::Set(I32(), static_cast<std::int32_t>(early / sizeof(std::int32_t))));
    const auto twelves = hn::BitCast(U8(), hn::TableLookupLanes(words, hn::IndicesFromVec(I32(), places)));
    const auto fours = hn::BitCast(I32(), hn::TableLookupBytes(twelves, hn::LoadDup128(U8(), spread.data())));
    const auto pairs = moved_up<4>(fours, 0x00000FFF, 0x0FFF0000);
    return hn::BitCast(U8(), moved_up<2>(pairs, 0x003F003F, 0x3F003F00));
  }

  // The four must be stored in order, as each but the last runs over into the next.
  HWY_INLINE static void store(Bytes codes, std::uint8_t* packed, std::size_t index) {
    alignas(16) static constexpr std::array<std::uint8_t, 16> gather{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    const auto pairs = multiply_pairs(codes, hn::BitCast(U8(), hn::Set(I16(), 1 | 1 << (8 + 6))));
    const auto fours = multiply_word_pairs(pairs, hn::BitCast(I16(), hn::Set(I32(), 1 | 1 << (16 + 12))));
    const auto twelves = hn::TableLookupBytes(hn::BitCast(U8(), fours), hn::LoadDup128(U8(), gather.data()));
    const auto places = hn::IndicesFromVec(I32(), hn::Min(hn::LoadU(I32(), skipping_fourths.data()),
                                                          hn::Set(I32(), static_cast<int>(quarter()) - 1)));
    const auto bytes = hn::BitCast(U8(), hn::TableLookupLanes(hn::BitCast(I32(), twelves), places));
    packed += 3 * quarter() * index;
    if (index < 3) return hn::StoreU(bytes, U8(), packed);
    std::array<std::uint8_t, max_vector_bytes> last;
    hn::StoreU(bytes, U8(), last.data());
    std::memcpy(packed, last.data(), 3 * quarter());
  }

 private:
  static constexpr std::array<std::int32_t, 16> three_in_four{0, 1, 2, 2, 3, 4,  5,  5,
                                                              6, 7, 8, 8, 9, 10, 11, 11};
  static constexpr std::array<std::int32_t, 16> skipping_fourths{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};

  HWY_INLINE static std::size_t quarter() { return hn::Lanes(U8()) / 4; }

  template <int distance>
  HWY_INLINE static hn::Vec<I32> moved_up(hn::Vec<I32> bits, std::int32_t staying, std::int32_t arriving) {
    return hn::Or(hn::And(bits, hn::Set(I32(), staying)),
                  hn::And(hn::ShiftLeft<distance>(bits), hn::Set(I32(), arriving)));
  }
};

std::size_t pack(int bits, const std::uint8_t* codes, std::size_t count, std::uint8_t* packed) {
  const U8 d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t done = 0;
  for (; bits == 4 && done + 2 * lanes <= count; done += 2 * lanes, packed += lanes) {
    Bytes even, odd;
    hn::LoadInterleaved2(d, codes + done, even, odd);
    hn::StoreU(hn::Or(even, hn::ShiftLeft<4>(odd)), d, packed);
  }
  for (; bits == 6 && done + 4 * lanes <= count; done += 4 * lanes, packed += 3 * lanes) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) Sextets::store(hn::LoadU(d, codes + done + i * lanes), packed, i);
  }
  return done;
}

std::size_t unpack(int bits, const std::uint8_t* packed, std::size_t count, std::uint8_t* codes) {
  const U8 d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t done = 0;
  for (; bits == 4 && done + 2 * lanes <= count; done += 2 * lanes, packed += lanes) {
    const Bytes pairs = hn::LoadU(d, packed);
    hn::StoreInterleaved2(hn::And(pairs, hn::Set(d, 15)), hn::ShiftRight<4>(pairs), d, codes + done);
  }
  for (; bits == 6 && done + 4 * lanes <= count; done += 4 * lanes, packed += 3 * lanes) {
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) hn::StoreU(Sextets::load(packed, i), d, codes + done + i * lanes);
  }
  return done;
}
