#include "gen/arith/float.hpp"

#include <algorithm>

#include "gen/arith/booth.hpp"
#include "gen/arith/shifter.hpp"

namespace mxhw::gen {
namespace {

// When a subtraction cancels more than one bit the operands are close, and nothing has been shifted out.
// Otherwise the result moves up one place at most. So two guard bits and a sticky bit are enough.
constexpr int guard_bits = 2;

constexpr int fp32_bias = 127;

}  // namespace

Float unpack_float(Module& module, const std::string& name, const Expr& word) {
  const Expr field = word.slice(word.width() - 9, 8);
  const Expr is_normal = module.wire(name + "_is_normal", any(field));
  const Expr exponent = with_range(concat({field.from(1), field[0] | ~is_normal}), {1, 255});
  return {word.top(1), module.wire(name + "_exponent", exponent),
          concat({is_normal, word.low(word.width() - 9)})};
}

Result add_floats(Module& module, const Float& sum, const Float& product) {
  const int width = std::max(sum.significand.width(), product.significand.width()) + guard_bits;
  const auto widened = [&](const Float& x) {
    return concat({x.significand, zeros(width - x.significand.width())});
  };
  module.comment(
      "The term with the greater exponent leads, and the other moves right to meet it. A negative gap is "
      "inverted, not negated, which is one short, so a trailing accumulator starts one place down.");
  const Expr gap = module.wire("gap", sum.exponent - product.exponent);
  const Expr product_leads = gap.is_negative();
  const Expr distance = module.wire("distance", gap.low(gap.width() - 1) ^ product_leads);
  const Expr leader =
      module.wire("leader", mux(product_leads, widened(product), widened(sum)).from(guard_bits));
  const Expr trailer = module.wire("trailer", mux(product_leads, widened(sum).from(1), widened(product)));
  const Expr leader_sign = module.wire("leader_sign", mux(product_leads, product.sign, sum.sign));
  const Range exponents{1, std::max(sum.exponent.range().hi, product.exponent.range().hi)};
  const Expr exponent =
      module.wire("leader_exponent", within(mux(product_leads, product.exponent, sum.exponent), exponents));
  const Shifted aligned = shift_right(module, "aligned", trailer, distance, width);

  module.comment(
      "Add or subtract the magnitudes. Where ones fell off a subtracted term, one more is taken away, so "
      "that the sticky bit always stands for a small positive remainder.");
  const Expr subtracts = module.wire("subtracts", sum.sign ^ product.sign);
  const Expr addend = module.wire(
      "addend", concat({resize(aligned.value, width + 2) ^ subtracts, subtracts & ~aligned.sticky}));
  const Expr carried = module.wire("carried", wrapping_add(concat({leader, zeros(guard_bits), 1}), addend));
  const Expr total = as_signed(carried.from(1));
  const FloatMagnitude magnitude = round_to_float(module, total, aligned.sticky, exponent + 1,
                                                  Underflow::gradual, sum.significand.width() - 1);
  const Expr sign = module.wire("sign", (leader_sign ^ total.is_negative()) & (any(total) | aligned.sticky));
  return {sign, magnitude};
}

Result multiply_floats(Module& module, const Float& a, const Float& b) {
  const int width = a.significand.width() + b.significand.width() + 1;
  const Expr product = multiply_signed(module, "product", concat({0, a.significand}), b.significand, width);
  const Expr exponents = module.wire("exponents", a.exponent + b.exponent);
  const Expr top_exponent = module.wire(
      "top_exponent",
      exponents - named("BIAS", fp32_bias - 1, "leaves the biased exponent of the product's top bit"));
  return {a.sign ^ b.sign, round_to_float(module, as_signed(concat({0, product.low(width - 1)})), 0,
                                          top_exponent, Underflow::gradual, a.significand.width() - 1)};
}

}  // namespace mxhw::gen
