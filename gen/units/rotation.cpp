#include "gen/units/rotation.hpp"

#include <fmt/format.h>

#include "gen/arith/greatest.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/counts.hpp"
#include "model/spec/encoder.hpp"

namespace mxhw::gen {
namespace {

using detail::rotation_bits;

Expr to_fixed_point(Module& parent, const FloatBlock& block, int size, const Expr& top_field) {
  Module lane = parent.instantiate("align", "puts one value on the block's fixed point", Part::conversion,
                                   block_size(size));
  const Expr value = lane.input_item("value", block.values);
  const Expr field = value.slice(block.fraction_bits, 8);
  const Expr gap = lane.wire("gap", within(lane.input("top_field", top_field) - field, {0, 255}));
  lane.comment("A subnormal counts as zero, and the bits that fall off are dropped.");
  const Expr significand = lane.wire("significand", concat({1, value.low(block.fraction_bits)}) & any(field));
  const Expr magnitude = shift_right(lane, "aligned", significand, gap, rotation_bits).value;
  const Expr sign = value.top(1);
  return lane.output("fixed", described(wrapping_add(concat({0, magnitude}) ^ sign, sign),
                                        "the value, in two's complement"));
}

// Every level is wired alike: it pairs neighbours, and puts their sums in the lower half.
Expr butterflies(Module& parent, const Expr& words, int size, int level) {
  Module pair =
      parent.instantiate(fmt::format("level{}", level), "the sum and the difference of two neighbours",
                         Part::conversion, named("PAIRS", size / 2, "of values in a block"));
  const int width = words.width() / size;
  const Expr both =
      pair.input_item("both", described(words, "two values in two's complement, the first lowest"));
  const Expr first = as_signed(both.low(width));
  const Expr second = as_signed(both.top(width));
  const Expr sums = pair.output("sum", described(as_unsigned(first + second), "their sum"));
  const Expr differences =
      pair.output("difference", described(as_unsigned(first - second), "the first less the second"));
  return concat({differences, sums});
}

}  // namespace

Expr align_and_add(Module& parent, const FloatBlock& block, int size, const Expr& top_field) {
  Expr words = to_fixed_point(parent, block, size, top_field);
  for (int level = 1; 1 << level <= size; ++level) words = butterflies(parent, words, size, level);
  return words;
}

FloatBlock sums_to_floats(Module& parent, const Expr& words, int size, const Expr& top_field,
                          const Expr& has_factor) {
  const int magnitude_bits = words.width() / size - 1;
  const Expr is_special =
      parent.wire("is_special", described(all(top_field), "the block has a NaN or an infinity"));
  const Expr growth = named("GROWTH", magnitude_bits - rotation_bits, "the bits that the sums gain");
  const Expr top_bit = parent.wire(
      "top_bit_field", described(top_field + (has_factor.is_zero() ? growth : mux(has_factor, 0, growth)),
                                 "the exponent field of a sum's top bit"));
  Module lane =
      parent.instantiate("float", "makes a float of one sum, exactly", Part::conversion, block_size(size));
  const Expr sum = lane.input_item("sum", described(words, "in two's complement"));
  const Expr sign = sum.top(1);
  const Expr magnitude = lane.wire("magnitude", wrapping_add(sum.low(magnitude_bits) ^ sign, sign));
  const Normalised normal = normalise(lane, "normal", magnitude, magnitude_bits, 255);
  const Expr field = lane.wire("field", lane.input("top_bit_field", top_bit) - normal.shift);
  const Expr is_kept = lane.wire("is_kept", normal.value.top(1) & less(0, field));
  const Expr largest_finite_field = named("LAST_FIELD", 254, "the largest exponent field of a finite value");
  const Expr is_infinite = lane.wire(
      "is_infinite", lane.input("is_special", is_special) | (is_kept & less(largest_finite_field, field)));
  const Expr word = concat({sign & is_kept, (field.low(8) & is_kept) | is_infinite,
                            normal.value.low(magnitude_bits - 1) & is_kept});
  return {lane.output("value", described(word, "sign, exponent field and fraction; 0 below 2^-126")),
          magnitude_bits - 1};
}

FloatBlock rotate(Module& top, const FloatBlock& block, int size) {
  Module module =
      top.instantiate("rotate", "multiplies a block by Sylvester's Hadamard matrix", Part::conversion);
  module.explain(fmt::format(
      "Each value keeps {} bits, counted down from the top bit of the block's largest. The sums are exact.",
      rotation_bits));
  const Expr values = module.input("values", block.values);
  const Expr top_field = described(
      find_greatest(module, "exponent", values, block_size(size), ones(size), block.fraction_bits, 8).value,
      "the block's greatest exponent field");
  const Expr words = align_and_add(module, {values, block.fraction_bits}, size, top_field);
  const FloatBlock rotated = sums_to_floats(module, words, size, top_field);
  return {module.output("rotated", described(rotated.values, fmt::format("floats with {} bits of fraction",
                                                                         rotated.fraction_bits))),
          rotated.fraction_bits};
}

}  // namespace mxhw::gen
