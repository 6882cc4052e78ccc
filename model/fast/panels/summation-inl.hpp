// The accumulators that work in double precision. Each adds the term x * y, which a double holds exactly, to
// a vector of totals in memory.

inline constexpr std::size_t tile_size = panel_rows * tile_vectors * panel_rows;

HWY_INLINE Doubles rounded_to_fp32(Doubles values) {
  return hn::PromoteTo(DD(), hn::DemoteTo(hn::Half<DF>(), values));
}

struct PlainSum {
  static constexpr std::size_t doubles_a_total = 1;
  static HWY_INLINE Doubles result(Doubles total) { return total; }
};

// Exact where the rows' spans are small enough, and otherwise close enough to tell how the sum rounds.
struct ExactSum : PlainSum {
  static HWY_INLINE void add(double* total, Doubles x, Doubles y) {
    hn::Store(hn::MulAdd(x, y, hn::Load(DD(), total)), DD(), total);
  }
};

struct RoundedSum : PlainSum {
  static HWY_INLINE void add(double* total, Doubles x, Doubles y) {
    hn::Store(rounded_to_fp32(hn::MulAdd(x, y, hn::Load(DD(), total))), DD(), total);
  }
};

// Rounding a sum to double first, to odd, leaves the second rounding's outcome unchanged.
struct OddRoundedSum : PlainSum {
  static HWY_INLINE void add(double* total, Doubles x, Doubles y) {
    const DD d;
    const hn::RebindToUnsigned<DD> du;
    const Doubles old = hn::Load(d, total);
    const Doubles term = hn::MulAdd(x, y, hn::Zero(d));  // an exact zero is +0
    const Doubles sum = hn::Add(old, term);
    const Doubles term_part = hn::Sub(sum, old);
    const Doubles error = hn::Add(hn::Sub(old, hn::Sub(sum, term_part)), hn::Sub(term, term_part));
    const auto rounded_away = hn::ShiftRight<63>(hn::BitCast(du, hn::Xor(sum, error)));
    const auto odd = hn::Or(hn::Sub(hn::BitCast(du, sum), rounded_away), hn::Set(du, 1));
    // An infinite sum's error is NaN, which is not greater.
    const auto is_inexact = hn::Gt(hn::Abs(error), hn::Zero(d));
    hn::Store(rounded_to_fp32(hn::IfThenElse(is_inexact, hn::BitCast(d, odd), sum)), d, total);
  }
};

// The steps of the truncating accumulator, on the values that its integers stand for. A tile's worth of
// doubles after each total is the weight of its last bit, or zero while it is empty.
struct TruncatedSum {
  static constexpr std::size_t doubles_a_total = 2;

  static HWY_INLINE void add(double* total, Doubles x, Doubles y, Doubles term_weight) {
    const DD d;
    const hn::RebindToUnsigned<DD> du;
    const Doubles old = hn::Load(d, total);
    const Doubles old_weight = hn::Load(d, total + tile_size);
    const Doubles term = hn::Mul(x, y);
    const Doubles weight =
        hn::IfThenElse(hn::Eq(term, hn::Zero(d)), old_weight, hn::Max(old_weight, term_weight));
    const auto inverse =
        hn::BitCast(d, hn::Sub(hn::Set(du, std::uint64_t{2 * 1023} << 52), hn::BitCast(du, weight)));
    const Doubles lost = hn::Mul(weight, hn::Set(d, 1.0 / (1 << truncate_bits)));
    const auto aligned = [&](Doubles value, Doubles own_weight) HWY_ATTR {
      return hn::IfThenElseZero(hn::Gt(own_weight, lost), hn::Floor(hn::Mul(value, inverse)));
    };
    const Doubles sum = hn::Add(aligned(old, old_weight), aligned(term, term_weight));

    const Doubles half = hn::Set(d, 0.5);
    const auto overflows = hn::Gt(hn::Abs(hn::Add(sum, half)), hn::Set(d, 1 << (truncate_bits - 1)));
    const Doubles new_weight = hn::IfThenElse(overflows, hn::Add(weight, weight), weight);
    const Doubles value = hn::Mul(hn::IfThenElse(overflows, hn::Floor(hn::Mul(sum, half)), sum), new_weight);
    const Doubles plain = hn::Add(old, term);
    const auto is_finite = hn::Lt(hn::Abs(plain), hn::Set(d, std::numeric_limits<double>::infinity()));
    hn::Store(hn::IfThenElse(is_finite, value, plain), d, total);
    hn::Store(new_weight, d, total + tile_size);
  }

  static HWY_INLINE Doubles result(Doubles total) {
    return hn::IfThenZeroElse(hn::Lt(hn::Abs(total), hn::Set(DD(), std::numeric_limits<float>::min())),
                              total);
  }
};
