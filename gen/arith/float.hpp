// Finite FP32 and BF16 arithmetic, rounded to nearest even, with subnormals.
#pragma once

#include "gen/arith/rounder.hpp"

namespace mxhw::gen {

struct Float {
  Expr sign;
  Expr exponent;  // biased, of the significand's top bit
  Expr significand;
};

struct Result {
  Expr sign;
  FloatMagnitude magnitude;
};

Float unpack_float(Module& module, const std::string& name, const Expr& word);

// Each result has the type of the first operand, and the second may be wider. An exact zero sum is +0.
Result add_floats(Module& module, const Float& sum, const Float& product);

Result multiply_floats(Module& module, const Float& a, const Float& b);

}  // namespace mxhw::gen
