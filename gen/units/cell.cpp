#include "gen/units/cell.hpp"

#include "gen/arith/shifter.hpp"
#include "gen/units/counts.hpp"
#include "gen/units/terms.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::gen {
namespace {

Status with_scales(const Status& block, const ScaleValue& a, const ScaleValue& b) {
  const auto is_zero = [](const ScaleValue& scale) { return ~scale.leading & ~any(scale.fraction); };
  const Expr is_infinite = block.positive_infinity | block.negative_infinity;
  return block | Status{.nan = is_infinite & (is_zero(a) | is_zero(b))} | a.status | b.status;
}

Expr add_exponents(Module& step, const std::string& which, const ScaleValue& a, const ScaleValue& b) {
  const Expr a_exponent = step.input("a_" + which + "exponent", a.exponent);
  return step.wire(which + "exponent", a_exponent + step.input("b_" + which + "exponent", b.exponent));
}

Bundle accumulate_block(Module& cell, const Config& config, const AccumulatorDesign& accumulator,
                        const Feed& a, const Feed& b, const Beat& beat) {
  const ScaleValue a_scale = ScaleValue::from(a.scale);
  const ScaleValue b_scale = ScaleValue::from(b.scale);
  BlockSum block = sum_products(cell, config, a.elements, b.elements, beat.has_two_blocks);
  if (!beat.sum_shift.is_zero()) {
    cell.comment("Each pair of formats is truncated as if its sum were as wide as the widest's.");
    block.sum =
        described(as_signed(shift_left(cell, "aligned", block.sum, beat.sum_shift, 0, 0, block.sum.width())),
                  meaning_of(block.sum));
  }
  const Expr weighed = times_significands(cell, "weigh", config, block.sum, a_scale, b_scale);
  Status status = with_scales(block.status, a_scale, b_scale);

  Module step = cell.instantiate("accumulate", accumulator.description(), Part::accumulator);
  Addend addend;
  addend.sum = step.input("sum", weighed);
  addend.scale = add_exponents(step, "", a_scale, b_scale);
  if (config.double_rate) {
    const ScaleValue a_second = ScaleValue::from(a.second_scale);
    const ScaleValue b_second = ScaleValue::from(b.second_scale);
    addend.second_sum =
        step.input("second_sum", times_significands(cell, "second_weigh", second_blocks(config),
                                                    block.second_sum, a_second, b_second));
    addend.second_scale = add_exponents(step, "second_", a_second, b_second);
    addend.has_two_blocks = step.input("has_two_blocks", beat.has_two_blocks);
    status = status | (a_second.status | b_second.status).only_if(beat.has_two_blocks);
  }
  addend.status = Status::from(inputs(step, "in_", status.bundle()));
  addend.is_first = step.input("first", beat.is_first);
  return outputs(step, accumulator.step(step, addend));
}

Bundle accumulate_terms(Module& cell, const Config& config, const AccumulatorDesign& accumulator,
                        const Feed& a, const Feed& b, const Beat& beat) {
  const Terms terms = make_terms(cell, config, a, b);
  const Status status = terms.status | Status::from(a.scale) | Status::from(b.scale);
  Module step = cell.instantiate("accumulate", accumulator.description(), Part::accumulator);
  Addend addend;
  addend.terms = inputs(step, "term_", terms.items);
  addend.scale = step.input("shared_exponent", terms.shared_exponent);
  addend.status = Status::from(inputs(step, "in_", status.bundle()));
  addend.is_first = step.input("first", beat.is_first);
  addend.start = step.input("start", beat.start);
  return outputs(step, accumulator.step(step, addend));
}

Bundle multiply_accumulate(Module& cell, const Config& config, const AccumulatorDesign& accumulator,
                           const Feed& a, const Feed& b, const Beat& beat) {
  const bool adds_in_steps = detail::accumulator_of(config).adds_in_steps();
  return (adds_in_steps ? accumulate_terms : accumulate_block)(cell, config, accumulator, a, b, beat);
}

Feed take_feed(Module& cell, const std::string& prefix, const Feed& feed, Instance::Item which) {
  return {input_items(cell, prefix, feed.elements, which),
          input_items(cell, prefix + "scale_", feed.scale, which),
          input_items(cell, prefix + "second_scale_", feed.second_scale, which)};
}

}  // namespace

Cells build_cells(Module& top, const Config& config, const AccumulatorDesign& accumulator, const Feed& a,
                  const Feed& b, const Beat& beat) {
  if (config.rows * config.cols == 1) {
    const Bundle state = multiply_accumulate(top, config, accumulator, a, b, beat);
    return {state, state};
  }
  Module cell = top.instantiate(
      "cell", "multiplies a row's block by a column's, and accumulates", Part::accumulator,
      named("CELLS", config.rows * config.cols, "in row-major order"), column_count(config.cols));
  const Feed row = take_feed(cell, "a_", a, Instance::Item::of_row);
  const Feed column = take_feed(cell, "b_", b, Instance::Item::of_column);
  const Beat own{cell.input("first", beat.is_first), cell.input("has_two_blocks", beat.has_two_blocks),
                 cell.input("sum_shift", beat.sum_shift)};
  const Bundle state = multiply_accumulate(cell, config, accumulator, row, column, own);
  return {outputs(cell, state), state};
}

}  // namespace mxhw::gen
