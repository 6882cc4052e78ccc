#include "gen/generate.hpp"

#include <fmt/format.h>

#include "gen/names.hpp"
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
      return {build_mac, Part::control};
    case Unit::array:
      break;
  }
  return {build_array, Part::control};
}

std::vector<std::string> top_header(Unit unit, const Config& config, const std::string& name) {
  std::vector<std::string> lines{""};
  for (const detail::OptionInfo& option : detail::options()) {
    const bool is_unused_mantissa =
        option.name.starts_with("scale-mantissa") && get_option(config, option.name) == "0";
    if (option.applies_to(unit) && !is_unused_mantissa)
      lines.push_back(fmt::format("  {:<14} {}", option.name, get_option(config, option.name)));
  }
  const std::string options = detail::option_string(unit, config);
  lines.insert(lines.end(), {"",
                             config.stages == 0 ? "Combinational."
                                                : fmt::format("Latency: {} clock{}, at one beat a clock.",
                                                              config.stages, config.stages == 1 ? "" : "s"),
                             fmt::format("Made by: mxhw gen {} {}{}--name {} -o DIR", unit_name(unit),
                                         options, options.empty() ? "" : " ", name),
                             "This Verilog is yours, to use under any terms."});
  return lines;
}

}  // namespace

Design generate(Unit unit, const Config& config, const std::string& name) {
  const Recipe recipe = recipe_for(unit);
  const detail::UnitInfo info = detail::unit_info(unit);
  Circuit circuit{name, ports(unit, config), config.stages};
  check_name(name, circuit.ports);
  if (info.has_state) circuit.loop_steps = detail::tile_config(unit, config).interleave;
  circuit.target = target_for(circuit.stages, circuit.loop_steps);
  Module top(circuit, std::string(info.purpose), recipe.part);
  recipe.build(top, config);
  circuit.add_fanout_delays();

  Design design{unit, config, name, {}, lower(circuit, schedule(circuit))};
  for (Netlist& netlist : design.netlists) {
    const bool is_top = netlist.name == name;
    netlist.notes = is_top ? top_header(unit, config, name)
                           : std::vector{fmt::format("Made by mxhw as part of {0}; see {0}.v.", name)};
    design.sources.push_back({netlist.name, print_verilog(netlist, is_top), netlist.part});
  }
  return design;
}

}  // namespace mxhw::gen
