// array, and mac as its one-cell case: shared decoders, a cell for each pair of blocks, and shared read-outs.
#include <fmt/format.h>

#include "gen/arith/shifter.hpp"
#include "gen/units/cell.hpp"
#include "gen/units/sequencer.hpp"
#include "gen/units/units.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::gen {
namespace {

std::unique_ptr<AccumulatorDesign> accumulator_for(const Config& config) {
  switch (config.acc) {
    case Accumulator::exact:
      return exact_accumulator(config);
    case Accumulator::truncate:
      return truncating_accumulator(config);
    case Accumulator::blackwell:
      return stepping_accumulator(config);
    case Accumulator::fp32:
      break;
  }
  return fp32_accumulator(config);
}

// By how much the chosen pair of formats' sum is narrower than the widest, where the accumulator cares.
Expr sum_shift(const Config& config, const FormatChoice& a, const FormatChoice& b) {
  if (detail::accumulator_of(config).window == 0) return 0;
  Config pair = detail::chosen_formats(config, 0, 0);
  return a.pick([&](const Format& of_a) {
    return b.pick([&](const Format& of_b) {
      pair.format = of_a;
      pair.format_b = of_b;
      return named(b.name_for(a.name_for("SPARE_BITS", of_a), of_b),
                   dot_sum_bits(config) - dot_sum_bits(pair), "above that pair's sum");
    });
  });
}

// A value that the read-out needs through a drain, while the next run may already replace it.
Expr through_drain(Module& top, const std::string& name, const Expr& value, const Sequence& sequence) {
  if (sequence.shows.is_zero()) return value;
  return described(mux(sequence.shows[0], value, top.keep("drain_" + name, value, sequence.shows[0])),
                   meaning_of(value));
}

// The sums are copied as the accumulators show them, except for the first group, which leaves at once.
Bundle select_from_copies(Module& top, const Bundle& cells, const Sequence& sequence, int groups) {
  Module module =
      top.instantiate("drain", "keeps the finished sums, and picks those that leave next", Part::conversion);
  Bundle state = inputs(module, "all_", cells);
  const Expr shows = module.input("shows", sequence.shows);
  const Expr group = module.input("group", sequence.group);
  const Expr run = module.input("run", sequence.run);
  const Expr is_occupied = module.input("filled", sequence.is_occupied);
  std::vector<Expr> turns;
  turns.reserve(static_cast<std::size_t>(shows.width()) * groups);
  for (int beat = 0; beat < shows.width() * groups; ++beat) {
    turns.push_back(module.wire(fmt::format("turn{}", beat),
                                equal(run, beat / groups) & equal(group, beat % groups) & is_occupied));
  }
  for (auto& [name, words] : state) {
    const int width = words.width() / groups;
    std::vector<Expr> top_down{words.low(width)};
    for (int index = 0; index < shows.width(); ++index) {
      const Expr shown = described(words.from(index == 0 ? width : 0), "a copy of " + meaning_of(words));
      top_down.insert(top_down.begin(),
                      module.keep(fmt::format("{}_of_run{}", name, index), shown, shows[index]));
    }
    const Expr all = concat(top_down);
    std::vector<Expr> masked;
    masked.reserve(turns.size());
    for (const Expr& turn : turns)
      masked.push_back(all.slice(static_cast<int>(masked.size()) * width, width) & turn);
    words = described(or_tree(masked), meaning_of(words));
  }
  return outputs(module, state);
}

// The state of the cells whose turn it is, or zeros for a run that had no beats.
Bundle select_group(Module& top, const Bundle& cells, const Sequence& sequence, int groups) {
  if (groups == 1 && sequence.is_occupied.is_ones()) return cells;
  if (groups > 1 && !sequence.shows.is_zero()) return select_from_copies(top, cells, sequence, groups);
  Module module = top.instantiate("select", "picks the cells whose results leave next", Part::conversion);
  Bundle state = inputs(module, "all_", cells);
  const Expr group = module.input("group", sequence.group);
  const Expr is_occupied = module.input("filled", sequence.is_occupied);
  std::vector<Expr> turns;
  turns.reserve(groups);
  for (int index = 0; index < groups; ++index) {
    turns.push_back(module.wire(fmt::format("turn{}", index), equal(group, index) & is_occupied));
  }
  for (auto& [name, words] : state) {
    const int width = words.width() / groups;
    std::vector<Expr> masked;
    masked.reserve(groups);
    for (int index = 0; index < groups; ++index)
      masked.push_back(words.slice(index * width, width) & turns[index]);
    words = described(or_tree(masked), meaning_of(words));
  }
  return outputs(module, state);
}

Sequence build_tile(Module& top, const Config& config, const Expr& start = 0) {
  const std::unique_ptr<AccumulatorDesign> accumulator = accumulator_for(config);
  const int groups = config.rows * config.cols / config.ports;
  Edge a(top, config, Side::a);
  Edge b(top, config, Side::b);
  const Expr has_two_blocks = top.wire(
      "has_two_blocks", described(config.double_rate ? a.choice().is(mxfp4) & b.choice().is(mxfp4) : Expr(0),
                                  "the beat has two MXFP4 blocks of each operand"));
  Sequence sequence =
      sequence_runs(top, {groups, config.interleave, detail::accumulator_of(config).max_blocks,
                          detail::overlaps_drain(Unit::array, config), has_two_blocks,
                          config.clock_gating && (groups > 1 || !accumulator->holds_fp32())});

  const Expr a_base = a.take_base();
  const Expr b_base = b.take_base();
  const Expr shift = top.wire("sum_shift", described(sum_shift(config, a.choice(), b.choice()),
                                                     "the spare bits above the chosen formats' sum"));
  // The formats hold through a run, so their units can join the bases.
  const Expr units =
      top.wire("units", a.choice().unit_offset("A_UNIT") + b.choice().unit_offset("B_UNIT") - shift);
  const Expr bases =
      top.wire("bases", described(a_base + b_base + units,
                                  units.is_zero()
                                      ? "the sum of the two bases"
                                      : "the sum of the bases, and of the exponents of the formats' units"));
  const Expr offset = top.wire(
      "scale_offset",
      described(accumulator->scale_offset(bases), "what the accumulator wants added to every exponent"));
  const Feed rows = a.feed(offset);
  const Feed columns = b.feed(0);
  const Cells cells = build_cells(top, config, *accumulator, rows, columns,
                                  {sequence.is_first, has_two_blocks, shift, start});
  const Expr held_bases = through_drain(
      top, "bases",
      top.hand_off("run_bases", accumulator->prepare_bases(top, bases, cells.sample), sequence.holds),
      sequence);
  const Bundle chosen = select_group(top, cells.all, sequence, groups);

  Module port = top.instantiate("read_out", "turns an accumulator into FP32 and flags", Part::conversion,
                                named("PORTS", config.ports, "results in a beat"));
  Bundle state = input_items(port, "", chosen);
  for (auto& [name, value] : state) value = with_range(value, cells.sample.at(name).range());
  const Status too_long{
      .too_long = port.input("run_too_long", through_drain(top, "too_long", sequence.too_long, sequence))};
  const Result result = accumulator->read_out(port, state, port.input("bases", held_bases));
  const FloatMagnitude& magnitude = result.magnitude;
  const Status status = (Status::from(state) | too_long).resolved(port);
  const Expr sign = (result.sign & ~status.positive_infinity) | status.negative_infinity;
  const Expr is_infinite =
      port.wire("is_infinite", status.positive_infinity | status.negative_infinity | magnitude.is_huge);
  const std::uint32_t nan_payload =
      detail::accumulator_of(config).nan_bits ^ detail::AccumulatorSpec().nan_bits;
  const Expr word = float_word(sign, magnitude.bits, status.nan, is_infinite);
  const Expr data =
      port.output("data", described(nan_payload == 0 ? word : word | (bits(nan_payload, 32) & status.nan),
                                    "the run's sum, in FP32"));
  const Expr flags =
      port.output("flags", status.with_overflow(magnitude.overflow & ~status.nan, result.sign).flags());
  top.top_output("out_data", data);
  top.top_output("out_flags", flags);
  return sequence;
}

}  // namespace

void build_mac(Module& top, const Config& config) {
  top.explain(
      "A run is the beats up to one with in_last. out_data is the sum, over a run, of A's scale times B's "
      "scale times the dot product of their elements. The next run may start at once.");
  const bool takes_start = detail::accumulator_of(config).adds_in_steps();
  build_tile(
      top, detail::tile_config(Unit::mac, config),
      takes_start ? described(top.top_data("in_c"), "the value that a run starts from, in FP32") : Expr(0));
}

void build_array(Module& top, const Config& config) {
  top.explain(
      "A run is the beats up to one with in_last. Over a run, cell (r, c) adds up the scaled dot products of "
      "A's block r and B's block c.");
  top.explain(fmt::format(
      "The sums then leave in row-major order, in {} beats. {}", detail::result_beats(Unit::array, config),
      detail::overlaps_drain(Unit::array, config)
          ? "The next run is taken meanwhile."
          : "No input is accepted until the last of them has started down the pipeline."));
  top.top_output("out_last", build_tile(top, config).is_final);
}

}  // namespace mxhw::gen
