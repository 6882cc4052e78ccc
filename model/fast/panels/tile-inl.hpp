// A tile's loops. The registers hold one block's sums for four rows, and the totals stay in the first cache.

template <typename Dot>
inline constexpr bool is_integer_dot = std::is_integral_v<typename Dot::Lane>;

template <typename Dot>
inline constexpr std::size_t tile_panels = is_integer_dot<Dot> ? tile_vectors : tile_vectors / 2;

// double_position(first_row + i), where first_row is a multiple of four.
constexpr std::size_t double_position_after(std::size_t first_row, std::size_t i) {
  return first_row / 2 + double_position(i, panel_rows);
}

// Calls add(a block's offset among the scales, the first of four rows, their sums) in the blocks' order.
template <typename Dot, bool is_biased, typename Add>
HWY_INLINE void for_each_block_sum(const Tile& tile, Add add) {
  using Lane = typename Dot::Lane;
  const Widest<Lane> d;
  const auto* a = static_cast<const Lane*>(tile.a->elements);
  const std::int32_t* corrections = tile.a->corrections;
  const Lane* b[tile_vectors];
  unrolled<tile_vectors>([&](auto v) HWY_ATTR {
    constexpr std::size_t vectors_a_panel = tile_vectors / tile_panels<Dot>;
    b[v] = static_cast<const Lane*>(tile.b[v / vectors_a_panel]->elements) + v % vectors_a_panel * half_rows;
  });

  const Lane* shares_of_b[tile_vectors];
  std::copy_n(b, tile_vectors, shares_of_b);

  const std::size_t block_lanes = tile.steps * panel_rows;
  const std::size_t blocks = tile.blocks, rows = tile.rows;
  for (std::size_t block = 0; block < blocks; ++block) {
    for (std::size_t row = 0; row < rows; row += rows_a_step) {
      hn::Vec<Widest<Lane>> sums[rows_a_step][tile_vectors];
      unrolled<rows_a_step>([&](auto i) HWY_ATTR {
        const auto start = Dot::start(corrections + block * panel_rows + row + i, is_biased);
        unrolled<tile_vectors>([&](auto v) HWY_ATTR { sums[i][v] = start; });
      });
      // Each pass over this block fetches a share of the next into the first cache.
      const std::size_t pass = row / rows_a_step;
      const Lane* next_a = a + block_lanes + (is_integer_dot<Dot> ? 0 : pass % 2 * half_rows);
      const Lane* next_b = shares_of_b[pass % tile_vectors] + block_lanes;
      std::size_t lane = block * block_lanes;
      do {
        hwy::Prefetch(next_a + lane);
        hwy::Prefetch(next_b + lane);
        hn::Vec<Widest<Lane>> of_b[tile_vectors];
        unrolled<tile_vectors>([&](auto v) HWY_ATTR { of_b[v] = hn::Load(d, b[v] + lane); });
        unrolled<rows_a_step>([&](auto i) HWY_ATTR {
          const auto of_a =
              hn::Set(d, a[lane + (is_integer_dot<Dot> ? row + i : double_position_after(row, i))]);
          unrolled<tile_vectors>([&](auto v) HWY_ATTR { sums[i][v] = Dot::step(sums[i][v], of_a, of_b[v]); });
        });
        lane += panel_rows;
      } while (lane != (block + 1) * block_lanes);
      add(block * panel_rows, row, sums);
    }
  }
}

// Stores a vector of results, and returns which of them are finite.
HWY_INLINE auto store_results(const Tile& tile, Floats sums, hn::Mask<DI> is_unsure, std::uint32_t* results) {
  const DI d;
  const hn::RebindToUnsigned<DI> du;
  const Ints bits = hn::BitCast(d, hn::Mul(sums, hn::Set(DF(), tile.factor)));
  const auto is_nan = hn::Gt(hn::And(bits, hn::Set(d, magnitude_mask)), hn::Set(d, infinity_bits));
  const Ints result =
      hn::Or(hn::IfThenElse(is_nan, hn::Set(d, nan_bits), bits), hn::VecFromMask(d, is_unsure));
  hn::Store(hn::BitCast(du, result), du, results);
  return hn::Lt(hn::And(result, hn::Set(d, magnitude_mask)), hn::Set(d, infinity_bits));
}

// Both factors of each term are exact, so the fused multiply-add rounds just once.
template <typename Dot>
HWY_FLATTEN bool multiply_in_floats(const Tile& tile, TileResults& results) {
  const DF d;
  HWY_ALIGN float totals[tile_size] = {};
  const auto total = [&](std::size_t row, std::size_t v) {
    return totals + (row * tile_vectors + v) * panel_rows;
  };
  const float* scales_a = tile.a->float_scales;
  const float* scales_b[tile_vectors];
  unrolled<tile_vectors>([&](auto v) HWY_ATTR { scales_b[v] = tile.b[v]->float_scales; });

  for_each_block_sum<Dot, Dot::is_always_biased>(
      tile, [&](std::size_t first, std::size_t row, const auto& sums) HWY_ATTR {
        unrolled<tile_vectors>([&](auto v) HWY_ATTR {
          const Floats scale_b = hn::Load(d, scales_b[v] + first);
          unrolled<rows_a_step>([&](auto i) HWY_ATTR {
            Floats x, y = hn::Set(d, scales_a[first + row + i]);
            if constexpr (Dot::is_always_biased) {
              x = hn::MulAdd(hn::BitCast(d, sums[i][v]), scale_b,
                             hn::Mul(scale_b, hn::Set(d, -sum_bias_as_float)));
            } else {
              x = hn::ConvertTo(d, Dot::finish(sums[i][v], false));
              y = hn::Mul(y, scale_b);
            }
            hn::Store(hn::MulAdd(x, y, hn::Load(d, total(row + i, v))), d, total(row + i, v));
          });
        });
      });

  const auto none = hn::FirstN(DI(), 0);
  auto finite = hn::Not(none);
  for (std::size_t row = 0; row < tile.rows; ++row) {
    for (std::size_t v = 0; v < tile_vectors; ++v) {
      std::uint32_t* out = &results[row * tile_stride + v * panel_rows];
      finite = hn::And(finite, store_results(tile, hn::Load(d, total(row, v)), none, out));
    }
  }
  return hn::AllTrue(DI(), finite);
}

// Two numbers between which lies the true sum: the total itself, unless the rows' bounds leave a doubt.
template <typename Sum>
HWY_INLINE void bracket(const Tile& tile, std::size_t position_a, const Panel& b, std::size_t position_b,
                        Doubles total, Doubles& low, Doubles& high) {
  const DD d;
  const auto product = [&](PerRow<double> Panel::*bound) HWY_ATTR {
    return hn::Mul(hn::Set(d, (tile.a->*bound)[position_a]), hn::Load(d, &(b.*bound)[position_b]));
  };
  if constexpr (std::is_same_v<Sum, ExactSum>) {
    // Each operation errs by at most 2^-53 of the norms' product, and this allows for twice that.
    const auto operations = static_cast<double>(tile.block_size + tile.blocks + 2);
    const auto may_round = hn::Gt(product(&Panel::span), hn::Set(d, exact_span));
    const Doubles error =
        hn::IfThenElseZero(may_round, hn::Mul(product(&Panel::norm), hn::Set(d, operations * 0x1p-52)));
    low = hn::Sub(total, error);
    high = hn::Add(total, error);
  } else {
    const auto may_round = hn::Gt(product(&Panel::range), hn::Set(d, tile.exact_range));
    low = hn::IfThenElse(may_round, hn::Set(d, -1), total);
    high = hn::IfThenElse(may_round, hn::Set(d, 1), total);
  }
}

template <typename Sum>
bool finish_doubles(const Tile& tile, std::size_t panels, const double* totals, TileResults& results) {
  const DI d;
  auto finite = hn::Not(hn::FirstN(d, 0));
  for (std::size_t panel = 0; panel < panels; ++panel) {
    const Panel& b = *tile.b[panel];
    const bool is_sure = std::is_same_v<Sum, ExactSum>
                             ? tile.a->greatest_span * b.greatest_span <= exact_span
                             : tile.a->greatest_range * b.greatest_range <= tile.exact_range;
    for (std::size_t row = 0; row < tile.rows; ++row) {
      Doubles low[2], high[2];
      unrolled<2>([&](auto half) HWY_ATTR {
        const double* total = totals + (row * tile_vectors + panel) * panel_rows + half * half_rows;
        low[half] = high[half] = Sum::result(hn::Load(DD(), total));
        if (!is_sure)
          bracket<Sum>(tile, double_position(row, panel_rows), b, half * half_rows, low[half], low[half],
                       high[half]);
      });
      const Floats sums = narrowed(low[0], low[1]);
      const auto is_unsure = is_sure
                                 ? hn::FirstN(d, 0)
                                 : hn::Ne(hn::BitCast(d, sums), hn::BitCast(d, narrowed(high[0], high[1])));
      finite = hn::And(
          finite, store_results(tile, sums, is_unsure, &results[row * tile_stride + panel * panel_rows]));
    }
  }
  return hn::AllTrue(d, finite);
}

// Below these bits, a biased sum makes the double that is the sum plus `joined_excess`.
inline constexpr std::int32_t joined_bits = 0x43300000;
inline constexpr double joined_excess = 0x1p52 + sum_bias;

template <typename Dot, typename Sum>
HWY_FLATTEN bool multiply_in_doubles(const Tile& tile, TileResults& results) {
  const DD d;
  HWY_ALIGN double totals[tile_size * Sum::doubles_a_total] = {};
  const double* scales_a = tile.a->scales;
  const double* scales_b[tile_panels<Dot>];
  unrolled<tile_panels<Dot>>([&](auto panel) HWY_ATTR { scales_b[panel] = tile.b[panel]->scales; });

  for_each_block_sum<Dot, true>(tile, [&](std::size_t first, std::size_t row, const auto& sums) HWY_ATTR {
    unrolled<2 * tile_panels<Dot>>([&](auto column) HWY_ATTR {
      constexpr std::size_t panel = column / 2, half = column % 2;
      const std::size_t index_b = first + half * half_rows;
      const Doubles scale_b = hn::Load(d, scales_b[panel] + index_b);
      unrolled<rows_a_step>([&](auto i) HWY_ATTR {
        Doubles x;
        if constexpr (is_integer_dot<Dot>) {
          const Doubles joined =
              join_halves(half, Dot::finish(sums[i][panel], true), hn::Set(DI(), joined_bits));
          x = HWY_NATIVE_FMA ? hn::MulAdd(joined, scale_b, hn::Mul(scale_b, hn::Set(d, -joined_excess)))
                             : hn::Mul(hn::Sub(joined, hn::Set(d, joined_excess)), scale_b);
        } else {
          x = hn::Mul(sums[i][column], scale_b);
        }
        const std::size_t index_a = first + double_position_after(row, i);
        double* total = totals + (row + i) * tile_vectors * panel_rows + column * half_rows;
        if constexpr (std::is_same_v<Sum, TruncatedSum>) {
          const Doubles weight = hn::Mul(hn::Load(d, tile.b[panel]->last_bits + index_b),
                                         hn::Set(d, tile.a->last_bits[index_a] * tile.truncated_unit));
          Sum::add(total, x, hn::Set(d, scales_a[index_a]), weight);
        } else {
          Sum::add(total, x, hn::Set(d, scales_a[index_a]));
        }
      });
    });
  });
  return finish_doubles<Sum>(tile, tile_panels<Dot>, totals, results);
}

template <typename Dot>
bool multiply_with(Summation summation, const Tile& tile, TileResults& results) {
  switch (summation) {
    case Summation::floats:
      if constexpr (is_integer_dot<Dot> && HWY_NATIVE_FMA) return multiply_in_floats<Dot>(tile, results);
      break;
    case Summation::doubles:
      if constexpr (!std::is_same_v<Dot, ByteDot> || !HWY_NATIVE_FMA)
        return multiply_in_doubles<Dot, RoundedSum>(tile, results);
      break;
    case Summation::odd_rounding:
      break;
    case Summation::exact:
      return multiply_in_doubles<Dot, ExactSum>(tile, results);
    case Summation::truncate:
      return multiply_in_doubles<Dot, TruncatedSum>(tile, results);
  }
  // This also stands in for the cases too rare to earn a kernel.
  return multiply_in_doubles<Dot, OddRoundedSum>(tile, results);
}

bool multiply_tile(Storage storage, Summation summation, const Tile& tile, TileResults& results) {
  switch (storage) {
    case Storage::bytes:
      return multiply_with<ByteDot>(summation, tile, results);
    case Storage::words:
    case Storage::limbs:
      return multiply_with<WordDot>(summation, tile, results);
    case Storage::doubles:
      break;
  }
  return multiply_with<DoubleDot>(summation, tile, results);
}
