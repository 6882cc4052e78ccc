#include "gen/units/float_words.hpp"

#include "gen/units/status.hpp"

namespace mxhw::gen {

Kinds::Kinds(Module& module, const std::string& name, const Expr& word)
    : is_special(module.wire(name + "_is_special", all(word.top(9).low(8)))),
      is_nan(module.wire(name + "_is_nan", is_special & any(word.low(word.width() - 9)))),
      is_zero(module.wire(name + "_is_zero", ~any(word.low(word.width() - 1)))) {}

Expr add_words(Module& module, const std::string& a_name, const Expr& a, const std::string& b_name,
               const Expr& b) {
  const Kinds of_a(module, a_name, a);
  const Kinds of_b(module, b_name, b);
  const Float first = unpack_float(module, a_name, a);
  const Result sum = add_floats(module, first, unpack_float(module, b_name, b));
  const Expr is_nan = module.wire(
      "is_nan", of_a.is_nan | of_b.is_nan | (of_a.is_special & of_b.is_special & (a.top(1) ^ b.top(1))));
  const Expr is_infinite =
      module.wire("is_infinite", of_a.is_special | of_b.is_special | sum.magnitude.is_huge);
  module.comment(
      "An infinity outweighs every number, so it gives the sign by itself. Two negative zeros give one.");
  const Expr sign = module.wire("result_sign", sum.sign | (a.top(1) & b.top(1)));
  return float_word(sign, sum.magnitude.bits, is_nan, is_infinite);
}

}  // namespace mxhw::gen
