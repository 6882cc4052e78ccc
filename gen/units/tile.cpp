// array, and mac as its one-cell case: shared decoders, a cell for each pair of blocks, and shared read-outs.
#include <fmt/format.h>

#include <algorithm>

#include "gen/arith/bit_heap.hpp"
#include "gen/arith/booth.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"
#include "gen/units/counts.hpp"
#include "gen/units/dot.hpp"
#include "gen/units/scale.hpp"
#include "gen/units/sequencer.hpp"
#include "gen/units/units.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::gen {
namespace {

std::unique_ptr<AccumulatorDesign> accumulator_for(const Config& config) {
  if (config.acc == Accumulator::exact) return exact_accumulator(config);
  return config.acc == Accumulator::fp32 ? fp32_accumulator(config) : truncating_accumulator(config);
}

// The ports of one side of the tile.
class Operand {
 public:
  Operand(Module& top, const Config& config, Side side)
      : top_(top),
        spec_(side == Side::a ? detail::operand_a(config) : detail::operand_b(config)),
        prefix_(side == Side::a ? "a_" : "b_"),
        blocks_(side == Side::a ? row_count(config.rows) : column_count(config.cols)),
        base_(base_port(top, prefix_ + "base", spec_.scale)) {
    if (spec_.scale.has_base()) top.expect_held(prefix_ + "base");
    if (spec_.adapter == ScaleAdapter::narrow)
      base_ = limited_base(top, prefix_ + "limited_base", base_, spec_.scale);
  }

  // What the scales leave to be added.
  Expr base() const { return spec_.adapter == ScaleAdapter::widen ? Expr(0) : base_; }
  Expr elements() const { return top_.top_input(prefix_ + "elems"); }

  // Each block's ScaleValue, with the offset added to its exponent.
  Bundle scales(const Expr& offset) {
    Module module = top_.instantiate(prefix_ + "scaler", "splits one block's scale into its fields",
                                     Part::scale_path, blocks_);
    ScaleValue scale = adapt(module, module.input_item("stored", top_.top_input(prefix_ + "scale")));
    const int fields = spec_.adapter == ScaleAdapter::widen ? e8m0_nan : spec_.scale.exponent_fields();
    const Range finite{0, std::min<std::int64_t>(fields - 1, scale.exponent.range().hi)};
    scale.exponent =
        (fields == 1 ? Expr(0) : with_range(scale.exponent, finite)) + module.input("scale_offset", offset);
    return outputs(module, scale.bundle());
  }

 private:
  ScaleValue adapt(Module& module, const Expr& stored) const {
    if (spec_.adapter == ScaleAdapter::none) return read_scale(module, spec_.scale, stored);
    const Expr base = module.input("base", base_);
    const Scale adapted = spec_.adapter == ScaleAdapter::widen
                              ? unpack_scale(module, spec_.scale, stored, base)
                              : narrow(module, stored, base);
    return {adapted.value, adapted.status};
  }

  Scale narrow(Module& module, const Expr& code, const Expr& base) const {
    const Expr is_zero = is_zero_block(module);
    return pack_scale(module, spec_.scale, code, module.wire("is_nan", all(code)), is_zero, base);
  }

  Expr is_zero_block(Module& module) const {
    const Expr codes = module.input_item("codes", elements());
    const int magnitude_bits = spec_.format.bits - (spec_.format.is_integer() ? 0 : 1);
    std::vector<Expr> columns;
    columns.reserve(magnitude_bits);
    for (int bit = 0; bit < magnitude_bits; ++bit) {
      columns.push_back(
          module.column(fmt::format("code_bit{}", bit), codes, block_size(spec_.block_size), bit));
    }
    return module.wire("is_zero", ~any(concat(columns)));
  }

  Module top_;
  OperandSpec spec_;
  std::string prefix_;
  Expr blocks_;
  Expr base_;
};

// What a cell takes from a row or a column.
struct Feed {
  Bundle elements;
  Bundle scale;
};

// The block's sum times both scales' significands, which leaves only a power of two to apply.
BlockSum times_significands(Module& cell, const Config& config, BlockSum block, const ScaleValue& a,
                            const ScaleValue& b) {
  if (a.fraction.width() + b.fraction.width() == 0) return block;
  Module module = cell.instantiate("weigh", "multiplies a block's sum by the significands of its two scales",
                                   Part::scale_path);
  const Expr of_a = concat({module.input("a_leading", a.leading), module.input("a_fraction", a.fraction)});
  const Expr of_b = concat({module.input("b_leading", b.leading), module.input("b_fraction", b.fraction)});
  const Expr factor = multiply(module, "factor", of_a, of_b);
  const Expr sum = module.input("sum", block.sum);
  block.sum = module.output(
      "weighed", described(multiply_signed(module, "product", sum, factor, detail::term_bits(config)),
                           "the block's sum times the significands, in two's complement"));
  const Expr is_infinite = block.status.positive_infinity | block.status.negative_infinity;
  const auto is_zero = [](const ScaleValue& scale) { return ~scale.leading & ~any(scale.fraction); };
  block.status.nan = block.status.nan | (is_infinite & (is_zero(a) | is_zero(b)));
  return block;
}

Bundle multiply_accumulate(Module& cell, const Config& config, const AccumulatorDesign& accumulator,
                           const Feed& a, const Feed& b, const Expr& is_first) {
  const ScaleValue a_scale = ScaleValue::from(a.scale);
  const ScaleValue b_scale = ScaleValue::from(b.scale);
  const BlockSum block =
      times_significands(cell, config, sum_products(cell, config, a.elements, b.elements), a_scale, b_scale);
  Module step = cell.instantiate("accumulate", accumulator.description(), Part::accumulator);
  Addend addend;
  addend.sum = step.input("sum", block.sum);
  const Expr a_exponent = step.input("a_exponent", a_scale.exponent);
  addend.scale = step.wire("exponent", a_exponent + step.input("b_exponent", b_scale.exponent));
  addend.status =
      Status::from(inputs(step, "in_", (block.status | a_scale.status | b_scale.status).bundle()));
  addend.is_first = step.input("first", is_first);
  return outputs(step, accumulator.step(step, addend));
}

// Every cell's state, and one cell's as a sample of the ranges.
struct Cells {
  Bundle all;
  Bundle sample;
};

Cells build_cells(Module& top, const Config& config, const AccumulatorDesign& accumulator, const Feed& a,
                  const Feed& b, const Expr& is_first) {
  if (config.rows * config.cols == 1) {
    const Bundle state = multiply_accumulate(top, config, accumulator, a, b, is_first);
    return {state, state};
  }
  Module cell = top.instantiate(
      "cell", "multiplies a row's block by a column's, and accumulates", Part::accumulator,
      named("CELLS", config.rows * config.cols, "in row-major order"), column_count(config.cols));
  const Feed row{input_items(cell, "a_", a.elements, Instance::Item::of_row),
                 input_items(cell, "a_scale_", a.scale, Instance::Item::of_row)};
  const Feed column{input_items(cell, "b_", b.elements, Instance::Item::of_column),
                    input_items(cell, "b_scale_", b.scale, Instance::Item::of_column)};
  const Bundle state =
      multiply_accumulate(cell, config, accumulator, row, column, cell.input("first", is_first));
  return {outputs(cell, state), state};
}

// The state of the cells whose turn it is, or zeros for a run that had no beats.
Bundle select_group(Module& top, const Bundle& cells, const Sequence& sequence, int groups) {
  if (groups == 1 && sequence.is_occupied.is_ones()) return cells;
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

Sequence build_tile(Module& top, const Config& config) {
  const std::unique_ptr<AccumulatorDesign> accumulator = accumulator_for(config);
  const int groups = config.rows * config.cols / config.ports;
  Sequence sequence = sequence_runs(
      top, {groups, config.interleave, config.acc == Accumulator::exact ? config.max_blocks : 0});

  Operand a(top, config, Side::a);
  Operand b(top, config, Side::b);
  const Expr bases = top.wire("bases", described(a.base() + b.base(), "the sum of the two bases"));
  const Expr offset = top.wire(
      "scale_offset",
      described(accumulator->scale_offset(bases), "what the accumulator wants added to every exponent"));
  const Feed rows{decode_blocks(top, config, Side::a, a.elements(), config.rows), a.scales(offset)};
  const Feed columns{decode_blocks(top, config, Side::b, b.elements(), config.cols), b.scales(0)};
  const Cells cells = build_cells(top, config, *accumulator, rows, columns, sequence.is_first);
  const Expr held_bases = top.hand_off("run_bases", bases, sequence.holds);
  const Bundle chosen = select_group(top, cells.all, sequence, groups);

  Module port = top.instantiate("read_out", "turns an accumulator into FP32 and flags", Part::conversion,
                                named("PORTS", config.ports, "results in a beat"));
  Bundle state = input_items(port, "", chosen);
  for (auto& [name, value] : state) value = with_range(value, cells.sample.at(name).range());
  const Status too_long{.too_long = port.input("run_too_long", sequence.too_long)};
  const Result result = accumulator->read_out(port, state, port.input("bases", held_bases));
  const Fp32Magnitude& magnitude = result.magnitude;
  const Status status = (Status::from(state) | too_long).resolved(port);
  const Expr sign = (result.sign & ~status.positive_infinity) | status.negative_infinity;
  const Expr is_infinite =
      port.wire("is_infinite", status.positive_infinity | status.negative_infinity | magnitude.is_huge);
  const Expr data = port.output(
      "data", described(float_word(sign, magnitude.bits, status.nan, is_infinite), "the run's sum, in FP32"));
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
  build_tile(top, detail::tile_config(Unit::mac, config));
}

void build_array(Module& top, const Config& config) {
  top.explain(
      "A run is the beats up to one with in_last. Over a run, cell (r, c) adds up the scaled dot products of "
      "A's block r and B's block c.");
  top.explain(
      fmt::format("The sums then leave in row-major order, in {} beats. No input is accepted until the last "
                  "of them has started down the pipeline.",
                  detail::result_beats(Unit::array, config)));
  top.top_output("out_last", build_tile(top, config).is_final);
}

}  // namespace mxhw::gen
