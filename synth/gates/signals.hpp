// Each net's load, slew and latest arrival, as static timing finds them under an ideal clock.
#pragma once

#include "synth/gates/netlist.hpp"

namespace mxhw::synth::gates {

struct Terminal {
  int gate = -1;
  int pin = 0;
};

struct Signal {
  Terminal driver{};  // no gate, for an input or a constant
  std::vector<Terminal> sinks{};
  int output_ports = 0;
  bool is_clock = false;  // gated or not
  ByEdge<float> load{};
  ByEdge<float> slew{};
  ByEdge<float> arrival{};

  std::size_t fanout() const { return sinks.size() + output_ports; }
};

struct Signals {
  // `input_driver` is a buffer that stands before every input, and with it each pin has its worst load.
  // Without one the inputs are ideal and the loads typical.
  Signals(const Netlist& netlist, const CellLibrary& library, const Cell* input_driver = nullptr);

  std::vector<Signal> nets;
  std::vector<int> order;  // the gates, each after those whose outputs it waits for
};

}  // namespace mxhw::synth::gates
