// What an engine spends on each thing that it does, so that any work can be priced from its counts.
#pragma once

#include <array>
#include <mxhw/program.hpp>

#include "synth/flow/flow.hpp"

namespace mxhw::synth {

struct EnergyRates {
  // For a clock, a byte on the bus, a token's beat in the tile, a result, and a float that is quantised.
  using Counts = std::array<double, 5>;

  Counts logic_pj{};
  std::array<double, 3> read_pj{}, write_pj{};  // for an access to each kind of memory
  double leakage_mw = 0;

  double gates_pj(const program::Activity& activity) const;
  double memories_pj(const program::Activity& activity) const;
};

// The rates, none of them negative, that best give these activities' energies.
EnergyRates::Counts fit_rates(const std::vector<std::pair<program::Activity, double>>& measured);

// Those that the liberty files give. Throws Error if they lack any energies.
EnergyRates rates_without_logic(const Flow& flow, const Point& point, const gates::Netlist& netlist);

// With the logic's, from five short jobs in the netlist, each of which mostly does one thing. `verilog` is
// the netlist's text, by which they are cached.
EnergyRates measure_rates(const Flow& flow, const Point& point, const gates::Netlist& netlist,
                          const std::string& verilog);

}  // namespace mxhw::synth
