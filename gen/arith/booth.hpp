// Radix-4 Booth digits, from -2 to 2, which halve the rows of a product.
#pragma once

#include <string>

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// Bit i of each word is of digit i, which weighs 4^i.
struct BoothDigits {
  Expr once;
  Expr twice;
  Expr minus;
};

// Of a two's complement word.
BoothDigits booth_digits(const Expr& word);

// One digit times a two's complement value is word + carry.
struct BoothRow {
  Expr word;  // signed
  Expr carry;
};

BoothRow booth_row(Module& module, const Expr& value, const BoothDigits& digits, int digit);

// A two's complement word times an unsigned one, in `width` bits.
Expr multiply_signed(Module& module, const std::string& name, const Expr& word, const Expr& factor,
                     int width);

}  // namespace mxhw::gen
