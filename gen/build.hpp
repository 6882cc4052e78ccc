// From the description of a pipelined unit to its netlists.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

struct Blueprint {
  std::string name;
  std::string purpose;
  std::vector<Port> ports;
  Part part;  // of the top module's own logic
  void (*describe)(Module&, const Config&);
  int loop_steps = 0;
  detail::BufferSpec buffer{};
};

// The configuration gives the depth, the reset, the gating and the mapping.
Circuit build_circuit(const Blueprint& blueprint, const Config& config);
Hierarchy build_pipeline(const Blueprint& blueprint, const Config& config);

}  // namespace mxhw::gen
