#include "gen/arith/adder.hpp"

#include <fmt/format.h>

namespace mxhw::gen {
namespace {

// Carry-select, because a mapper that seeks area turns a prefix adder back into ripples.
Expr select_sum(Module& module, const Expr& a, const Expr& b) {
  constexpr int pieces = 3;
  std::vector<Expr> top_down;
  Expr carry = 0;
  module.comment(
      "A carry-select adder in three pieces: plainN is x + y, ~inverseN is x + y + 1, and the carry from the "
      "piece below chooses.");
  for (int index = 0; index < pieces; ++index) {
    const int lsb = a.width() * index / pieces;
    const int width = a.width() * (index + 1) / pieces - lsb;
    const Expr x = resize(a.slice(lsb, width), width + 1);
    const Expr y = resize(b.slice(lsb, width), width + 1);
    const Expr plain = module.wire(fmt::format("plain{}", index), wrapping_add(x, y));
    // x + y + 1 is ~(~x + ~y), which shares no carry with x + y.
    const Expr inverse = module.wire(fmt::format("inverse{}", index), wrapping_add(~x, ~y));
    const Expr chosen = module.wire(fmt::format("piece{}", index), mux(carry, ~inverse, plain));
    top_down.insert(top_down.begin(), chosen.low(width));
    carry = chosen.top(1);
  }
  return concat(top_down);
}

Incremented increment_at_once(Module& module, const Expr& high, const Expr& low, const Expr& increment) {
  const Expr into_high = module.wire("into_high", all(low) & increment);
  const Expr into_field = module.wire("into_field", all(high) & into_high);
  const Expr new_low = module.wire("rounded_low", wrapping_add(low, increment));
  return {concat({module.wire("rounded_high", wrapping_add(high, into_high)), new_low}), into_field};
}

// A mapper that seeks area may ripple the whole increment, unless a register stands between the pieces.
Incremented increment_in_turn(Module& module, const Expr& high, const Expr& low, const Expr& increment) {
  const Expr new_low = module.wire("rounded_low", low + increment);
  const Expr new_high = module.wire("rounded_high", high + new_low.top(1));
  return {concat({new_high.low(high.width()), new_low.low(low.width())}), new_high.top(1)};
}

}  // namespace

bool has_fast_adder(const Target& target, int width) {
  return target.prefers_speed() && target.delays.carries_ripple && width >= 24;
}

Expr add(Module& module, const Expr& a, const Expr& b) {
  return has_fast_adder(module.target(), a.width()) ? select_sum(module, a, b) : wrapping_add(a, b);
}

Incremented increment(Module& module, const Expr& word, const Expr& by) {
  // Where the halves may ripple in turn, the later one should be the shorter.
  const int low_bits =
      module.target().adder == AdderStyle::quick ? (3 * word.width() + 4) / 5 : (word.width() + 1) / 2;
  const auto form = module.target().adder == AdderStyle::segmented ? increment_in_turn : increment_at_once;
  return form(module, word.from(low_bits), word.low(low_bits), by);
}

}  // namespace mxhw::gen
