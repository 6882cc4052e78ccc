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
  return {{"once", digits.once}, {"twice", digits.twice}, {"minus", digits.minus}, {"nan", 0}};
}

Product multiply_integers(Module& lane, const Bundle& a, const Bundle& b) {
  const BoothDigits digits{b.at("once"), b.at("twice"), b.at("minus")};
  Product product;
  for (int digit = 0; digit < digits.once.width(); ++digit) {
    const BoothRow row = booth_row(lane, a.at("value"), digits, digit);
    product.terms.push_back({fmt::format("row{}", digit), row.word, 2 * digit});
    product.terms.push_back({fmt::format("carry{}", digit), row.carry, 2 * digit});
  }
  return product;
}

Expr shift_by_binades(Module& lane, const Expr& magnitude, const Expr& a, const Expr& b, int width) {
  lane.comment("The product moves up 0 or 1 places, and then 0, 2 or 4.");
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
  const Expr sign = lane.wire("sign", a.at("sign") ^ b.at("sign"));
  const Expr magnitude = multiply(lane, "sig", a.at("significand"), b.at("significand"));
  const Expr word =
      has_few_binades(config)
          ? shift_by_binades(lane, magnitude, a.at("exponent"), b.at("exponent"), width) ^ sign
          : shift_by_exponents(lane, magnitude, sign, a.at("exponent") + b.at("exponent"), width);
  const Expr is_infinite = lane.wire("is_infinite", a.at("infinite") | b.at("infinite"));
  return {{{"product", word}, {"negative", sign, 0, width}},
          (a.at("infinite") & b.at("zero")) | (b.at("infinite") & a.at("zero")),
          is_infinite & ~sign,
          is_infinite & sign};
}

}  // namespace

Bundle decode_element(Module& module, const Config& config, Side side, const Expr& code) {
  if (both_integer(config))
    return side == Side::a ? Bundle{{"value", code}, {"nan", 0}} : recode_integer(code);
  const Format format = side == Side::a ? config.format : config.operand_b().format;
  const Element element = unpack_element(module, format, code);
  const Expr& binade = element.exponent;
  const Expr exponent =
      has_few_binades(config) ? concat({equal(binade, 3), equal(binade, 2), ~any(binade.from(1))}) : binade;
  return {{"sign", element.sign},  {"significand", element.significand}, {"exponent", exponent},
          {"nan", element.is_nan}, {"infinite", element.is_infinite},    {"zero", ~any(element.significand)}};
}

Product multiply_elements(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  return both_integer(config) ? multiply_integers(lane, a, b) : multiply_floats(lane, config, a, b);
}

}  // namespace mxhw::gen
