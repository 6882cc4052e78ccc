// A unit's valid/ready handshake, as ordinary logic in its top module.
#pragma once

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// What the pipeline tells the handshake.
struct Pace {
  int stages = 1;
  Expr emits;  // what enters now will come out as a result
  Expr busy;   // no beat can be accepted
  Expr steps;  // the accumulators take a step; empty if there are none
};

// Adds the net `advance`, which enables every pipeline register, and `step` if there are accumulators.
void open_handshake(Netlist& top, bool has_accumulators);
// Drives `in_ready`, `out_valid` and `step`.
void close_handshake(Netlist& top, const Pace& pace);

}  // namespace mxhw::gen
