#include "gen/units/kept_carries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/arith/shifter.hpp"
#include "gen/units/accumulator.hpp"

namespace mxhw::gen {
namespace {

int segment_bits(const Target& target) { return target.is_timed() ? 5 : 8; }

Expr segment(const Module& module, const Expr& word, int index) {
  const int bits = segment_bits(module.target());
  return word.slice(index * bits, std::min(bits, word.width() - index * bits));
}

// Each segment takes its waiting carry, and the carry that this causes in the segment below.
Expr absorb_in_turn(Module& module, const Expr& total, const Expr& carries) {
  std::vector<Expr> top_down{segment(module, total, 0)};
  Expr caused = 0;
  module.comment("Add in the carries that the accumulator had not yet passed on.");
  for (int index = 1; index <= carries.width(); ++index) {
    const Expr kept = segment(module, total, index);
    const Expr sum = module.wire(fmt::format("settled{}", index),
                                 concat({kept, caused}) + concat({carries[index - 1], 1}));
    top_down.insert(top_down.begin(), sum.slice(1, kept.width()));
    caused = sum.top(1);
  }
  return module.wire("settled", concat(top_down));
}

// The borrows that cross whole segments are found by looking ahead, so no segment waits for another.
Expr absorb_at_once(Module& module, const Expr& total, const Expr& borrows) {
  module.comment(
      "Take off the borrows that the accumulator had not yet passed on, and then those that they cause.");
  std::vector<Expr> top_down{segment(module, total, 0)};
  std::vector<std::vector<Expr>> causes;  // each holds if all of its bits do
  for (int index = 1; index <= borrows.width(); ++index) {
    const auto wire = [&](const char* name, const Expr& value) {
      return module.wire(fmt::format("{}{}", name, index), value);
    };
    const Expr kept = segment(module, total, index);
    const Expr borrow = borrows[index - 1];
    const Expr lowered = wire("lowered", ~wrapping_add(~kept, borrow));
    std::vector<Expr> ways;
    ways.reserve(causes.size());
    for (const std::vector<Expr>& cause : causes) ways.push_back(all(concat(cause)));
    top_down.insert(top_down.begin(),
                    wire("settled", ~wrapping_add(~lowered, wire("caused", or_tree(ways)))));
    const Expr passes = wire("passes", ~any(concat({kept.from(1), kept[0] ^ borrow})));
    for (std::vector<Expr>& cause : causes) cause.push_back(passes);
    causes.push_back({wire("causes", ~any(kept) & borrow)});
  }
  return module.wire("settled", concat(top_down));
}

}  // namespace

bool keeps_carries(const Target& target, int width) {
  return target.adder == AdderStyle::segmented && width > segment_bits(target);
}

Bundle add_in_segments(Module& module, const Expr& term, int width, const Expr& is_first) {
  const int bits = segment_bits(module.target());
  const int count = (width + bits - 1) / bits;
  const bool starts_at_one = module.target().is_timed();
  RunRegister sum(module, "acc", width, is_first, total_meaning);
  RunRegister carries(module, "acc_carries", count - 1, is_first,
                      "bit n: a carry out of the sum's segment n, not yet added");
  const Expr carries_in = concat({carries.so_far(), 0});
  std::vector<Expr> sums;
  std::vector<Expr> carries_out;
  module.comment(fmt::format(
      "The sum is added {} bits at a time, and each segment's carry waits for the next beat. The extra low "
      "bit "
      "of a segment only brings that carry in.{}",
      bits,
      starts_at_one
          ? " The upper segments start a run at 1, which the read-out takes off again. At 0, every negative "
            "term would flip all their bits until its carry came."
          : ""));
  for (int index = 0; index < count; ++index) {
    Expr old = segment(module, sum.so_far(), index);
    if (starts_at_one && index > 0) old = concat({old.from(1), old[0] | is_first});
    const Expr added = concat({segment(module, resize(term, width), index), carries_in[index]});
    const Expr total = module.wire(fmt::format("segment{}", index), concat({old, 1}) + added);
    sums.insert(sums.begin(), total.slice(1, old.width()));
    if (index + 1 < count) carries_out.insert(carries_out.begin(), total.top(1));
  }
  const Expr total = sum.close(concat(sums));
  const Expr waiting = carries.close(concat(carries_out));
  if (!starts_at_one) return {{"total", total}, {"carries", waiting}};
  return {{"total", total},
          {"borrows", described(~waiting, "bit n: the sum's segment n + 1 is 1 too great")}};
}

Expr settled_total(Module& module, const Bundle& state) {
  const Expr& total = state.at("total");
  if (state.contains("borrows")) return absorb_at_once(module, total, state.at("borrows"));
  return state.contains("carries") ? absorb_in_turn(module, total, state.at("carries")) : total;
}

}  // namespace mxhw::gen
