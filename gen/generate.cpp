#include "gen/generate.hpp"

#include <fmt/format.h>

#include "gen/build.hpp"
#include "gen/engine/engine.hpp"
#include "gen/pipeline/schedule.hpp"
#include "gen/units/units.hpp"
#include "gen/verilog/print.hpp"
#include "model/spec/engine.hpp"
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
    case Unit::adjust:
      return {build_adjust, Part::conversion};
    case Unit::dot:
      return {build_dot, Part::control};
    case Unit::mac:
      return {build_mac, Part::scale_path};
    case Unit::array:
    case Unit::engine:
      break;
  }
  return {build_array, Part::scale_path};
}

void add_origin(std::vector<std::string>& notes, Unit unit, const Config& config, const std::string& name) {
  std::string table;
  for (const detail::OptionInfo& option : detail::options()) {
    const bool is_unused =
        option.is_feature && get_option(config, option.name) == get_option({}, option.name);
    if (option.applies_to(unit) && !is_unused)
      table += fmt::format("//   {:<17} {}\n", option.name, get_option(config, option.name));
  }
  const detail::Interface interface = detail::interface_of(unit, config);
  if (interface == detail::Interface::combinational) notes.emplace_back("Combinational.");
  if (interface == detail::Interface::streams) {
    notes.push_back(
        fmt::format("Latency: {} clock{}, at one beat a clock. Define MXHW_ASSERTIONS to "
                    "check the rules at the ports in simulation.",
                    config.stages, config.stages == 1 ? "" : "s"));
  }
  notes.push_back(table);
  notes.push_back(fmt::format(
      "// Made by: mxhw gen {} --name {} -o DIR\n// This Verilog is yours, to use under any terms.\n",
      detail::design_words(unit, config), name));
}

Blueprint blueprint_for(Unit unit, const Config& config, const std::string& name) {
  const Recipe recipe = recipe_for(unit);
  const detail::UnitInfo info = detail::unit_info(unit);
  return {name,
          std::string(info.purpose),
          ports(unit, config),
          recipe.part,
          recipe.build,
          info.has_state ? detail::tile_config(unit, config).interleave : 0,
          detail::buffer_of(unit, config)};
}

}  // namespace

double estimated_period(Unit unit, const Config& config) {
  if (unit == Unit::engine) return estimated_period(Unit::array, detail::engine_tile(config));
  const Circuit circuit = build_circuit(blueprint_for(unit, config, "unit"), config);
  return shortest_period(circuit) + circuit.target.delays.flip_flop;
}

Hierarchy build_netlists(Unit unit, const Config& config, const std::string& name) {
  Hierarchy modules = unit == Unit::engine ? build_engine(config, name)
                                           : build_pipeline(blueprint_for(unit, config, name), config);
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
