// A tile of a GPU's sums. Each result keeps a lane, as a significand and an exponent, so no step can
// overflow.

inline constexpr std::size_t step_vectors = 2;
inline constexpr std::size_t step_width = step_vectors * panel_rows;

// Whatever lies further below a step's exponent is cut to zero too, and this much keeps a float normal.
inline constexpr int deepest_cut = 80;

using HalfFloats = hn::Half<DF>;

struct StepSum {
  HWY_INLINE StepSum()
      : significand(hn::Zero(DF())), exponent(hn::Set(DI(), no_exponent)), is_unsure(hn::Zero(DI())) {}

  // Becomes so many of 2^unit.
  HWY_INLINE void take(hn::Vec<HalfFloats> lower, hn::Vec<HalfFloats> upper, Ints unit) {
    const DI d;
    const Ints bits = hn::BitCast(d, hn::Combine(DF(), upper, lower));
    const Ints field = hn::ShiftRight<fraction_bits>(hn::And(bits, hn::Set(d, infinity_bits)));
    const Ints biased = hn::Add(field, unit);
    const auto is_zero = hn::Eq(field, hn::Zero(d));
    const auto is_outside = hn::Or(hn::Lt(biased, hn::Set(d, 1)), hn::Gt(biased, hn::Set(d, 2 * e8m0_bias)));
    is_unsure = hn::Or(is_unsure, hn::VecFromMask(d, hn::AndNot(is_zero, is_outside)));
    exponent = hn::IfThenElse(is_zero, hn::Set(d, no_exponent), hn::Sub(biased, hn::Set(d, e8m0_bias)));
    significand =
        hn::BitCast(DF(), hn::Or(hn::AndNot(hn::Set(d, infinity_bits), bits), hn::Set(d, power_bits(0))));
  }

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

HWY_INLINE hn::Vec<HalfFloats> toward_zero(Doubles total) {
  const auto kept = hn::Set(hn::RebindToUnsigned<DD>(), ~std::uint64_t{0} << (52 - fraction_bits));
  return hn::DemoteTo(HalfFloats(), hn::And(total, hn::BitCast(DD(), kept)));
}

using StepSums = StepSum[rows_a_step][step_vectors];

template <std::size_t terms, std::size_t group>
HWY_INLINE void step_by_groups(const StepTile& tile, std::size_t step, StepSums& sums) {
  const DI d;
  const StepPanel a = tile.a, b = tile.b;
  const Ints floor = hn::Set(d, tile.floor), window = hn::Set(d, tile.window);
  const Ints fraction = hn::Set(d, tile.fraction_bits);
  HWY_ALIGN float values[rows_a_step][step_vectors][terms + 1][panel_rows];  // the terms, and the sum so far
  for (std::size_t term = 0; term < terms; ++term) {
    Ints dots[rows_a_step][step_vectors];
    unrolled<group / 2>([&](auto offset) HWY_ATTR {
      const std::size_t pair = (step * terms + term) * group / 2 + offset;
      unrolled<step_vectors>([&](auto v) HWY_ATTR {
        const Ints of_b = hn::Load(d, b.pairs + pair * step_width + v * panel_rows);
        unrolled<rows_a_step>([&](auto i) HWY_ATTR {
          const Ints of_a = hn::Set(d, a.pairs[pair * rows_a_step + i]);
          dots[i][v] = offset == 0 ? multiply_word_pairs(hn::BitCast(I16(), of_a), hn::BitCast(I16(), of_b))
                                   : add_word_products(dots[i][v], of_a, of_b);
        });
      });
    });
    unrolled<rows_a_step * step_vectors>([&](auto n) HWY_ATTR {
      constexpr std::size_t i = n / step_vectors, v = n % step_vectors;
      hn::Store(hn::ConvertTo(DF(), dots[i][v]), DF(), values[i][v][term]);
    });
  }

  // Three short loops, as the processor cannot overlap the turns of one long one.
  Ints units[rows_a_step][step_vectors];
  for (std::size_t n = 0; n < rows_a_step * step_vectors; ++n) {
    const std::size_t i = n / step_vectors, v = n % step_vectors;
    const StepSum& sum = sums[i][v];
    Ints exponents[terms];
    Ints greatest = hn::Max(sum.exponent, floor);
    unrolled<terms>([&](auto term) HWY_ATTR {
      const std::size_t of_a = (step * terms + term) * rows_a_step + i;
      const std::size_t of_b = (step * terms + term) * step_width + v * panel_rows;
      const Ints products = hn::And(hn::Set(d, a.marks[of_a]), hn::Load(d, b.marks + of_b));
      exponents[term] = hn::Add(hn::Set(d, a.scales[of_a]), hn::Load(d, b.scales + of_b));
      const Ints absence = hn::IfThenElseZero(hn::Eq(products, hn::Zero(d)), hn::Set(d, no_exponent));
      exponents[term] = hn::Add(exponents[term], absence);
      greatest = hn::Max(greatest, exponents[term]);
    });
    const Ints unit = units[i][v] = hn::Sub(greatest, window);
    const Ints terms_unit = hn::Add(unit, fraction);
    unrolled<terms>([&](auto term) HWY_ATTR {
      hn::Store(cut(hn::Load(DF(), values[i][v][term]), exponents[term], terms_unit), DF(),
                values[i][v][term]);
    });
    hn::Store(cut(sum.significand, sum.exponent, unit), DF(), values[i][v][terms]);
  }

  for (auto& row : values) {
    for (auto& parts : row) {
      unrolled<2>([&](auto half) HWY_ATTR {
        const auto part = [&](std::size_t index) HWY_ATTR {
          return hn::PromoteTo(DD(), hn::Load(HalfFloats(), parts[index] + half * half_rows));
        };
        Doubles total = part(terms);
        unrolled<terms>([&](auto term) HWY_ATTR { total = hn::Add(total, part(term)); });
        hn::Store(toward_zero(total), HalfFloats(), parts[0] + half * half_rows);
      });
    }
  }

  for (std::size_t n = 0; n < rows_a_step * step_vectors; ++n) {
    const std::size_t i = n / step_vectors, v = n % step_vectors;
    const float* total = values[i][v][0];
    sums[i][v].take(hn::Load(HalfFloats(), total), hn::Load(HalfFloats(), total + half_rows), units[i][v]);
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
      const Floats so_far = cut(sums[i][v].significand, sums[i][v].exponent, units[i]);
      const auto total = [&](auto pick) HWY_ATTR {
        const Doubles products =
            hn::Add(hn::PromoteTo(DD(), pick(d, halves[0][i])), hn::PromoteTo(DD(), pick(d, halves[1][i])));
        return toward_zero(hn::Add(products, hn::PromoteTo(DD(), pick(DF(), so_far))));
      };
      sums[i][v].take(
          total([](auto tag, auto all) HWY_ATTR { return hn::LowerHalf(hn::Half<decltype(tag)>(), all); }),
          total([](auto tag, auto all) HWY_ATTR { return hn::UpperHalf(hn::Half<decltype(tag)>(), all); }),
          units[i]);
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
