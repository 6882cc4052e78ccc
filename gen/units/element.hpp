// The fields of one element.
#pragma once

#include "gen/units/format_choice.hpp"

namespace mxhw::gen {

// A finite element is significand * 2^(exponent - 1) of its format's units.
struct Element {
  Expr sign;
  Expr significand;
  Expr exponent;  // at least 1
  Expr is_nan;
  Expr is_infinite;
};

// What stands for an integer element's significand.
enum class Integers {
  magnitude,
  as_they_are,  // in two's complement, and then the sign is 0
};

// The code is in the low bits.
Element unpack_element(Module& module, const FormatChoice& choice, const Expr& code,
                       Integers integers = Integers::magnitude);

// The exponent field of the largest finite value. An integer counts as a float with one binade.
int greatest_exponent(const Format& format);

}  // namespace mxhw::gen
