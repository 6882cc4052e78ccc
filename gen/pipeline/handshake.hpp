// A unit's valid/ready handshake, as ordinary logic in its top module.
#pragma once

#include "gen/pipeline/schedule.hpp"

namespace mxhw::gen {

// What the pipeline tells the handshake.
struct Pace {
  Expr emits;  // what enters now will come out as a result; empty if every beat does
  Expr busy;   // no beat can be accepted
  Expr steps;  // the accumulators take a step; empty if there are none
};

// Adds `advance`, which enables every pipeline register unless the unit has credits, and `step` if there are
// accumulators.
void open_handshake(Netlist& top, const Circuit& circuit);
// The net that the pipeline drives in the place of an output port.
int result_net(Netlist& top, const Circuit& circuit, const std::string& port);
// Drives `step` or the gated clocks, and the handshake's outputs, and adds any buffer to the modules.
void close_handshake(Netlist& top, const Circuit& circuit, const Schedule& schedule, const Pace& pace,
                     Hierarchy& modules);

}  // namespace mxhw::gen
