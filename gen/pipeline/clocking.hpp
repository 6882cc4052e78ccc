// Which clock and which enable each group of a unit's registers has.
#pragma once

#include "gen/pipeline/circuit.hpp"
#include "gen/pipeline/schedule.hpp"

namespace mxhw::gen {

// The names of nets of the top module. A group on a gated clock needs no enable, nor one that runs on
// credits.
struct Clocking {
  std::string clock = "clk";
  std::string enable{};
  int bit = 0;  // of the enable
};

// Of the pipeline's registers that follow a slot outside the accumulators' loop.
Clocking clocking_after(const Circuit& circuit, const Schedule& schedule, int slot);
// Of the registers round the loop, from 1.
Clocking loop_clocking(const Circuit& circuit, int number);
// Of those that count beats at the input.
Clocking control_clocking(const Circuit& circuit);

// What a submodule may need from the top, in the order of its ports.
std::vector<Net> controls_of(const Circuit& circuit, const Schedule& schedule);

struct GateNets {
  Expr clock, enable, test_enable, gated_clock;
};

Instance clock_gate(Hierarchy& modules, const Circuit& circuit, const std::string& clock,
                    const GateNets& nets);

// What the handshake knows, for the gates.
struct Occupancy {
  Expr advance;
  Expr enters;   // a beat or a result starts down the pipeline
  Expr valid;    // bit n: stage n + 1 holds a result
  Expr steps{};  // as Circuit::steps
};

// Drives each gated clock that the top module has a net for.
void add_clock_gates(Netlist& top, const Circuit& circuit, const Schedule& schedule,
                     const Occupancy& occupancy, Hierarchy& modules);

}  // namespace mxhw::gen
