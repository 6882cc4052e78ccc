// Rounding to floating point, for every unit.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

struct Unrounded {
  Expr significand;  // its top bit is the hidden one, which is clear only in a zero or a subnormal
  Expr sticky;       // a one lies below the significand
  Expr exponent;     // biased; below 1 the value is shifted into the subnormals
};

// Returns the exponent field over the mantissa. It keeps every bit of the exponent, and a carry.
Expr round_magnitude(Module& module, const Unrounded& value, int mantissa_bits, Rounding rounding);

inline constexpr int fp32_mantissa_bits = 23;

enum class Underflow { gradual, flush };

struct FloatMagnitude {
  Expr bits;  // eight of exponent, and the mantissa
  Expr overflow = 0;
  // It overflows even before rounding, which is known sooner. Only then are the bits meaningless.
  Expr is_huge = 0;
};

// The magnitude of a signed integer, rounded to nearest even. `sticky` adds a positive sliver to it, and
// `top_exponent` is the biased exponent of the bit under its sign.
FloatMagnitude round_to_float(Module& module, const Expr& value, const Expr& sticky, const Expr& top_exponent,
                              Underflow underflow, int mantissa_bits = fp32_mantissa_bits);

// How far a sum with this top exponent may move left on its way to FP32, under gradual underflow. It can be
// worked out before the sum is known, and round_to_float needs no adder for the exponent that it stands for.
Expr room_to_normalise(Module& module, const Expr& top_exponent);
Expr top_exponent_of_room(const Expr& room);

}  // namespace mxhw::gen
