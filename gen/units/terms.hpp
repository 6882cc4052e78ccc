// The exact terms that one beat gives to a GPU's sum: each product, or the sum of each group of them.
#pragma once

#include "gen/units/edge.hpp"

namespace mxhw::gen {

// What is the same for every term of a configuration.
struct TermShape {
  explicit TermShape(const Config& config);

  int a_beat = 0;
  std::int64_t greatest_magnitude = 0;
  int fraction_bits = 0;  // of a magnitude, below its nominal exponent
  int bias = 0;           // turns its exponent and the shared one into FP32's field for its nominal exponent
};

struct Terms {
  // "sign", "magnitude", "exponent" and "takes_part", with an item for each term. One that takes no part has
  // no magnitude.
  Bundle items;
  Expr shared_exponent = 0;
  Status status;  // of the elements
};

Terms make_terms(Module& cell, const Config& config, const Feed& a, const Feed& b);

}  // namespace mxhw::gen
