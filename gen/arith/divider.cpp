#include "gen/arith/divider.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mxhw::gen {

int dividend_bits(int divisor_bits, int bits) { return divisor_bits == 1 ? bits : divisor_bits + bits; }

Unrounded divide(Module& module, const Unrounded& dividend, const Expr& divisor, int bits) {
  const int width = divisor.width();
  if (width == 1) return dividend;
  const int missing = std::max(dividend_bits(width, bits) - dividend.significand.width(), 0);
  const Expr digits = concat({dividend.significand, zeros(missing)});
  int unread = digits.width() - width;
  Expr remainder = digits.from(unread);
  std::vector<Expr> top_down;
  module.comment("Long division: the divisor is taken from the remainder wherever it fits.");
  for (int step = 0; step <= bits; ++step) {
    if (step > 0) remainder = concat({remainder, digits[--unread]});
    const Expr trial = module.wire(fmt::format("trial{}", step),
                                   with_range(remainder, full_range(remainder.width(), false)) - divisor);
    top_down.push_back(~trial.is_negative());
    remainder = module.wire(fmt::format("remainder{}", step),
                            mux(trial.is_negative(), remainder.low(width), trial.low(width)));
  }
  module.comment("A quotient below 1 moves up a place.");
  const Expr quotient = module.wire("quotient", concat(top_down));
  const Expr is_below_one = ~quotient.top(1);
  const Expr inexact =
      dividend.sticky | any(remainder) | any(digits.low(unread)) | (quotient.top(1) & quotient[0]);
  return {module.wire("quotient_significand", mux(quotient.top(1), quotient.from(1), quotient.low(bits))),
          module.wire("is_inexact", inexact),
          module.wire("quotient_exponent", dividend.exponent - is_below_one)};
}

}  // namespace mxhw::gen
