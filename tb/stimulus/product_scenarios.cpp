// dot, mac and array: a mac is a tile of one cell, and a dot takes a mac's beats without their scales.
#include <limits>

#include "model/spec/accumulator.hpp"
#include "model/spec/unit_info.hpp"
#include "tb/stimulus.hpp"
#include "tb/stimulus/directed_composer.hpp"
#include "tb/stimulus/run_composer.hpp"
#include "tb/stimulus/scenarios.hpp"
#include "tb/stimulus/step_composer.hpp"

namespace mxhw::tb {
namespace {

struct TileBeat {
  std::vector<Block> rows, columns;
};
using TileRun = std::vector<TileBeat>;

class ProductScenarios : public Scenarios {
 public:
  ProductScenarios(Unit unit, const Config& unit_config, std::uint64_t seed)
      : Scenarios(unit, detail::tile_config(unit, unit_config), seed),
        is_dot_(!detail::unit_info(unit).accumulates()),
        composer_(config, random),
        directed_(config, random),
        steps_(config, random),
        a_(composer_.pairs.a),
        b_(composer_.pairs.b) {}

  void add_directed(Beats& beats, std::uint64_t vectors) override {
    add_corners(beats);
    add_specials(beats);
    if (!is_dot_) add_scales(beats);
    if (visits_lanes(vectors)) add_lane_specials(beats);
    if (!is_dot_ && reaches_max_blocks(config, vectors)) add_long_runs(beats);
  }

  void add_next_series(Beats& beats, std::uint64_t vectors) override {
    if (is_dot_) return;
    if (config.acc == Accumulator::fp32) add_ties(beats, vectors);
    if (!detail::accumulator_of(config).is_exact) return;
    add_position_visits(beats, vectors);
    if (beats.size() == 0 && reaches_max_blocks(config, vectors)) add_run_at_limit(beats, vectors);
  }

  void add_random_run(Beats& beats) override {
    const Bases bases = composer_.aim();
    const bool adds_in_steps = detail::accumulator_of(config).adds_in_steps();
    std::uint32_t start = 0;
    const auto compose = [&] {
      if (!adds_in_steps) return composer_.compose();
      Run composed = random.one_in(8) ? composer_.compose() : steps_.compose();
      start = steps_.start_for(composed);
      return composed;
    };
    TileRun run = is_dot_ ? everywhere({composer_.pairs.dense_pair(0)}) : interleaved_runs(compose);
    if (random.one_in(8)) {
      for (int count = random.between(1, 3); count > 0; --count) spoil(run[random.below(run.size())]);
    }
    add(beats, run, bases, start);
  }

 private:
  Pair uniform_pair(std::uint8_t a_code, std::uint8_t b_code, int a_field, int b_field) const {
    return {{a_.filled(a_code), a_field}, {b_.filled(b_code), b_field}};
  }

  // Under the greatest scales.
  Pair top_pair(std::uint8_t a_code, std::uint8_t b_code) const {
    return {{a_.filled(a_code), a_.top_field(), a_.top_fraction()},
            {b_.filled(b_code), b_.top_field(), b_.top_fraction()}};
  }

  // Zeros, the smallest and the largest elements, at both ends of the scale range.
  void add_corners(Beats& beats) {
    for (const std::uint8_t a :
         {a_.negated(std::uint8_t{0}), std::uint8_t{1}, a_.largest(), a_.most_negative()}) {
      for (const std::uint8_t b : {std::uint8_t{0}, b_.negated(std::uint8_t{1}), b_.most_negative()}) {
        const Pair bottom = uniform_pair(a, b, 0, 0);
        const Pair top = top_pair(a, b);
        add(beats, everywhere({bottom}), {0, 0});
        if (is_dot_) continue;
        add(beats, everywhere({top}), {255, 255});
        add(beats, everywhere({top, bottom, top_pair(a_.negated(a), b)}), {110, 110});
      }
    }
  }

  // Each special against zero, a number and each other special; then after an overflow, after its
  // opposite, and under a scale of zero.
  void add_specials(Beats& beats) {
    const auto with_numbers = [](const Operand& operand) {
      Codes codes = operand.special_codes();
      codes.resize(std::min<std::size_t>(codes.size(), 3));
      codes.insert(codes.end(), {0, operand.largest()});
      return codes;
    };
    const Pair overflow = top_pair(a_.largest(), b_.largest());
    for (const std::uint8_t a : with_numbers(a_)) {
      for (const std::uint8_t b : with_numbers(b_)) {
        const Pair pair = uniform_pair(a, b, 0, 0);
        add(beats, everywhere({pair}), {});
        add(beats, everywhere({overflow, pair}), {a_.top_base(), b_.top_base()});
        add(beats, everywhere({pair, uniform_pair(a_.negated(a), b, 0, 0)}), {});
        if (!a_.zero_field() && !b_.zero_field()) continue;
        for (const Pair& scaled_by_zero : {uniform_pair(a, b, a_.zero_field().value_or(0), 0),
                                           uniform_pair(a, b, 0, b_.zero_field().value_or(0))}) {
          add(beats, everywhere({scaled_by_zero}), {});
          add(beats, everywhere({overflow, scaled_by_zero}), {a_.top_base(), b_.top_base()});
        }
      }
    }
    add(beats, everywhere({uniform_pair(0, 0, a_.nan_field().value_or(0), 0), overflow}), {});
    add(beats, everywhere({overflow, uniform_pair(0, 0, 0, b_.nan_field().value_or(0))}), {});
  }

  // Each scale that has a fraction, with the zero and every NaN, under an ordinary block.
  void add_scales(Beats& beats) {
    for (const auto& [operand, side] : {std::pair{&a_, &Pair::a}, std::pair{&b_, &Pair::b}}) {
      if (operand->scale.is_power_of_two()) continue;
      const int last = operand->nan_field().value_or(operand->top_field());
      for (int field = operand->zero_field().value_or(0); field <= last; ++field) {
        for (int fraction = 0; fraction <= operand->top_fraction(); ++fraction) {
          if (operand->held_fraction(field, fraction) != fraction) continue;
          Pair pair = composer_.pairs.dense_pair(random.between(0, composer_.pairs.top_field_sum()));
          (pair.*side).field = field;
          (pair.*side).fraction = fraction;
          add(beats, everywhere({pair}), {std::max(0, 120 - pair.a.field), std::max(0, 120 - pair.b.field)});
        }
      }
    }
    if (!a_.zero_field() && !b_.zero_field()) return;
    add(beats, everywhere({uniform_pair(1, 1, a_.zero_field().value_or(0), b_.nan_field().value_or(0))}), {});
    add(beats, everywhere({uniform_pair(1, 1, a_.nan_field().value_or(0), b_.zero_field().value_or(0))}), {});
  }

  // A special alone in each lane, against each single bit of the other operand.
  void add_lane_specials(Beats& beats) {
    for (int lane = 0; lane < config.block_size; ++lane) {
      const auto add_lane = [&](std::uint8_t a, std::uint8_t b) {
        Pair pair = uniform_pair(0, 0, 0, 0);
        pair.a.codes[lane] = a;
        pair.b.codes[lane] = b;
        add(beats, everywhere({pair}), {});
      };
      for (const std::uint8_t code : a_.special_codes()) add_lane(code, b_.largest());
      for (const std::uint8_t code : b_.special_codes()) add_lane(a_.largest(), code);
      for (int bit = 0; a_.format.specials == Specials::ieee && bit < b_.format.bits; ++bit) {
        add_lane(a_.largest() + 1, 1U << bit);
      }
      for (int bit = 0; b_.format.specials == Specials::ieee && bit < a_.format.bits; ++bit) {
        add_lane(1U << bit, b_.largest() + 1);
      }
    }
  }

  void add_ties(Beats& beats, std::uint64_t vectors) {
    // A product wider than FP32's significand has many more places for a sticky bit.
    const std::uint64_t wanted =
        detail::term_bits(config) > std::numeric_limits<float>::digits ? vectors : vectors / 4;
    for (; ties_ < wanted && beats.size() < batch_beats; ties_ += config.interleave) {
      const Bases bases = directed_.aim();
      add(beats, interleaved_runs([this] { return directed_.tie_in_last_block(); }), bases);
    }
  }

  // An exact sum has up to 600 bits, each with its own logic.
  void add_position_visits(Beats& beats, std::uint64_t vectors) {
    const std::uint64_t positions = directed_.reach() + 1 - directed_.lowest_position();
    for (; visits_ < std::min(vectors / 6, 16 * positions + 1500) && beats.size() < batch_beats; ++visits_) {
      const int position = directed_.lowest_position() + static_cast<int>(visits_ % positions);
      for (const auto& [run, bases] : directed_.visit(position)) add(beats, spread_over_tile(run), bases);
    }
  }

  // Only a run at the limit shows the count of blocks, and so what a reset, a run or a stall left in it.
  void add_run_at_limit(Beats& beats, std::uint64_t vectors) {
    const int limit = config.max_blocks;
    if (runs_at_limit_ >= std::min<std::uint64_t>(24, vectors / limit / 2)) return;
    ++runs_at_limit_;
    const auto add_long_run = [&](int length) {
      const auto [run, bases] = directed_.long_run(length);
      add(beats, everywhere(run), bases);
    };
    if (random.percent(70))
      add_long_run(
          random.pick({random.any_magnitude(limit), random.between(1, limit), std::max(limit - 1, 1)}));
    add_long_run(random.one_in(3) ? limit + 1 : limit);
  }

  // The greatest sums of both signs at --max-blocks, one block more, and enough to wrap a counter.
  void add_long_runs(Beats& beats) {
    const Pair up = top_pair(a_.most_negative(), b_.most_negative());
    const Pair down = top_pair(a_.most_negative(), b_.largest());
    const std::size_t longest = config.max_blocks;
    add(beats, everywhere(Run(longest, up)), {60, 60});
    add(beats, everywhere(Run(longest + 1, down)), {60, 60});
    if (!detail::accumulator_of(config).is_exact) return;
    add(beats, everywhere(Run(longest, down)), {60, 60});
    add(beats, everywhere(Run(2 * std::bit_ceil(longest) + 1, up)), {60, 60});
    // Each of the bits that only a long run reaches leads a sum: alone among zeros, and alone among ones.
    for (int doublings = 0; 1 << doublings <= config.max_blocks; ++doublings) {
      for (const bool is_negative : {false, true}) {
        for (const bool is_lowered : {false, true}) {
          const auto [run, bases] = directed_.tall_term(doublings, is_negative, is_lowered);
          add(beats, everywhere(run), bases);
        }
      }
    }
  }

  TileRun everywhere(const Run& run) const {
    TileRun tiled;
    for (const Pair& pair : run) {
      tiled.insert(tiled.end(), config.interleave,
                   {std::vector<Block>(config.rows, pair.a), std::vector<Block>(config.cols, pair.b)});
    }
    return tiled;
  }

  TileRun interleaved_runs(const std::function<Run()>& compose) {
    std::vector<Run> runs(config.interleave);
    std::size_t longest = 0;
    for (Run& run : runs) {
      run = compose();
      longest = std::max(longest, run.size());
    }
    TileRun tiled(longest * runs.size());
    for (std::size_t turn = 0; turn < runs.size(); ++turn) {
      while (runs[turn].size() < longest) runs[turn].push_back(composer_.zero_pair());
      const TileRun spread = spread_over_tile(runs[turn]);
      for (std::size_t i = 0; i < longest; ++i) tiled[i * runs.size() + turn] = spread[i];
    }
    if (runs.size() > 1 && random.one_in(3)) tiled.resize(random.between(1, static_cast<int>(tiled.size())));
    return tiled;
  }

  // Most rows and columns are the run negated or rescaled, so that their cells tie and cancel too.
  TileRun spread_over_tile(const Run& run) {
    TileRun tiled(run.size());
    const auto add_variant = [&](const Operand& operand, Block Pair::*side,
                                 std::vector<Block> TileBeat::*edge) {
      const bool is_alone = config.rows * config.cols == 1;
      const bool is_unrelated = !is_alone && random.one_in(6);
      const bool is_negated = !is_alone && random.one_in(2);
      const bool is_rescaled = !is_alone && !operand.scale.is_power_of_two() && random.one_in(4);
      const int shift = is_alone ? 0 : random.pick({0, 0, 0, 1, -1});
      for (std::size_t i = 0; i < run.size(); ++i) {
        Block block = run[i].*side;
        if (is_unrelated) block.codes = operand.random_codes(random);
        if (is_negated) block.codes = operand.negated(block.codes);
        block.field = std::clamp(block.field + shift, 0, operand.top_field());
        if (is_rescaled) block.fraction = operand.random_fraction(block.field, random);
        (tiled[i].*edge).push_back(block);
      }
    };
    for (int row = 0; row < config.rows; ++row) add_variant(a_, &Pair::a, &TileBeat::rows);
    for (int column = 0; column < config.cols; ++column) add_variant(b_, &Pair::b, &TileBeat::columns);
    return tiled;
  }

  // Puts a special element or scale into one block, or a scale that an adapter must clamp or ignore.
  void spoil(TileBeat& beat) {
    const bool is_row = random.one_in(2);
    const Operand& operand = is_row ? a_ : b_;
    std::vector<Block>& edge = is_row ? beat.rows : beat.columns;
    Block& block = edge[random.below(edge.size())];
    const Codes specials = operand.special_codes();
    if (!specials.empty() && random.percent(60)) {
      // The first two are the infinities, where a format has them.
      block.codes[random.below(block.codes.size())] =
          random.one_in(2) ? specials[random.below(2)] : random.pick(specials);
    } else if (config.scale_adapter == ScaleAdapter::narrow && random.percent(80)) {
      block.field =
          random.one_in(2) ? -random.any_magnitude(255) : operand.top_field() + random.any_magnitude(255);
      if (random.one_in(2)) nearly_zero(block, operand);
    } else if (operand.zero_field() && random.percent(60)) {
      block.field = operand.zero_field().value_or(0);
    } else {
      block.field = operand.nan_field().value_or(block.field);
      block.fraction = operand.random_fraction(block.field, random);
    }
  }

  void nearly_zero(Block& block, const Operand& operand) {
    for (std::uint8_t& code : block.codes) code = random.one_in(2) ? 0 : operand.negated(std::uint8_t{0});
    if (random.percent(75))
      block.codes[random.below(block.codes.size())] = 1U << random.below(operand.format.bits);
  }

  void add(Beats& beats, const TileRun& run, const Bases& bases, std::uint32_t start = 0) {
    const Field in_c = layout.field("in_c");
    for (const TileBeat& tile : run) {
      Word* beat = beats.add();
      put_edge(beat, "a", a_, tile.rows, bases.a);
      put_edge(beat, "b", b_, tile.columns, bases.b);
      layout.in_last.set(beat, &tile == &run.back());
      if (in_c.exists()) in_c.set(beat, &tile == &run.front() ? start : random.next());
    }
  }

  void put_edge(Word* beat, const std::string& prefix, const Operand& operand,
                const std::vector<Block>& blocks, int base) {
    const Field elems = layout.field(prefix + "_elems");
    const Field scale = layout.field(prefix + "_scale");
    for (int i = 0; i < static_cast<int>(blocks.size()); ++i) {
      elems.set_items(beat, i * config.block_size, config.block_size, blocks[i].codes.data());
      const bool sets_unused_bit =
          operand.scale.bits() == 8 && operand.scale.nan_field() < 0x80 && random.one_in(2);
      scale.set(beat, operand.port_scale(blocks[i], base) | (sets_unused_bit ? 0x80 : 0), i);
    }
    layout.field(prefix + "_base").set(beat, base);
  }

  bool is_dot_;
  RunComposer composer_;
  DirectedComposer directed_;
  StepComposer steps_;
  const Operand& a_;
  const Operand& b_;
  std::uint64_t ties_ = 0, visits_ = 0, runs_at_limit_ = 0;  // so far
};

}  // namespace

std::unique_ptr<Scenarios> product_scenarios(Unit unit, const Config& config, std::uint64_t seed) {
  return std::make_unique<ProductScenarios>(unit, config, seed);
}

}  // namespace mxhw::tb
