// The fields of one element.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// A finite element is significand * 2^(exponent - 1) of its format's units.
struct Element {
  Expr sign;
  Expr significand;
  Expr exponent;  // at least 1
  Expr is_nan;
  Expr is_infinite;
};

Element unpack_element(Module& module, const Format& format, const Expr& code);

// The exponent field of the largest finite value. An integer counts as a float with one binade.
int greatest_exponent(const Format& format);

}  // namespace mxhw::gen
