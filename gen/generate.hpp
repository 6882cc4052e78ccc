// The generator's entry point.
#pragma once

#include <mxhw/engine_config.hpp>
#include <mxhw/unit.hpp>
#include <optional>
#include <string>
#include <vector>

#include "gen/netlist/netlist.hpp"

namespace mxhw::gen {

// One Verilog module; its file is `name + ".v"`.
struct Source {
  std::string name;
  std::string text;
};

struct Design {
  Unit unit = Unit::dot;
  Config config;
  std::string name;                      // of the top module, and the prefix of the others
  std::vector<Source> sources;           // each after those it instantiates, so the top is last
  Hierarchy netlists{};                  // what the sources were printed from, in their order
  std::optional<EngineConfig> engine{};  // if it is one; `unit` and `config` are then its tile's

  std::vector<Port> ports() const;
};

// Throws Error for an impossible configuration, or a name that is no plain identifier or is a keyword.
Design generate(Unit unit, const Config& config, const std::string& name);
Design generate(const EngineConfig& config, const std::string& name);

// The clock period that the generator expects, in no real unit: only ratios between depths mean anything.
double estimated_period(Unit unit, const Config& config);

// The two halves of generate(), for a design that instantiates a unit among modules of its own.
Hierarchy build_netlists(Unit unit, const Config& config, const std::string& name);
std::vector<Source> print_sources(const Hierarchy& modules);

}  // namespace mxhw::gen
