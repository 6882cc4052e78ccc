// A fixed-point sum over every scale that the fields can give, rounded once on the way out.
#include <algorithm>
#include <bit>

#include "gen/arith/adder.hpp"
#include "gen/arith/rounder.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"
#include "gen/units/kept_carries.hpp"

namespace mxhw::gen {
namespace {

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
    Expr term = shift_signed_left(module, "term", addend.sum, addend.scale, term_bits);
    if (addend.second_sum) term = with_second_block(module, term, addend);
    const int width = term_bits + growth;
    const auto form = keeps_carries(module.target(), width) ? add_in_segments : add_whole;
    Bundle state = form(module, as_signed(term), width, addend.is_first);
    state.merge(keep_status(module, addend));
    return state;
  }

  Expr prepare_bases(Module& module, const Expr& bases, const Bundle& state) const override {
    return module.target().is_timed() ? room_to_normalise(module, top_exponent(bases, state)) : bases;
  }

  Result read_out(Module& module, const Bundle& state, const Expr& bases) const override {
    module.explain("data = total * 2^(bases + a constant), rounded once to nearest even, with subnormals.");
    const Expr total = as_signed(settled_total(module, state));
    const Expr exponent =
        module.target().is_timed() ? top_exponent_of_room(bases) : top_exponent(bases, state);
    return {total.is_negative(), round_to_float(module, total, 0, exponent, Underflow::gradual)};
  }

 private:
  Expr top_exponent(const Expr& bases, const Bundle& state) const {
    return bases + (unit_exponent_at_code_zero(config_) + state.at("total").width() - 2);
  }

  Config config_;
};

}  // namespace

std::unique_ptr<AccumulatorDesign> exact_accumulator(const Config& config) {
  return std::make_unique<ExactAccumulator>(config);
}

}  // namespace mxhw::gen
