// The control of a unit that takes runs of beats. It all sits at the input: its decisions travel down the
// pipeline beside the data, so what the ports do never depends on where the registers are.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

struct RunShape {
  int groups = 1;      // the beats that one run's results take
  int interleave = 1;  // the runs that take turns
  int max_blocks = 0;  // 0 for no limit
  bool overlaps_drain = false;
  Expr has_two_blocks = 0;  // of the beat that is offered
  bool hides_sums = false;  // from the read-out, until they leave
};

struct Sequence {
  Expr is_first;  // beside a beat: its run starts from nothing
  Expr holds;     // enables a value that the read-out needs until the next beat

  // Beside a result, in the read-out:
  Expr group;
  Expr is_occupied;  // its run had a beat
  Expr is_final;
  Expr too_long;
  // Only where the drain overlaps the next run:
  Expr run = 0;
  Expr shows = 0;  // bit n: the accumulators show the sums of interleaved run n, for this clock alone
};

Sequence sequence_runs(Module& top, const RunShape& shape);

}  // namespace mxhw::gen
