// Shifters, built a level at a time so that registers can go between the levels.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

// `below` fills the bits vacated, and `above` stands for every bit over x's top. The result has `width` bits.
Expr shift_left(Module& module, const std::string& name, const Expr& x, const Expr& amount, const Expr& below,
                const Expr& above, int width);

// x at the offset of whichever select is high, among `fill`. Selects come in rising order of offset.
struct Placement {
  Expr select;
  int offset = 0;
};
Expr place(const Expr& x, const std::vector<Placement>& placements, const Expr& fill, int width);

// shift_left for a signed x. Mapped for timing, the longest steps become one choice of a place.
Expr shift_signed_left(Module& module, const std::string& name, const Expr& x, const Expr& amount, int width);

struct Shifted {
  Expr value;
  Expr sticky;  // a one fell off the bottom
};

// x starts at the top of a window of `width` bits. `amount` may be any size.
Shifted shift_right(Module& module, const std::string& name, const Expr& x, const Expr& amount, int width,
                    const Expr& above = 0);

struct Normalised {
  Expr value;  // the top `keep` bits
  Expr sticky;
  Expr shift;
};

// Shifts out leading zeros, or a signed word's spare sign bits. It stops at `limit`, which is not negative.
Normalised normalise(Module& module, const std::string& name, const Expr& x, int keep, const Expr& limit);

// The OR of the words, as a balanced tree.
Expr or_tree(const std::vector<Expr>& words);

}  // namespace mxhw::gen
