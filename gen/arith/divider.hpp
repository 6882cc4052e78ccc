// Division of significands, a bit at a time, so that registers can go between the bits.
#pragma once

#include "gen/arith/rounder.hpp"

namespace mxhw::gen {

// How many of a dividend's top bits decide a quotient of `bits` bits. The rest are only sticky.
int dividend_bits(int divisor_bits, int bits);

// The exact quotient, as `bits` bits and a sticky one. The divisor's top bit is set and weighs 1. The
// quotient's top bit is set if the dividend's is, and its exponent is the dividend's or one less.
Unrounded divide(Module& module, const Unrounded& dividend, const Expr& divisor, int bits);

}  // namespace mxhw::gen
