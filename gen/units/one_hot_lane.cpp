#include "gen/units/one_hot_lane.hpp"

#include <fmt/format.h>

#include <array>

#include "gen/arith/shifter.hpp"
#include "gen/units/sparse_lane.hpp"

namespace mxhw::gen {
namespace {

constexpr int element_places = 4;

}  // namespace

Bundle decode_one_hot(const Expr& code) {
  const Expr mantissa = code[0];
  const Expr low = code[1];
  const Expr high = code[2];
  const Expr is_triple = mantissa & (low | high);
  const Expr place = concat({high & low & ~mantissa, high & ~(low ^ mantissa),
                             (high & ~low & mantissa) | (~high & low & ~mantissa), ~high & mantissa});
  // The place is odd for the codes 2, 5 and 6.
  const Expr minus = code[3] ^ ((low & ~mantissa) | (high & ~low & mantissa));
  return {{"place", described(place, "bit n: in halves, the element's magnitude is 2^n or 3 * 2^n")},
          {"is_triple", described(is_triple, "it is the second")},
          {"minus", described(minus, "it is a negative multiple of (-2)^n")},
          {"minus_xor_triple", described(code[3] ^ low, "one of those two holds, but not both")},
          {"nan", 0}};
}

Product multiply_one_hot(Module& lane, const Bundle& a, const Bundle& b) {
  lane.explain(
      "In quarters, a product is (-2)^(the places' sum) times 1, 3 or 9, of either sign. In base -2 those "
      "are 1, 111 and 11001, or negated 11, 1101 and 1011.");
  lane.comment("The places' sum, one-hot. A zero product has none.");
  std::vector<Expr> sums;
  for (int sum = 0; sum < 2 * element_places - 1; ++sum) {
    std::vector<Expr> pairs;
    for (int of_a = std::max(sum - element_places + 1, 0); of_a <= std::min(sum, element_places - 1); ++of_a)
      pairs.push_back(a.at("place")[of_a] & b.at("place")[sum - of_a]);
    sums.push_back(lane.wire(fmt::format("at{}", sum), or_tree(pairs)));
  }

  const Expr minus = lane.wire("minus", a.at("minus") ^ b.at("minus"));
  const Expr both = lane.wire("is_ninefold", a.at("is_triple") & b.at("is_triple"));
  const Expr one = lane.wire("is_threefold", a.at("is_triple") ^ b.at("is_triple"));
  lane.comment("The digits of weights -2, 4, -8 and 16. That of weight 1 is always set.");
  const std::array digits{Expr(1),
                          lane.wire("has_minus2", a.at("minus_xor_triple") ^ b.at("minus_xor_triple")), one,
                          lane.wire("has_minus8", both | (minus & (a.at("is_triple") | b.at("is_triple")))),
                          lane.wire("has_16", both & ~minus)};

  // A triple's place is 2 at most, so some digits never meet the highest sums.
  constexpr std::array sums_met{7, 7, 6, 6, 5};
  Product product;
  for (int column = 0; column < product_digits; ++column) {
    std::vector<Expr> terms;
    for (int digit = 0; digit <= column && digit < std::ssize(digits); ++digit) {
      if (column - digit < sums_met[digit]) terms.push_back(sums[column - digit] & digits[digit]);
    }
    const Expr bit = or_tree(terms);
    product.terms.push_back(
        {fmt::format("digit{}", column),
         described(column % 2 == 0 ? bit : as_signed(bit),
                   fmt::format("the product's digit of weight {}", (column % 2 == 0 ? 1 : -1) << column)),
         column});
  }
  return product;
}

}  // namespace mxhw::gen
