// Whole FP32 and BF16 words, with their infinities and NaNs.
#pragma once

#include "gen/arith/float.hpp"

namespace mxhw::gen {

// What a word is, where it is not a number like any other.
struct Kinds {
  Kinds(Module& module, const std::string& name, const Expr& word);

  Expr is_special;  // a NaN or an infinity
  Expr is_nan;
  Expr is_zero;
};

// IEEE 754's sum of two words of one type, but with one NaN. The names prefix each word's wires.
Expr add_words(Module& module, const std::string& a_name, const Expr& a, const std::string& b_name,
               const Expr& b);

}  // namespace mxhw::gen
