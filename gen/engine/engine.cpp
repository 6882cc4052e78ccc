// The engine's top module: the hand-written core, and the signals of the bus that never change.
#include "gen/engine/engine.hpp"

#include <fmt/format.h>

#include <bit>

#include "gen/engine/macros.hpp"
#include "gen/engine/pipelines.hpp"
#include "gen/names.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::gen {
namespace {

// The inputs among them are ignored.
std::map<std::string, Expr> constant_signals(const Config& config) {
  std::map<std::string, Expr> values{{"bready", 1}, {"bid", 0}, {"rid", 0}};
  for (const std::string channel : {"aw", "ar"}) {
    values[channel + "id"] = zeros(3);
    values[channel + "size"] =
        named("WHOLE_BUS", bits(std::countr_zero(static_cast<unsigned>(config.bus_bits / 8)), 3),
              "log2 of its bytes");
    values[channel + "burst"] = named("INCREMENTING", bits(1, 2), "AXI's burst type INCR");
    values[channel + "cache"] =
        named("NOT_BUFFERED", bits(2, 4), "normal memory, where a write's response means that it is visible");
    values[channel + "prot"] = named("NON_SECURE", bits(2, 3), "unprivileged data");
  }
  return values;
}

// They share the library's modules, so that there is one clock gate to replace.
Hierarchy generated_modules(const Config& config, const std::string& name) {
  Hierarchy modules;
  for (Hierarchy& unit : build_engine_pipelines(config, name)) {
    for (const std::string shared : {"clock_gate", "full_adders"}) {
      const std::string own = unit.back().name + "_" + shared;
      if (std::erase_if(unit, [&](const Netlist& module) { return module.name == own; }) > 0)
        rename_module(unit, own, use_library_module(modules, name, shared));
    }
    modules.insert(modules.end(), unit.begin(), unit.end());
  }
  return modules;
}

void add_ports(Netlist& top, Instance& core, const Config& config) {
  const auto connect = [&](const std::string& port, Direction direction, const Expr& value) {
    core.connections.push_back({port, direction, value, value.width()});
  };
  const std::map<std::string, Expr> constants = constant_signals(config);
  for (const Port& port : ports(Unit::engine, config)) {
    const Direction direction = port.is_input ? Direction::input : Direction::output;
    const int net = top.ports.emplace_back(top.add({port.name, port.width, port.description, direction}));
    const auto constant =
        port.name.starts_with("m_axi_") ? constants.find(port.name.substr(6)) : constants.end();
    if (port.name == top.reset.port()) {
      connect("rst_n", direction, active_low_reset(top));
    } else if (constant == constants.end()) {
      connect(port.name, direction, top.read(net));
    } else if (!port.is_input) {
      top.statements.emplace_back(Assign{net, constant->second});
    }
  }
  if (!config.clock_gating) connect(detail::test_enable_port, Direction::input, 0);
}

}  // namespace

Hierarchy build_engine(const Config& config, const std::string& name) {
  check_name(name, ports(Unit::engine, config));
  Hierarchy modules = generated_modules(config, name);
  const Variants variants{{"register", config.clock_gating ? "gated_register" : "register"},
                          {"preparation", config.rotate ? "rotation" : "no_rotation"}};
  Instance core{use_library_module(modules, name, "core", engine_macros(config), variants), "core"};
  Netlist top{name, std::string(detail::unit_info(Unit::engine).purpose)};
  top.reset = detail::reset_of(config);
  add_ports(top, core, config);
  top.statements.insert(top.statements.begin(), core);
  top.notes = {fmt::format(
      "Its registers are in {0}.h. All its memories are instances of {0}_ram, with {1} bits in all. "
      "Define MXHW_ASSERTIONS to check its rules in simulation.",
      name, detail::signature_of(Unit::engine, config).memory_bits())};
  check_name(name, top);
  modules.push_back(top);
  return modules;
}

}  // namespace mxhw::gen
