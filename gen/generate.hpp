// The generator's entry point.
#pragma once

#include <mxhw/unit.hpp>
#include <string>
#include <vector>

#include "gen/netlist/netlist.hpp"
#include "model/spec/signature.hpp"

namespace mxhw::gen {

// One Verilog module; its file is `name + ".v"`.
struct Source {
  std::string name;
  std::string text;
};

struct Design {
  Unit unit = Unit::dot;
  Config config;
  std::string name;             // of the top module, and the prefix of the others
  std::vector<Source> sources;  // each after those it instantiates, so the top is last
  Hierarchy netlists{};         // what the sources were printed from, in their order

  detail::Signature signature() const { return detail::signature_of(unit, config); }
  detail::Interface interface() const { return detail::interface_of(unit, config); }
  std::vector<Port> ports() const { return signature().ports; }
};

// Throws Error for an impossible configuration, or a name that is no plain identifier or is a keyword.
Design generate(Unit unit, const Config& config, const std::string& name);

// The clock period that the generator expects, in no real unit: only ratios between depths mean anything.
// An engine's is that of its tile, since its control has one depth.
double estimated_period(Unit unit, const Config& config);

// The two halves of generate(), for a design that instantiates a unit among modules of its own.
Hierarchy build_netlists(Unit unit, const Config& config, const std::string& name);
std::vector<Source> print_sources(const Hierarchy& modules);

}  // namespace mxhw::gen
