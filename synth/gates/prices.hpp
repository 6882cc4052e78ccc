// What a little more delay, slew or load costs at each place in a netlist, in parts of the netlist's
// cost. They are Lagrange multipliers: a path that stays late gets dearer from one round to the next.
#pragma once

#include "synth/gates/signals.hpp"

namespace mxhw::synth::gates {

// Of a net, or of what one pin takes from it.
struct Demand {
  ByEdge<float> of_delay{};
  ByEdge<float> of_slew{};
  float slack = 1e30F;

  void operator+=(const Demand& other);
};

struct NetPrices {
  Demand demand{};
  ByEdge<float> of_load{};
  float of_switching = 0;  // the part of the rising edge's that is for energy
  float resistance = 0;    // its arrival's slope with its load
};

// What a gate's prices remember, for each input. It follows the gate through every change.
struct PinMemory {
  ByEdge<ByEdge<float>> lag{};  // behind the latest of the gate's arcs, by the edges in and out
  ByEdge<float> end_lag{};      // behind the period, where a path ends here
};

struct Memory {
  std::vector<std::vector<PinMemory>> gates;
  std::vector<ByEdge<float>> output_bits;
};

struct Prices {
  // `sharpness` is how many factors of e a price falls for a lag of the whole period.
  Prices(const Netlist& netlist, const Signals& signals, const Cell& input_driver, float sharpness,
         Memory& memory);

  double cost() const;
  double of_load(int net, const ByEdge<float>& more) const {
    return nets[net].of_load[0] * more[0] + nets[net].of_load[1] * more[1];
  }
  // Prices hold only for small changes.
  bool allows(float more_delay, const Demand& demand) const;

  float period = 0;
  double area = 0;
  double switched_load = 0;
  std::vector<NetPrices> nets;
  std::vector<std::vector<Demand>> pins;                    // by gate and input
  std::vector<std::vector<ByEdge<ByEdge<float>>>> of_arcs;  // the same, and by the edges in and out
};

}  // namespace mxhw::synth::gates
