// A tile's cells: each multiplies a row's block by a column's, and accumulates.
#pragma once

#include "gen/units/accumulator.hpp"
#include "gen/units/edge.hpp"

namespace mxhw::gen {

// What every cell is told of a beat.
struct Beat {
  Expr is_first;
  Expr has_two_blocks;
  Expr sum_shift;  // brings a narrow pair of formats' sum to the top of the word, for the truncating
                   // accumulator
  Expr start = 0;  // where a mac's sum starts from a given value
};

// Every cell's state, and one cell's as a sample of the ranges.
struct Cells {
  Bundle all;
  Bundle sample;
};

Cells build_cells(Module& top, const Config& config, const AccumulatorDesign& accumulator, const Feed& a,
                  const Feed& b, const Beat& beat);

}  // namespace mxhw::gen
