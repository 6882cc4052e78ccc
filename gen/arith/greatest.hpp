// The greatest of many small numbers.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

struct Greatest {
  Expr value;
  Expr holders;  // the items that have it
};

// Of bits [lsb +: width] of each item that has its bit in `entrants`; 0 if none has.
Greatest find_greatest(Module& module, const std::string& name, const Expr& vector, const Expr& items,
                       const Expr& entrants, int lsb, int width);

}  // namespace mxhw::gen
