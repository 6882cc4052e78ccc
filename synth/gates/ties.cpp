#include "synth/gates/ties.hpp"

#include <algorithm>

namespace mxhw::synth::gates {
namespace {

// The smallest cell with that output, and the output's pin.
std::pair<const Cell*, int> tie_for(const CellLibrary& library, bool level) {
  std::pair<const Cell*, int> best{nullptr, 0};
  for (const auto& [name, cell] : library.cells) {
    for (int pin = 0; is_tie(cell) && pin < cell.pin_count(); ++pin) {
      if (cell.pins[pin].function[0] == level && (best.first == nullptr || cell.area < best.first->area))
        best = {&cell, pin};
    }
  }
  return best;
}

}  // namespace

bool is_tie(const Cell& cell) {
  return cell.is_usable && cell.inputs == 0 && !cell.pins.empty() && !cell.storage;
}

void tie_constants(Netlist& netlist, const CellLibrary& library) {
  for (int constant = 0; constant < Netlist::constants; ++constant) {
    const auto [cell, output] = tie_for(library, constant == 1);
    const auto uses_it = [&](const auto& user) { return std::ranges::count(user.nets, constant) > 0; };
    if (cell == nullptr ||
        !(std::ranges::any_of(netlist.gates, uses_it) || std::ranges::any_of(netlist.ports, uses_it)))
      continue;
    Gate tie{cell, {}};
    for (int pin = 0; pin < cell->pin_count(); ++pin) tie.nets.push_back(netlist.add_net());
    for (Gate& gate : netlist.gates) std::ranges::replace(gate.nets, constant, tie.nets[output]);
    for (Bus& port : netlist.ports) std::ranges::replace(port.nets, constant, tie.nets[output]);
    netlist.gates.push_back(std::move(tie));
  }
}

}  // namespace mxhw::synth::gates
