// What an expression reads, and how long each read takes to reach its result.
#pragma once

#include "gen/expr/expr.hpp"

namespace mxhw::gen {

// Delays are rough nanoseconds of a 130 nm library mapped for area. Only their ratios matter.
inline constexpr double full_adder_delay = 0.26;
// Of the buffers alone, which a few loads do not need, and of the buffers with the wires.
double fanout_delay(int loads);
double load_delay(int loads);

struct Read {
  int wire = 0;
  int lsb = 0;
  int width = 0;
  double delay = 0;
  int loads = 1;  // the gates that each bit drives
};

std::vector<Read> reads_of(const Expr& x);

}  // namespace mxhw::gen
