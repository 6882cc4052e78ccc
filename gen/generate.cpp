#include "gen/generate.hpp"

#include <fmt/core.h>

#include <array>

#include "gen/ir/verilog.hpp"
#include "gen/names.hpp"
#include "gen/units/units.hpp"
#include "model/spec/options.hpp"

namespace mxhw::gen {
namespace {

struct Recipe {
  void (*build)(Module&, const Config&);
  const char* description;
  Part part;
  bool has_state;
};

// In the order of Unit.
constexpr std::array<Recipe, 8> recipes{{
    {build_scale_pack, "turns an E8M0 scale code into a narrow field", Part::scale_path, false},
    {build_scale_unpack, "turns a narrow scale field into an E8M0 code", Part::scale_path, false},
    {build_scale_span, "finds a tensor's span, base and least scale width", Part::scale_path, true},
    {build_quant, "quantises a block of floats to MX", Part::scale_path, false},
    {build_dequant, "decodes an MX block to floats", Part::scale_path, false},
    {build_dot, "the exact dot product of two blocks' elements", Part::control, false},
    {build_mac, "multiplies and accumulates a run of MX block pairs", Part::control, true},
    {build_array, "an output-stationary tile of MX multiply-accumulate cells", Part::control, true},
}};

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
  const Recipe& recipe = recipes.at(static_cast<std::size_t>(unit));
  Circuit circuit{name, ports(unit, config), config.stages};
  check_name(name, circuit.ports);
  if (recipe.has_state) circuit.loop_steps = unit == Unit::array ? config.interleave : 1;
  Module top(circuit, recipe.description, recipe.part);
  recipe.build(top, config);
  circuit.add_fanout_delays();
  return {unit, config, name, print_verilog(circuit, top_header(unit, config, name))};
}

}  // namespace mxhw::gen
