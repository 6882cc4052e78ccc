#include "gen/units/sparse_lane.hpp"

#include <array>

#include "gen/arith/shifter.hpp"

namespace mxhw::gen {
namespace {

// Bit n: the two bits add up to n.
Expr one_hot_sum(const Expr& a, const Expr& b, const Expr& counts) {
  return concat({a & b, (a ^ b) & counts, ~a & ~b & counts});
}

}  // namespace

Bundle decode_sparse(const Expr& code) {
  const Expr field = code.slice(1, 2);
  return {{"field", described(field, "the element's exponent field, which is the place of its leading one")},
          {"has_half", described(code[0] & any(field), "a second one follows the leading one")},
          {"is_nonzero", described(any(code.low(3)), "it is not zero")},
          {"sign", described(code[3], "its sign")},
          {"nan", 0}};
}

Product multiply_sparse(Module& lane, const Bundle& a, const Bundle& b) {
  lane.explain(
      "In halves, an element is 2^field times 1 or 1.5. So a product, in quarters, is (-2)^(the fields' sum) "
      "times "
      "1, 1.5 or 2.25, of either sign. In base -2 those are 1, 110.1 and 110.01, or negated 11, 11.1 and "
      "10.11.");
  const Expr& a_field = a.at("field");
  const Expr& b_field = b.at("field");
  lane.comment(
      "The fields' sum, one-hot, from those of their low and their high bits. A zero product has none.");
  const Expr low = lane.wire("low_sum", one_hot_sum(a_field[0], b_field[0], 1));
  const Expr is_nonzero = lane.wire("is_nonzero", a.at("is_nonzero") & b.at("is_nonzero"));
  const Expr high = lane.wire("high_sum", one_hot_sum(a_field[1], b_field[1], is_nonzero));
  const Expr lead = lane.wire("field_sum", place(low, {{high[0], 0}, {high[1], 2}, {high[2], 4}}, 0, 7));

  lane.comment(
      "The five digits, of weights 4, -2, 1, -1/2 and 1/4. An odd sum of fields brings a minus of its own.");
  const Expr minus = lane.wire("minus", a.at("sign") ^ b.at("sign") ^ low[1]);
  const Expr both = lane.wire("both_halves", a.at("has_half") & b.at("has_half"));
  const Expr either = lane.wire("either_half", a.at("has_half") | b.at("has_half"));
  const Expr digits = lane.wire("digits", concat({either & ~minus, either | minus, ~either | (minus & ~both),
                                                  either & (minus | ~both), both}));

  // An element with a half has a field of 1 or more, so some digits never meet the lowest sums.
  constexpr std::array least_sums{2, 1, 0, 0, 1};
  std::vector<Expr> terms;
  for (int digit = 0; digit < digits.width(); ++digit) {
    const int least = least_sums[digit];
    terms.push_back(
        resize(concat({lead.from(least) & digits[digit], zeros(digit + least - 2)}), product_digits));
  }
  return {
      {{"product", described(or_tree(terms), "the product in base -2: bit n weighs (-2)^n"), 0, 0, true}}};
}

}  // namespace mxhw::gen
