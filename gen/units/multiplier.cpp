#include "gen/units/multiplier.hpp"

#include <fmt/format.h>

#include "gen/arith/bit_heap.hpp"
#include "gen/arith/booth.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/element.hpp"

namespace mxhw::gen {
namespace {

// The top bits of a shift choose among whole placements, which is cheaper than two more levels of a shifter.
constexpr int coarse_bits = 2;

bool both_integer(const Config& config) {
  return config.format.is_integer() && config.operand_b().format.is_integer();
}

// With so few binades, a few gates on one-hot exponents are cheaper than an adder.
bool has_few_binades(const Config& config) {
  return greatest_exponent(config.format) <= 3 && greatest_exponent(config.operand_b().format) <= 3;
}

// The bits of the greatest product's magnitude, in units.
int product_bits(Config config) {
  config.block_size = 1;
  return dot_sum_bits(config) - 1;
}

Bundle recode_integer(const Expr& code) {
  const BoothDigits digits = booth_digits(code);
  return {{"once", described(digits.once, "bit n: radix-4 Booth digit n is 1 or -1")},
          {"twice", described(digits.twice, "bit n: it is 2 or -2")},
          {"minus", described(digits.minus, "bit n: it is negative")},
          {"nan", 0}};
}

Product multiply_integers(Module& lane, const Bundle& a, const Bundle& b) {
  const BoothDigits digits{b.at("once"), b.at("twice"), b.at("minus")};
  Product product;
  for (int digit = 0; digit < digits.once.width(); ++digit) {
    const BoothRow row = booth_row(lane, a.at("value"), digits, digit);
    product.terms.push_back(
        {fmt::format("row{}", digit),
         described(row.word, fmt::format("A times B's digit {}, of weight {}; one short if negated", digit,
                                         1 << 2 * digit)),
         2 * digit});
    product.terms.push_back({fmt::format("carry{}", digit),
                             described(row.carry, "the one that completes that negation"), 2 * digit});
  }
  return product;
}

Expr shift_by_binades(Module& lane, const Expr& magnitude, const Expr& a, const Expr& b, int width) {
  lane.comment("The binades move the product up by 0 to 4 places: by 0 or 1, and then by 0, 2 or 4.");
  const Expr is_odd = lane.wire("is_odd", a[1] ^ b[1]);
  const Expr fine = shift_left(lane, "fine", magnitude, is_odd, 0, 0, magnitude.width() + 1);
  // Verilator 5.006 miscompiles this if it is written as one NOR.
  const Expr at0 = lane.wire("at0", (a[0] | b[0]) & ~(a[2] | b[2]));
  const Expr at4 = lane.wire("at4", a[2] & b[2]);
  const Expr at2 = lane.wire("at2", ~(at0 | at4));
  return lane.wire("shifted", place(fine, {{at0, 0}, {at2, 2}, {at4, 4}}, 0, width));
}

// The sign is applied while the word is short, and fills the bits that the shift opens on both sides.
Expr shift_by_exponents(Module& lane, const Expr& magnitude, const Expr& sign, const Expr& exponent_sum,
                        int width) {
  const int least = static_cast<int>(exponent_sum.range().lo);
  lane.comment(
      "The binades move the product up: by the low bits of their sum, and then to one of a few places. The "
      "sign fills the bits on both sides.");
  const Expr shift = lane.wire("shift", exponent_sum);
  const int fine_bits = std::max(shift.width() - coarse_bits, 0);
  const Expr flipped = lane.wire("flipped", magnitude ^ sign);
  const Expr fine = fine_bits == 0 ? flipped
                                   : shift_left(lane, "fine", flipped, shift.low(fine_bits), sign, sign,
                                                flipped.width() + (1 << fine_bits) - 1);
  std::vector<Placement> placements;
  for (int coarse = least >> fine_bits; coarse <= shift.range().hi >> fine_bits; ++coarse) {
    const Expr select =
        lane.wire(fmt::format("at{}", coarse << fine_bits), equal(shift.from(fine_bits), coarse));
    placements.push_back({select, (coarse << fine_bits) - least});
  }
  return place(fine, placements, sign, width);
}

Product multiply_floats(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  const int width = product_bits(config);
  lane.explain(
      "An element is significand * 2^(binade - 1) times its format's smallest value. The product is exact, "
      "in units of the two smallest values, and in one's complement: the adder tree completes the negation.");
  const Expr sign = lane.wire("sign", a.at("sign") ^ b.at("sign"));
  const Expr magnitude = multiply(lane, "unshifted", a.at("significand"), b.at("significand"));
  const Expr word =
      has_few_binades(config)
          ? shift_by_binades(lane, magnitude, a.at("binade_one_hot"), b.at("binade_one_hot"), width) ^ sign
          : shift_by_exponents(lane, magnitude, sign, a.at("binade") + b.at("binade"), width);
  const Expr is_infinite = lane.wire("is_infinite", a.at("infinite") | b.at("infinite"));
  return {{{"product", described(word, "the product's magnitude, inverted if negative")},
           {"negative", described(sign, "the product's sign"), 0, width}},
          (a.at("infinite") & b.at("zero")) | (b.at("infinite") & a.at("zero")),
          is_infinite & ~sign,
          is_infinite & sign};
}

}  // namespace

Bundle decode_element(Module& module, const Config& config, Side side, const Expr& code) {
  if (both_integer(config))
    return side == Side::a
               ? Bundle{{"value", described(code, "the element, in two's complement")}, {"nan", 0}}
               : recode_integer(code);
  const Format format = side == Side::a ? config.format : config.operand_b().format;
  const Element element = unpack_element(module, format, code);
  const Expr& binade = element.exponent;
  Bundle decoded{{"sign", described(element.sign, "the element's sign")},
                 {"significand", described(element.significand, "its significand, with the hidden bit")},
                 {"nan", described(element.is_nan, "it is NaN")},
                 {"infinite", described(element.is_infinite, "it is infinite")},
                 {"zero", described(~any(element.significand), "it is zero")}};
  if (has_few_binades(config)) {
    decoded["binade_one_hot"] = described(concat({equal(binade, 3), equal(binade, 2), ~any(binade.from(1))}),
                                          "bit n: its exponent field is n + 1; a subnormal's counts as 1");
  } else {
    decoded["binade"] = described(binade, "its exponent field, or 1 for a subnormal");
  }
  return decoded;
}

Product multiply_elements(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  return both_integer(config) ? multiply_integers(lane, a, b) : multiply_floats(lane, config, a, b);
}

}  // namespace mxhw::gen
