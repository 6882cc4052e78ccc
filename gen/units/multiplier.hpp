// One lane of a dot product. Work that depends on a single operand is apart, so that an array can share it.
#pragma once

#include "gen/pipeline/bundle.hpp"
#include "gen/units/format_choice.hpp"

namespace mxhw::gen {

enum class Side { a, b };

// A product is the sum of its terms, each a word at a column of the tree.
struct Term {
  std::string name;
  Expr word;  // if signed, its top bit weighs negatively
  int column = 0;
  // The sign of a one's complement product counts twice: as +1, and as minus the weight of this column.
  int negative_column = 0;
  bool is_in_base_minus_two = false;  // its odd bits weigh negatively
};

struct Product {
  std::vector<Term> terms;
  Expr nan = 0;  // of infinity times zero
  Expr positive_infinity = 0;
  Expr negative_infinity = 0;
};

Product ones_complement_product(const Expr& word, const Expr& sign);

// Includes "nan", which needs no lane.
Bundle decode_element(Module& module, const Config& config, Side side, const FormatChoice& choice,
                      const Expr& code);

// In the units of the chosen formats. Unless both operands are always integers it is two terms: a word in
// one's complement, and its sign.
Product multiply_elements(Module& lane, const Config& config, const Bundle& a, const Bundle& b);

// Of two floats, with no terms.
Product special_product(Module& lane, const Bundle& a, const Bundle& b, const Expr& sign);

// High unless --zero-gating finds that the product is zero, whose sign would only flip the tree's bits.
Expr sign_counts(const Config& config, const Bundle& a, const Bundle& b);

// A bit for each of some decoded floats.
Expr are_nonzero(const Bundle& elements);

// The bits of the greatest product's magnitude, in units.
int product_bits(Config config);

}  // namespace mxhw::gen
