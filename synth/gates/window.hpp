// The logic near one gate, as functions of a few nets before it.
#pragma once

#include "synth/gates/forms.hpp"
#include "synth/gates/signals.hpp"

namespace mxhw::synth::gates {

struct Window {
  struct Known {
    int net = 0;
    Truth truth = 0;
  };

  // `signals` may be older than the netlist's last changes. The window is empty if it meets a newer net.
  Window(const Netlist& netlist, const Signals& signals, int root);

  Truth of_root = 0;
  std::vector<Known> others;  // the nearest first. None of them depends on the root.
};

}  // namespace mxhw::synth::gates
