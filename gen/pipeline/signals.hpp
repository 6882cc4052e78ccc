// The nets of one module of a scheduled circuit: each wire, and its registered copy in each later slot that
// needs one.
#pragma once

#include <map>

#include "gen/netlist/netlist.hpp"
#include "gen/pipeline/schedule.hpp"

namespace mxhw::gen {

class Signals {
 public:
  // Adds the nets to the netlist. Their names say their slots only in a module that spans several.
  Signals(const Circuit& circuit, const Schedule& schedule, int module, bool spans_slots, Netlist& netlist);

  // The wire's own net, then its copies. A copy holds only the bits still needed, under their old indices.
  const std::vector<int>& of(int wire) const { return nets_.at(wire); }
  // The net that holds a wire in a slot.
  int at(int wire, int slot) const { return of(wire).at(slot - schedule_.slot[wire]); }
  // A value over the module's wires, as read in a slot.
  Expr read(const Expr& value, int slot) const;
  Expr value_of(int wire) const { return read(circuit_.wires[wire].value, schedule_.slot[wire]); }

 private:
  const Circuit& circuit_;
  const Schedule& schedule_;
  const Netlist& netlist_;
  std::map<int, std::vector<int>> nets_;
};

}  // namespace mxhw::gen
