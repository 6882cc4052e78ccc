// What a design gets done in a clock, when runs follow each other and nothing else stalls it.
#pragma once

#include "synth/flow/point.hpp"

namespace mxhw::synth {

// Values of one operand in a run: the depth of a matrix product.
inline constexpr int usual_run_length = 4096;

struct Throughput {
  double busy = 1;        // the share of clocks on which it takes a beat
  double operations = 0;  // multiplications and additions; or the values or scales that it converts
  double bytes = 0;       // of operands, scales and results
};

// Both are in the point's mode.
int operations_in_a_beat(const Point& point);

// Means over a run and its drain. A run too long for an exact accumulator is cut to its --max-blocks.
Throughput throughput(const Point& point, int run_length);

// The values in such a run, after any cut.
int values_in_a_run(const Point& point, int run_length);

}  // namespace mxhw::synth
