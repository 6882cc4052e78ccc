#include "gen/generate.hpp"

#include <fmt/format.h>

#include <optional>

#include "gen/names.hpp"
#include "gen/netlist/tidy.hpp"
#include "gen/pipeline/lower.hpp"
#include "gen/units/units.hpp"
#include "gen/verilog/print.hpp"
#include "model/spec/options.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::gen {
namespace {

struct Recipe {
  void (*build)(Module&, const Config&);
  Part part;  // of the top module's own logic
};

Recipe recipe_for(Unit unit) {
  switch (unit) {
    case Unit::scale_pack:
      return {build_scale_pack, Part::scale_path};
    case Unit::scale_unpack:
      return {build_scale_unpack, Part::scale_path};
    case Unit::scale_span:
      return {build_scale_span, Part::scale_path};
    case Unit::quant:
      return {build_quant, Part::scale_path};
    case Unit::dequant:
      return {build_dequant, Part::scale_path};
    case Unit::dot:
      return {build_dot, Part::control};
    case Unit::mac:
      return {build_mac, Part::scale_path};
    case Unit::array:
      break;
  }
  return {build_array, Part::scale_path};
}

void add_origin(std::vector<std::string>& notes, Unit unit, const Config& config, const std::string& name) {
  const std::string options = detail::option_string(unit, config);
  std::string table;
  for (const detail::OptionInfo& option : detail::options()) {
    const bool is_unused =
        option.is_feature && get_option(config, option.name) == get_option({}, option.name);
    if (option.applies_to(unit) && !is_unused)
      table += fmt::format("//   {:<17} {}\n", option.name, get_option(config, option.name));
  }
  notes.push_back(config.stages == 0
                      ? "Combinational."
                      : fmt::format("Latency: {} clock{}, at one beat a clock. Define MXHW_ASSERTIONS to "
                                    "check the rules at the ports in simulation.",
                                    config.stages, config.stages == 1 ? "" : "s"));
  notes.push_back(table);
  notes.push_back(fmt::format(
      "// Made by: mxhw gen {} {}{}--name {} -o DIR\n// This Verilog is yours, to use under any terms.\n",
      unit_name(unit), options, options.empty() ? "" : " ", name));
}

Circuit build_circuit(Unit unit, const Config& config, const std::string& name, const Target& target) {
  const Recipe recipe = recipe_for(unit);
  const detail::UnitInfo info = detail::unit_info(unit);
  Circuit circuit{name, ports(unit, config), config.stages};
  check_name(name, circuit.ports);
  if (info.has_state) circuit.loop_steps = detail::tile_config(unit, config).interleave;
  circuit.target = target;
  circuit.reset = detail::reset_of(config);
  circuit.buffer = detail::buffer_of(unit, config);
  circuit.gates_clocks = config.clock_gating && config.stages > 0;
  circuit.gates_inputs = config.idle_gating && config.stages > 0;
  Module top(circuit, std::string(info.purpose), recipe.part);
  recipe.build(top, config);
  circuit.add_fanout_delays();
  return circuit;
}

// For the smallest target whose period no other clearly beats.
Circuit build_circuit(Unit unit, const Config& config, const std::string& name) {
  constexpr double clearly = 0.97;
  std::optional<Circuit> best;
  for (const Target& target :
       targets_for(config.mapping, config.stages, detail::tile_config(unit, config).interleave)) {
    Circuit circuit = build_circuit(unit, config, name, target);
    if (!best || shortest_period(circuit) < clearly * shortest_period(*best)) best = std::move(circuit);
  }
  return std::move(*best);
}

}  // namespace

double estimated_period(Unit unit, const Config& config) {
  const Circuit circuit = build_circuit(unit, config, "unit");
  return shortest_period(circuit) + circuit.target.delays.flip_flop;
}

Hierarchy build_netlists(Unit unit, const Config& config, const std::string& name) {
  const Circuit circuit = build_circuit(unit, config, name);
  Hierarchy modules = lower(circuit, schedule(circuit));
  tidy(modules);
  check_name(name, modules.back());
  share_equal_modules(modules);
  for (Netlist& netlist : modules) {
    if (netlist.name != name)
      netlist.notes.push_back(fmt::format("Made by mxhw as part of {0}; see {0}.v.", name));
  }
  add_origin(modules.back().notes, unit, config, name);
  return modules;
}

std::vector<Source> print_sources(const Hierarchy& modules) {
  std::vector<Source> sources;
  for (const Netlist& netlist : modules)
    sources.push_back({netlist.name, print_verilog(netlist, modules.back().name)});
  return sources;
}

Design generate(Unit unit, const Config& config, const std::string& name) {
  Hierarchy modules = build_netlists(unit, config, name);
  return {unit, config, name, print_sources(modules), std::move(modules)};
}

}  // namespace mxhw::gen
