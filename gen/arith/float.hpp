// Finite FP32 arithmetic, rounded to nearest even, with subnormals.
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
  Fp32Magnitude magnitude;
};

Float unpack_fp32(Module& module, const std::string& name, const Expr& word);

// `sum` is an FP32 value, and `product` may be wider. An exact zero is +0.
Result add_floats(Module& module, const Float& sum, const Float& product);

Result multiply_floats(Module& module, const Float& a, const Float& b);

}  // namespace mxhw::gen
