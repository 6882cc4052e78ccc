// A tile of a GPU's sums. Each result keeps a lane, as a significand and an exponent, so no step can
// overflow.

inline constexpr std::size_t step_vectors = 2;
inline constexpr std::size_t step_width = step_vectors * panel_rows;

// Whatever lies further below a step's exponent is cut to zero too, and this much keeps a float normal.
inline constexpr int deepest_cut = 80;

struct StepSum {
  HWY_INLINE StepSum()
      : significand(hn::Zero(DF())), exponent(hn::Set(DI(), no_exponent)), is_unsure(hn::Zero(DI())) {}

  Floats significand;  // of magnitude 1 to 2; beside no_exponent, anything
  Ints exponent;
  Ints is_unsure;  // all ones once the sum has been subnormal or infinite
};

HWY_INLINE Floats power_of_two(Ints exponent) {
  return hn::BitCast(DF(), hn::ShiftLeft<fraction_bits>(hn::Add(exponent, hn::Set(DI(), e8m0_bias))));
}

// value * 2^exponent, in whole multiples of 2^unit.
HWY_INLINE Floats cut(Floats value, Ints exponent, Ints unit) {
  return hn::Trunc(
      hn::Mul(value, power_of_two(hn::Max(hn::Sub(exponent, unit), hn::Set(DI(), -deepest_cut)))));
}

// The exact sum of a step's parts, each a whole number.
class StepTotal {
 public:
  HWY_INLINE StepTotal() : lower_(hn::Zero(DD())), upper_(hn::Zero(DD())) {}

  template <typename D>
  HWY_INLINE void add(D /*tag*/, hn::Vec<D> part) {
    const hn::Half<D> half;
    lower_ = hn::Add(lower_, hn::PromoteTo(DD(), hn::LowerHalf(half, part)));
    upper_ = hn::Add(upper_, hn::PromoteTo(DD(), hn::UpperHalf(half, part)));
  }

  // Cuts the total toward zero to FP32's significand.
  HWY_INLINE void finish(Ints unit, StepSum& sum) const {
    const DI d;
    const hn::RebindToUnsigned<DD> du;
    const Doubles kept = hn::BitCast(DD(), hn::Set(du, ~std::uint64_t{0} << (52 - fraction_bits)));
    const hn::Half<DF> half;
    const Ints bits = hn::BitCast(d, hn::Combine(DF(), hn::DemoteTo(half, hn::And(upper_, kept)),
                                                 hn::DemoteTo(half, hn::And(lower_, kept))));
    const Ints field = hn::ShiftRight<fraction_bits>(hn::And(bits, hn::Set(d, infinity_bits)));
    const Ints biased = hn::Add(field, unit);
    const auto is_zero = hn::Eq(field, hn::Zero(d));
    const auto is_outside = hn::Or(hn::Lt(biased, hn::Set(d, 1)), hn::Gt(biased, hn::Set(d, 2 * e8m0_bias)));
    sum.is_unsure = hn::Or(sum.is_unsure, hn::VecFromMask(d, hn::AndNot(is_zero, is_outside)));
    sum.exponent = hn::IfThenElse(is_zero, hn::Set(d, no_exponent), hn::Sub(biased, hn::Set(d, e8m0_bias)));
    sum.significand =
        hn::BitCast(DF(), hn::Or(hn::AndNot(hn::Set(d, infinity_bits), bits), hn::Set(d, power_bits(0))));
  }

 private:
  Doubles lower_;
  Doubles upper_;
};

using StepSums = StepSum[rows_a_step][step_vectors];

template <std::size_t terms, std::size_t group>
HWY_INLINE void step_by_groups(const StepTile& tile, std::size_t step, StepSums& sums) {
  const DI d;
  HWY_ALIGN float values[rows_a_step][step_vectors][terms][panel_rows];
  for (std::size_t term = 0; term < terms; ++term) {
    Floats dots[rows_a_step][step_vectors];
    unrolled<rows_a_step * step_vectors>(
        [&](auto n) HWY_ATTR { dots[n / step_vectors][n % step_vectors] = hn::Zero(DF()); });
    const std::size_t first = (step * terms + term) * group;
    for (std::size_t col = first; col < first + group; ++col) {
      unrolled<step_vectors>([&](auto v) HWY_ATTR {
        const Floats of_b = hn::Load(DF(), tile.b.values + col * step_width + v * panel_rows);
        unrolled<rows_a_step>([&](auto i) HWY_ATTR {
          dots[i][v] = hn::MulAdd(hn::Set(DF(), tile.a.values[col * rows_a_step + i]), of_b, dots[i][v]);
        });
      });
    }
    unrolled<rows_a_step * step_vectors>([&](auto n) HWY_ATTR {
      hn::Store(dots[n / step_vectors][n % step_vectors], DF(),
                values[n / step_vectors][n % step_vectors][term]);
    });
  }

  for (std::size_t n = 0; n < rows_a_step * step_vectors; ++n) {
    const std::size_t i = n / step_vectors, v = n % step_vectors;
    StepSum& sum = sums[i][v];
    Ints exponents[terms];
    Ints greatest = hn::Max(sum.exponent, hn::Set(d, tile.floor));
    unrolled<terms>([&](auto term) HWY_ATTR {
      const std::size_t of_a = (step * terms + term) * rows_a_step + i;
      const std::size_t of_b = (step * terms + term) * step_width + v * panel_rows;
      const Ints products = hn::And(hn::Set(d, tile.a.marks[of_a]), hn::Load(d, tile.b.marks + of_b));
      const Ints scales = hn::Add(hn::Set(d, tile.a.scales[of_a]), hn::Load(d, tile.b.scales + of_b));
      exponents[term] = hn::IfThenElse(hn::Eq(products, hn::Zero(d)), hn::Set(d, no_exponent), scales);
      greatest = hn::Max(greatest, exponents[term]);
    });
    const Ints unit = hn::Sub(greatest, hn::Set(d, tile.window));
    StepTotal total;
    unrolled<terms>([&](auto term) HWY_ATTR {
      total.add(DF(), cut(hn::Load(DF(), values[i][v][term]), exponents[term], unit));
    });
    total.add(DF(), cut(sum.significand, sum.exponent, unit));
    total.finish(unit, sum);
  }
}

template <std::size_t terms>
HWY_INLINE void step_by_products(const StepTile& tile, std::size_t step, StepSums& sums) {
  const DI d;
  for (std::size_t v = 0; v < step_vectors; ++v) {
    const auto at_b = [&](std::size_t index) { return index * step_width + v * panel_rows; };
    Ints greatest[rows_a_step];
    unrolled<rows_a_step>([&](auto i) HWY_ATTR { greatest[i] = hn::Set(d, no_exponent); });
    for (std::size_t col = step * terms; col < (step + 1) * terms; ++col) {
      const Ints of_b = hn::Load(d, tile.b.marks + at_b(col));
      unrolled<rows_a_step>([&](auto i) HWY_ATTR {
        greatest[i] = hn::Max(greatest[i], hn::Add(hn::Set(d, tile.a.marks[col * rows_a_step + i]), of_b));
      });
    }

    Ints units[rows_a_step];
    Floats factors[rows_a_step];
    unrolled<rows_a_step>([&](auto i) HWY_ATTR {
      const Ints scales =
          hn::Add(hn::Set(d, tile.a.scales[step * rows_a_step + i]), hn::Load(d, tile.b.scales + at_b(step)));
      const Ints least = hn::Max(sums[i][v].exponent, hn::Set(d, tile.floor));
      units[i] = hn::Sub(hn::Max(least, hn::Add(greatest[i], scales)), hn::Set(d, tile.window));
      factors[i] = power_of_two(
          hn::Min(hn::Max(hn::Sub(scales, units[i]), hn::Set(d, -deepest_cut)), hn::Set(d, deepest_cut)));
    });

    // Half a step's products fit 32 bits.
    Ints halves[2][rows_a_step];
    unrolled<2>([&](auto half) HWY_ATTR {
      unrolled<rows_a_step>([&](auto i) HWY_ATTR { halves[half][i] = hn::Zero(d); });
      const std::size_t first = step * terms + half * terms / 2;
      for (std::size_t col = first; col < first + terms / 2; ++col) {
        const Floats of_b = hn::Load(DF(), tile.b.values + at_b(col));
        unrolled<rows_a_step>([&](auto i) HWY_ATTR {
          const Floats product = hn::Mul(hn::Set(DF(), tile.a.values[col * rows_a_step + i]), of_b);
          halves[half][i] = hn::Add(halves[half][i], hn::ConvertTo(d, hn::Mul(product, factors[i])));
        });
      }
    });
    unrolled<rows_a_step>([&](auto i) HWY_ATTR {
      StepTotal total;
      total.add(d, halves[0][i]);
      total.add(d, halves[1][i]);
      total.add(DF(), cut(sums[i][v].significand, sums[i][v].exponent, units[i]));
      total.finish(units[i], sums[i][v]);
    });
  }
}

HWY_FLATTEN void multiply_step_tile(const StepTile& tile, TileResults& results) {
  constexpr StepSpec groups = blackwell.fp4_by_fp4, products = blackwell.other_pairs;
  static_assert(std::int64_t{products.terms / 2 * 4} << products.window <= std::int64_t{1} << 31);
  const DI d;
  const hn::RebindToUnsigned<DI> du;
  StepSums sums;
  for (std::size_t step = 0; step < tile.steps; ++step) {
    if (tile.counts_elements) {
      step_by_products<products.terms>(tile, step, sums);
    } else {
      step_by_groups<groups.terms, groups.group>(tile, step, sums);
    }
  }
  for (std::size_t n = 0; n < rows_a_step * step_vectors; ++n) {
    const std::size_t i = n / step_vectors, v = n % step_vectors;
    const StepSum& sum = sums[i][v];
    const Ints bits = hn::Add(hn::BitCast(d, sum.significand), hn::ShiftLeft<fraction_bits>(sum.exponent));
    const Ints result =
        hn::Or(hn::IfThenZeroElse(hn::Eq(sum.exponent, hn::Set(d, no_exponent)), bits), sum.is_unsure);
    hn::Store(hn::BitCast(du, result), du, &results[i * tile_stride + v * panel_rows]);
  }
}
