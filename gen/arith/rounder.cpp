#include "gen/arith/rounder.hpp"

#include <algorithm>

#include "gen/arith/adder.hpp"
#include "gen/arith/shifter.hpp"

namespace mxhw::gen {
namespace {

constexpr int room_at_exponent_zero = 24;  // where the sum has all the padding that FP32 can need

Expr rounds_up(Rounding rounding, const Expr& last, const Expr& guard, const Expr& sticky) {
  if (rounding == Rounding::ties_away) return guard;
  return guard & (rounding == Rounding::ties_even ? sticky | last : sticky);
}

}  // namespace

Expr round_magnitude(Module& module, const Unrounded& value, int mantissa_bits, Rounding rounding) {
  const Range range = value.exponent.range();
  module.comment(
      "An exponent below 1 gives a subnormal: the significand moves right by the deficit, and what falls off "
      "is kept as a sticky bit.");
  const Expr is_tiny = module.wire("is_tiny", less(value.exponent, 1));
  const Expr deficit = within(1 - value.exponent, {0, std::max<std::int64_t>(1 - range.lo, 0)});
  const Expr amount = module.wire("deficit", mux(is_tiny, deficit, 0));
  const Shifted shifted = shift_right(module, "tiny", value.significand, amount, mantissa_bits + 2);

  const Expr is_normal = value.significand.top(1) & ~is_tiny;
  const Expr field = module.wire("field", mux(is_normal, within(value.exponent, {0, range.hi}), 0));
  const Expr up = rounds_up(rounding, shifted.value[1], shifted.value[0], shifted.sticky | value.sticky);
  module.comment("Round. A carry out of the mantissa raises the exponent field.");
  return module.wire("rounded",
                     concat({field, shifted.value.slice(1, mantissa_bits)}) + module.wire("round_up", up));
}

Expr room_to_normalise(Module& module, const Expr& top_exponent) {
  module.comment("With less than no room, as with none, the sum rounds to zero.");
  const Expr room = module.wire(
      "room", top_exponent + named("ROOM_OFFSET", room_at_exponent_zero,
                                   "gives the longest shift that leaves an exponent of 1 or more"));
  const Range range{std::max<std::int64_t>(room.range().lo, 0), std::max<std::int64_t>(room.range().hi, 0)};
  return described(within(mux(room.is_negative(), 0, room), range),
                   "how far the sum may move left before it is subnormal");
}

Expr top_exponent_of_room(const Expr& room) { return room - room_at_exponent_zero; }

FloatMagnitude round_to_float(Module& module, const Expr& value, const Expr& sticky, const Expr& top_exponent,
                              Underflow underflow, int mantissa_bits) {
  // With enough sign bits in front, a subnormal result needs only a shorter shift left, and none right.
  const int most_padding = underflow == Underflow::gradual ? mantissa_bits + 2 : 1;
  const int padding =
      static_cast<int>(std::clamp<std::int64_t>(1 - top_exponent.range().lo, 0, most_padding));
  module.comment("The sum may move left only until its exponent is FP32's least, which leaves a subnormal.");
  const Expr room = module.wire(
      "room", top_exponent + named("ROOM_OFFSET", padding - 1,
                                   "gives the longest shift that leaves an exponent of 1 or more"));
  const Expr limit = module.wire("limit", within(mux(room.is_negative(), 0, room), {0, room.range().hi}));
  const Normalised normal =
      normalise(module, "normal", resize(value, value.width() + padding), mantissa_bits + 3, limit);

  module.comment(
      "Round to nearest even and take the magnitude with one increment: as -(x + up) is ~x + ~up, a negative "
      "sum inverts both.");
  const Expr sign = module.wire("is_negative", value.is_negative());
  const Expr up = rounds_up(Rounding::ties_even, normal.value[1], normal.value[0], normal.sticky | sticky);
  const Expr step = module.wire("increment", up ^ sign);
  const Expr significand = module.wire("magnitude", normal.value.slice(1, mantissa_bits + 1) ^ sign);
  const Expr start = module.wire(
      "start_exponent",
      top_exponent + named("EXPONENT_OFFSET", padding, "gives the biased exponent before normalising"));
  const Expr exponent = module.wire(
      "result_exponent", within(start - normal.shift, {0, std::max<std::int64_t>(start.range().hi, 255)}));
  const Expr field = module.wire("unrounded_field", exponent & significand.top(1));

  const auto [fraction, into_field] = increment(module, significand.low(mantissa_bits), step);
  const Expr carried =
      module.target().adder == AdderStyle::quick
          ? mux(into_field, module.wire("raised_field", wrapping_add(field.low(8), 1)), field.low(8))
          : wrapping_add(field.low(8), into_field);
  const Expr rounded = concat({module.wire("rounded_field", carried), fraction});
  const Expr is_huge = module.wire("is_huge", any(field.from(8)) | all(field.low(8)));
  const Expr overflow = module.wire("overflow", is_huge | (all(field.slice(1, 7)) & into_field));
  if (underflow == Underflow::gradual) return {rounded, overflow, is_huge};
  const Expr is_normal = module.wire("is_normal", any(rounded.top(8)) & ~room.is_negative());
  return {module.wire("flushed", rounded & is_normal), overflow, is_huge};
}

}  // namespace mxhw::gen
