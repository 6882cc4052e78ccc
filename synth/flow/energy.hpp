// What a design spends in a clock at work, from a simulation of its netlist.
#pragma once

#include "synth/flow/flow.hpp"
#include "tb/activity.hpp"

namespace mxhw::synth {

// Means over the clocks simulated.
struct Energy {
  double pj = 0;            // dynamic, with glitches
  double switching_pj = 0;  // the part that charges nets; the rest is inside the cells
  double inputs_pj = 0;     // no part of `pj`: what whoever drives the inputs spends on their nets
  double operations = 0;    // as Throughput counts them
  double leakage_mw = 0;
  double glitch_percent = 0;  // of the nets' changes
  int clocks = 0;
  std::string data = {};
  std::optional<Parts> parts = {};
};

// Throws Error if the library does not say what this netlist spends.
void require_energies(const Flow& flow, const gates::Netlist& netlist);

// `netlist` is the point's. The split into parts takes a second netlist, mapped module by module.
Energy measure_energy(const Flow& flow, const Point& point, const gates::Netlist& netlist,
                      const tb::Activity& activity, int run_length, bool splits);

}  // namespace mxhw::synth
