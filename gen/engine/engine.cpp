// The engine's top module: the hand-written core, joined to a tile, a finishing unit and a quantiser.
#include "gen/engine/engine.hpp"

#include <fmt/format.h>

#include <bit>
#include <cctype>

#include "gen/engine/finish.hpp"
#include "gen/generate.hpp"
#include "gen/names.hpp"
#include "gen/netlist/library.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::gen {
namespace {

using Parameters = std::vector<std::pair<std::string, int>>;

void add_operand_parameters(Parameters& parameters, const std::string& side, const Config& operand) {
  const detail::OperandSpec stored = detail::operand_a(detail::stored_operand(operand));
  const auto those_of = [&](int bits) {
    int mask = 0;
    for (int index = 0; index < stored.format_count(); ++index)
      mask |= (stored.format_at(index).bits == bits ? 1 : 0) << index;
    return mask;
  };
  parameters.insert(parameters.end(), {{side + "ELEMENT_BITS", stored.element_bits()},
                                       {side + "SCALE_BITS", stored.scale.bits()},
                                       {side + "IS_NVFP4", stored.format.has_float_scale() ? 1 : 0},
                                       {side + "FORMATS", stored.format_count()},
                                       {side + "4_BIT_FORMATS", those_of(4)},
                                       {side + "6_BIT_FORMATS", those_of(6)}});
}

Parameters core_parameters(const Config& tile) {
  Parameters parameters{{"BUS_BITS", tile.bus_bits},
                        {"ROWS", tile.rows},
                        {"COLS", tile.cols},
                        {"PORTS", tile.ports},
                        {"INTERLEAVE", tile.interleave},
                        {"BLOCK_SIZE", tile.block_size},
                        {"HAS_PAIRS", tile.double_rate ? 1 : 0},
                        {"SLOTS", detail::buffer_slots(tile)}};
  add_operand_parameters(parameters, "A_", tile);
  add_operand_parameters(parameters, "B_", tile.operand_b());
  return parameters;
}

// The register map, for the hand-written modules.
Macros core_macros(const Config& config) {
  Macros macros = reset_macros(detail::reset_of(config));
  const auto define = [&](std::string_view name, const std::string& value) {
    std::string macro = fmt::format("MXHW_{}", name);
    for (char& letter : macro) letter = static_cast<char>(std::toupper(letter));
    macros[macro] = value;
  };
  for (const detail::RegisterInfo& one : detail::all_engine_registers())
    define(one.name, std::to_string(one.offset / 8));
  for (const auto& [name, code] : detail::engine_codes()) define(name, std::to_string(code));
  std::uint32_t present = 0;
  std::uint32_t settings = 0;
  for (const detail::RegisterInfo& one : detail::engine_registers(config)) {
    present |= 1U << one.offset / 8;
    if (one.is_setting()) settings |= 1U << one.offset / 8;
  }
  define("registers", fmt::format("32'h{:08X}", present));
  define("settings", fmt::format("32'h{:08X}", settings));
  return macros;
}

class EngineBuilder {
 public:
  EngineBuilder(const Config& config, const std::string& name)
      : config_(config),
        tile_(detail::engine_tile(config)),
        top_{name, std::string(detail::unit_info(Unit::engine).purpose)} {
    top_.reset = detail::reset_of(tile_);
  }

  Hierarchy build() {
    core_ = {use_library_module(modules_, top_.name, "core", core_macros(config_)),
             "core",
             {},
             core_parameters(config_)};
    add_ports();
    const Expr runs =
        top_.read(top_.add({"units_run", 1, "a job is running; otherwise the units are in reset"}));
    connect(core_, "units_run", Direction::output, runs);
    // A synchronous reset would reach the register a clock late.
    const Expr outer =
        top_.reset.is_asynchronous ? Expr(top_.reset.is_active_low ? 1 : 0) : top_.read(top_.reset.port());
    const Expr reset = top_.reset.is_active_low ? runs & outer : ~runs | outer;

    const Config quant = detail::engine_quant(config_);
    add_unit("tile", build_netlists(Unit::array, tile_, top_.name + "_tile"), ports(Unit::array, tile_),
             reset);
    add_unit("finish", build_finish(tile_, top_.name + "_finish"), finish_ports(tile_), reset);
    add_unit("quant", build_netlists(Unit::quant, quant, top_.name + "_quant"), ports(Unit::quant, quant),
             reset);
    add_spare_outputs();
    share_clock_gate();
    top_.statements.insert(top_.statements.begin(), core_);
    add_notes();
    check_name(top_.name, top_);
    modules_.push_back(top_);
    return modules_;
  }

 private:
  static void connect(Instance& instance, const std::string& port, Direction direction, const Expr& value) {
    instance.connections.push_back({port, direction, value, value.width()});
  }

  // Of the AXI signals that never change. The inputs among them are ignored.
  std::map<std::string, Expr> constant_signals() const {
    std::map<std::string, Expr> values{{"awid", zeros(3)}, {"awlen", zeros(8)}, {"wlast", 1},
                                       {"bready", 1},      {"bid", 0},          {"rlast", 0}};
    for (const std::string channel : {"aw", "ar"}) {
      values[channel + "size"] =
          named("WHOLE_BUS", bits(std::countr_zero(static_cast<unsigned>(config_.bus_bits / 8)), 3),
                "log2 of its bytes");
      values[channel + "burst"] = named("INCREMENTING", bits(1, 2), "AXI's burst type INCR");
      values[channel + "cache"] = named("NOT_BUFFERED", bits(2, 4),
                                        "normal memory, where a write's response means that it is visible");
      values[channel + "prot"] = named("NON_SECURE", bits(2, 3), "unprivileged data");
    }
    return values;
  }

  void add_ports() {
    const std::map<std::string, Expr> constants = constant_signals();
    for (const Port& port : ports(Unit::engine, config_)) {
      const Direction direction = port.is_input ? Direction::input : Direction::output;
      const int net = top_.ports.emplace_back(top_.add({port.name, port.width, port.description, direction}));
      const auto constant =
          port.name.starts_with("m_axi_") ? constants.find(port.name.substr(6)) : constants.end();
      if (port.name == top_.reset.port()) {
        connect(core_, "rst_n", direction, active_low_reset(top_));
      } else if (constant == constants.end() && port.name != detail::test_enable_port) {
        connect(core_, port.name, direction, top_.read(net));
      } else if (!port.is_input) {
        top_.statements.emplace_back(Assign{net, constant->second});
      }
    }
  }

  // The core has a port for each that a unit may have, and its formats have the most bits that they may need.
  void add_unit(const std::string& role, const Hierarchy& unit, const std::vector<Port>& ports,
                const Expr& reset) {
    modules_.insert(modules_.end(), unit.begin(), unit.end());
    Instance instance{unit.back().name, role};
    for (const Port& port : ports) {
      if (port.name == "clk" || port.name == top_.reset.port() || port.name == detail::test_enable_port) {
        connect(instance, port.name, Direction::input,
                port.name == top_.reset.port() ? reset : top_.read(port.name));
        continue;
      }
      const std::string name = fmt::format("{}_{}", role, port.name);
      const Expr net = top_.read(top_.add({name, name.ends_with("format") ? format_bits : port.width}));
      connect(instance, port.name, port.is_input ? Direction::input : Direction::output, net.low(port.width));
      if (port.name != "out_last")
        connect(core_, name, port.is_input ? Direction::output : Direction::input, net);
    }
    top_.statements.emplace_back(instance);
  }

  void add_spare_outputs() {
    const auto scale_bits = [](const Config& operand) { return detail::stored_operand(operand).scale_bits; };
    const Parameters optional{{"tile_a_second_scale", tile_.rows * scale_bits(tile_)},
                              {"tile_b_second_scale", tile_.cols * scale_bits(tile_.operand_b())},
                              {"tile_a_base", 8},
                              {"tile_b_base", 8},
                              {"quant_base", 8},
                              {"tile_a_format", format_bits},
                              {"tile_b_format", format_bits},
                              {"quant_format", format_bits},
                              {"finish_in_gain", 32}};
    for (const auto& [name, width] : optional) {
      if (std::ranges::count(top_.nets, name, &Net::name) == 0)
        connect(core_, name, Direction::output, top_.read(top_.add({name, width})));
    }
  }

  // So that there is one module to replace.
  void share_clock_gate() {
    if (!config_.clock_gating) return;
    const std::string shared = use_library_module(modules_, top_.name, "clock_gate");
    for (const char* role : {"tile", "finish", "quant"}) {
      const std::string own = fmt::format("{}_{}_clock_gate", top_.name, role);
      std::erase_if(modules_, [&](const Netlist& module) { return module.name == own; });
      rename_module(modules_, own, shared);
    }
  }

  void add_notes() {
    top_.notes = {fmt::format(
        "Its registers are in {0}.h. Each operand's buffer holds {1} beats, and all "
        "memories are instances of {0}_ram, with {2} bits in all.",
        top_.name, detail::buffer_slots(config_), detail::signature_of(Unit::engine, config_).memory_bits())};
  }

  static constexpr int format_bits = 3;

  Config config_;
  Config tile_;
  Netlist top_;
  Instance core_;
  Hierarchy modules_;
};

}  // namespace

Hierarchy build_engine(const Config& config, const std::string& name) {
  check_name(name, ports(Unit::engine, config));
  return EngineBuilder(config, name).build();
}

}  // namespace mxhw::gen
