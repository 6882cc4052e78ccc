// Long additions, in the form that the target asks for.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// Whether add() makes an adder of this width faster than a plain one.
bool has_fast_adder(const Target& target, int width);

// The wrapping sum of two words of one width, within one clock.
Expr add(Module& module, const Expr& a, const Expr& b);

struct Incremented {
  Expr bits;
  Expr carry;
};

// Adds one bit to a rounded significand's fraction.
Incremented increment(Module& module, const Expr& word, const Expr& by);

}  // namespace mxhw::gen
