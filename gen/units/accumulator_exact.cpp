// A fixed-point sum over every scale that the fields can give, rounded once on the way out.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "gen/arith/adder.hpp"
#include "gen/arith/rounder.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"

namespace mxhw::gen {
namespace {

constexpr int segment_bits = 8;
constexpr const char* total_meaning = "the run's sum, in fixed point and two's complement";

Expr segment(const Expr& word, int index) {
  return word.slice(index * segment_bits, std::min(segment_bits, word.width() - index * segment_bits));
}

Bundle add_whole(Module& module, const Expr& term, int width, const Expr& is_first) {
  if (!has_fast_adder(module.target(), width)) {
    RunRegister sum(module, "acc", width, is_first, total_meaning);
    return {{"total", sum.close(wrapping_add(sum.so_far(), term))}};
  }
  const Expr sum = module.loop_register("acc", width, total_meaning);
  const Expr addend = as_unsigned(resize(term, width));
  const Expr added = add(module, sum, addend);
  module.comment(
      "A run's first beat replaces the sum. Choosing after the adder keeps `first` off the longest path.");
  const Expr next = module.wire("acc_d", mux(is_first, addend, added));
  return {{"total", module.close(sum, next)}};
}

Bundle add_in_segments(Module& module, const Expr& term, int width, const Expr& is_first) {
  const int count = (width + segment_bits - 1) / segment_bits;
  RunRegister sum(module, "acc", width, is_first, total_meaning);
  RunRegister carries(module, "acc_carries", count - 1, is_first,
                      "bit n: a carry out of the sum's byte n, not yet added");
  const Expr carries_in = concat({carries.so_far(), 0});
  std::vector<Expr> sums;
  std::vector<Expr> carries_out;
  module.comment(
      "The sum is added a byte at a time, and each byte's carry waits for the next beat. The extra low bit "
      "of a segment only brings that carry in.");
  for (int index = 0; index < count; ++index) {
    const Expr old = segment(sum.so_far(), index);
    const Expr added = concat({segment(resize(term, width), index), carries_in[index]});
    const Expr total = module.wire(fmt::format("segment{}", index), concat({old, 1}) + added);
    sums.insert(sums.begin(), total.slice(1, old.width()));
    if (index + 1 < count) carries_out.insert(carries_out.begin(), total.top(1));
  }
  return {{"total", sum.close(concat(sums))}, {"carries", carries.close(concat(carries_out))}};
}

// Each segment takes its waiting carry, and the carry that this causes in the segment below.
Expr absorb_carries(Module& module, const Expr& total, const Expr& carries) {
  std::vector<Expr> top_down{segment(total, 0)};
  Expr caused = 0;
  module.comment("Add in the carries that the accumulator had not yet passed on.");
  for (int index = 1; index <= carries.width(); ++index) {
    const Expr kept = segment(total, index);
    const Expr sum = module.wire(fmt::format("settled{}", index),
                                 concat({kept, caused}) + concat({carries[index - 1], 1}));
    top_down.insert(top_down.begin(), sum.slice(1, kept.width()));
    caused = sum.top(1);
  }
  return module.wire("settled", concat(top_down));
}

// Two blocks are both narrow, so only the low bits of the term need an adder.
Expr with_second_block(Module& module, const Expr& term, const Addend& addend) {
  const int width = addend.second_sum.width() + static_cast<int>(addend.second_scale.range().hi) + 1;
  module.comment("Add the second block's product, which is 0 unless the beat has two.");
  const Expr second = shift_left(module, "second", addend.second_sum, addend.second_scale, 0,
                                 addend.second_sum.is_negative(), width);
  const Expr low = module.wire("both_low", wrapping_add(term.low(width), second));
  return module.wire(
      "both",
      concat({mux(addend.has_two_blocks, repeat(low.top(1), term.width() - width), term.from(width)), low}));
}

class ExactAccumulator : public AccumulatorDesign {
 public:
  explicit ExactAccumulator(const Config& config) : config_(config) {}

  std::string description() const override { return "adds a block product to an exact fixed-point sum"; }

  Bundle step(Module& module, const Addend& addend) const override {
    const int term_bits = addend.sum.width() + static_cast<int>(addend.scale.range().hi);
    const int growth = static_cast<int>(std::bit_width(static_cast<unsigned>(config_.max_blocks - 1)));
    module.explain(
        "acc <= (first ? 0 : acc) + (sum << (a_exponent + b_exponent)). It is wide enough for the longest "
        "run at any scales, so it never rounds or overflows.");
    module.comment("Move the block's sum left by the scales' exponents, one bit of the shift at a time.");
    Expr term = shift_left(module, "term", addend.sum, addend.scale, 0, addend.sum.is_negative(), term_bits);
    if (addend.second_sum) term = with_second_block(module, term, addend);
    const int width = term_bits + growth;
    const auto form =
        module.target().adder == AdderStyle::segmented && width > segment_bits ? add_in_segments : add_whole;
    Bundle state = form(module, as_signed(term), width, addend.is_first);
    state.merge(keep_status(module, addend));
    return state;
  }

  Result read_out(Module& module, const Bundle& state, const Expr& bases) const override {
    module.explain("data = total * 2^(bases + a constant), rounded once to nearest even, with subnormals.");
    const Expr& kept = state.at("total");
    const Expr total =
        as_signed(state.contains("carries") ? absorb_carries(module, kept, state.at("carries")) : kept);
    const Expr top_exponent = bases + (unit_exponent_at_code_zero(config_) + total.width() - 2);
    const FloatMagnitude magnitude = round_to_float(module, total, 0, top_exponent, Underflow::gradual);
    return {total.is_negative(), magnitude};
  }

 private:
  Config config_;
};

}  // namespace

std::unique_ptr<AccumulatorDesign> exact_accumulator(const Config& config) {
  return std::make_unique<ExactAccumulator>(config);
}

}  // namespace mxhw::gen
