// The counts of a unit's loops, as the Verilog names them.
#pragma once

#include "gen/expr/expr.hpp"

namespace mxhw::gen {

inline Expr block_size(int size) { return named("BLOCK_SIZE", size, "elements in a block"); }
inline Expr row_count(int rows) { return named("ROWS", rows, "blocks of A in a beat"); }
inline Expr column_count(int cols) { return named("COLS", cols, "blocks of B in a beat"); }

}  // namespace mxhw::gen
