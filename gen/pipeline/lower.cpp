#include "gen/pipeline/lower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "gen/pipeline/signals.hpp"

namespace mxhw::gen {
namespace {

bool is_input_port(const Wire& wire) {
  return wire.kind == Kind::shared_port || wire.kind == Kind::item_port;
}

// The module whose instance a wire connects to, if any.
int port_owner(const Wire& wire) { return is_input_port(wire) ? wire.module : wire.child; }

// What the lowering of every module shares.
struct Context {
  const Circuit& circuit;
  const Schedule& schedule;
  std::vector<int> live{};
  std::map<int, std::map<std::string, int>> clocking{};  // the nets of each module's clock, reset and enables

  std::string module_name(int module) const {
    return module == 0 ? circuit.name : circuit.name + "_" + circuit.modules[module].name;
  }

  std::string port_name(int index) const {
    const Wire& wire = circuit.wires[index];
    return (is_input_port(wire) ? wire.name : wire.port) + schedule.suffix(schedule.slot[index]);
  }

  // The live wires of a module's ports, inputs first.
  std::vector<int> ports_of(int module) const {
    std::vector<int> ports;
    std::ranges::copy_if(live, std::back_inserter(ports),
                         [&](int index) { return port_owner(circuit.wires[index]) == module; });
    std::stable_partition(ports.begin(), ports.end(),
                          [&](int index) { return is_input_port(circuit.wires[index]); });
    return ports;
  }
};

// Children are lowered first, which tells their parents what clocking they need.
class ModuleLowering {
 public:
  ModuleLowering(Context& context, int module)
      : context_(context),
        circuit_(context.circuit),
        schedule_(context.schedule),
        module_(module),
        netlist_{.name = context.module_name(module),
                 .description = circuit_.modules[module].description,
                 .part = circuit_.modules[module].part},
        signals_(circuit_, schedule_, module, netlist_) {}

  Netlist lower() {
    const bool has_handshake = module_ == 0 && circuit_.stages > 0;
    if (module_ == 0) add_top_ports();
    if (has_handshake) declare_handshake();
    bool is_first = true;
    for (const int index : state()) add(Declare{net(index), std::exchange(is_first, false)});
    add(Heading{});
    for (int slot = 0; slot <= *std::ranges::max_element(schedule_.slot); ++slot) lower_slot(slot);
    load_state();
    if (has_handshake) drive_handshake();
    if (module_ > 0) add_inner_ports();
    return netlist_;
  }

 private:
  int net(int wire) const { return signals_.of(wire)[0]; }
  void add(Statement statement) { netlist_.statements.push_back(std::move(statement)); }

  int named(const std::string& name) const {
    return static_cast<int>(std::ranges::find(netlist_.nets, name, &Net::name) - netlist_.nets.begin());
  }

  // The clock, the reset or an enable. A submodule gains a port for it.
  Expr control(const std::string& name) {
    if (module_ == 0) return netlist_.read(named(name));
    const auto [found, is_new] = context_.clocking[module_].try_emplace(name);
    if (is_new) found->second = netlist_.add({name, 1, "", Direction::input});
    return netlist_.read(found->second);
  }

  void add_registers(const Expr& enable, std::vector<Registers::Load> loads, bool has_reset = false) {
    add(Registers{control("clk"), has_reset ? control("rst_n") : Expr(), enable, std::move(loads)});
  }

  void add_top_ports() {
    for (const Port& port : circuit_.ports) {
      const std::string items =
          port.items > 1 ? fmt::format("{} x {} bits: ", port.items, port.width / port.items) : "";
      const int index = port.is_input ? named(port.name) : netlist_.add({});
      netlist_.nets[index] = {port.name,
                              port.width,
                              items + port.description,
                              port.is_input ? Direction::input : Direction::output,
                              0,
                              port.is_signed};
      netlist_.ports.push_back(index);
    }
  }

  void add_inner_ports() {
    for (const auto& [name, index] : context_.clocking[module_]) netlist_.ports.push_back(index);
    for (const int index : context_.ports_of(module_)) {
      const bool is_input = is_input_port(circuit_.wires[index]);
      netlist_.ports.push_back(is_input ? net(index) : named(context_.port_name(index)));
      if (is_input) netlist_.nets[net(index)].direction = Direction::input;
    }
  }

  void declare_handshake() {
    const int advance =
        netlist_.add({"advance", 1, "Every stage moves at once, unless a result is waiting to be taken."});
    add(Assign{advance, ~control("out_valid") | control("out_ready")});
    if (circuit_.steps >= 0) add(Declare{netlist_.add({"step"}), false});
  }

  void drive_handshake() {
    const int stages = circuit_.stages;
    const Expr advance = control("advance");
    const Expr enters = circuit_.emits >= 0 ? signals_.value_of(circuit_.emits) : control("in_valid");
    const int valid =
        netlist_.add({.name = "valid", .width = stages, .comment = "Which stages hold a result.", .lsb = 1});
    add(Declare{valid, true});
    add_registers(advance, {{valid, concat({netlist_.read(valid).low(stages - 1), enters})}}, true);
    add(Heading{});
    add(Assign{named("in_ready"),
               circuit_.busy >= 0 ? advance & ~signals_.value_of(circuit_.busy) : advance});
    add(Assign{named("out_valid"), netlist_.read(valid).top(1)});
    if (circuit_.steps >= 0) add(Assign{named("step"), advance & signals_.value_of(circuit_.steps)});
  }

  // The registers that the circuit itself asked for.
  std::vector<int> state() const {
    std::vector<int> found;
    std::ranges::copy_if(context_.live, std::back_inserter(found), [&](int index) {
      const Wire& wire = circuit_.wires[index];
      return wire.module == module_ &&
             (wire.kind == Kind::control || wire.kind == Kind::loop || wire.kind == Kind::handoff);
    });
    return found;
  }

  void load_state() {
    struct Group {
      int rank;
      Expr enable;
      std::vector<Registers::Load> loads;
    };
    std::vector<Group> groups;
    for (const int index : state()) {
      const Wire& wire = circuit_.wires[index];
      const int rank = wire.kind == Kind::control ? 0 : wire.kind == Kind::loop ? 3 : wire.enable < 0 ? 1 : 2;
      Expr enable = control(wire.kind == Kind::loop ? "step" : "advance");
      if (wire.enable >= 0) enable = enable & signals_.value_of(wire.enable);
      auto group = std::ranges::find_if(
          groups, [&](const Group& known) { return known.rank == rank && same(known.enable, enable); });
      if (group == groups.end()) group = groups.insert(group, {rank, enable, {}});
      group->loads.push_back({net(index), signals_.value_of(wire.next)});
    }
    std::ranges::stable_sort(groups, {}, &Group::rank);
    for (const Group& group : groups) add_registers(group.enable, group.loads, group.rank == 0);
  }

  void lower_slot(int slot) {
    add_pipeline_registers(slot);
    bool follows_column = false;
    for (const int index : context_.live) {
      if (schedule_.slot[index] != slot) continue;
      const Wire& wire = circuit_.wires[index];
      const bool is_column = wire.kind == Kind::column && wire.module == module_;
      if (is_column) add_column(index, follows_column);
      follows_column = is_column;
      if (wire.module == module_) add_wire(index);
      if (wire.child == module_) {
        add(Assign{netlist_.add({context_.port_name(index), wire.value.width(), "", Direction::output}),
                   signals_.value_of(index)});
      }
      const int owner = port_owner(wire);
      if (owner > 0 && circuit_.modules[owner].parent == module_ &&
          ++connected_[owner] == context_.ports_of(owner).size()) {
        add_instance(owner);
      }
    }
  }

  void add_pipeline_registers(int slot) {
    std::vector<Registers::Load> loads;
    for (const int index : context_.live) {
      const Wire& wire = circuit_.wires[index];
      const int delay = slot - schedule_.slot[index];
      if (wire.module != module_ || wire.kind == Kind::sink || delay < 1 ||
          delay >= std::ssize(signals_.of(index)))
        continue;
      const int copy = signals_.at(index, slot);
      loads.push_back(
          {copy,
           signals_.read(wire_bits(index, netlist_.nets[copy].lsb, netlist_.nets[copy].width), slot - 1)});
    }
    if (loads.empty()) return;
    const bool in_loop = schedule_.is_inside_loop(slot);
    add(Heading{in_loop ? fmt::format("Register {} of the interleaved loop", slot - schedule_.loop_start)
                        : fmt::format("Stage {}", schedule_.stage(slot))});
    for (const Registers::Load& load : loads) add(Declare{load.net, false});
    add_registers(control(in_loop ? "step" : "advance"), loads);
    add(Heading{});
  }

  void add_wire(int index) {
    const Wire& wire = circuit_.wires[index];
    if (wire.kind == Kind::logic) add(Assign{net(index), signals_.value_of(index)});
    if (wire.kind == Kind::gathered) add(Declare{net(index), !wire.comment.empty()});
    if (wire.kind == Kind::sink && !wire.name.empty())
      add(Assign{named(wire.name), signals_.value_of(index)});
  }

  // Neighbouring columns of one height share a loop.
  void add_column(int index, bool follows_column) {
    const Wire& wire = circuit_.wires[index];
    if (!follows_column ||
        netlist_.nets[std::get<Gather>(netlist_.statements.back()).columns[0].net].width != wire.width)
      add(Gather{});
    const int vector = signals_.at(static_cast<int>(wire.value->value), schedule_.slot[index]);
    std::get<Gather>(netlist_.statements.back())
        .columns.push_back({net(index), vector, wire.value.width() / wire.width, wire.bit});
  }

  void add_instance(int child) {
    const ModuleInfo& info = circuit_.modules[child];
    Instance instance{context_.module_name(child), info.name, info.count};
    for (const auto& [name, index] : context_.clocking[child])
      instance.connections.push_back({name, Direction::input, control(name), 1});
    for (const int index : context_.ports_of(child)) {
      const Wire& wire = circuit_.wires[index];
      if (is_input_port(wire)) {
        instance.connections.push_back(
            {context_.port_name(index), Direction::input, signals_.value_of(index), wire.width, wire.stride});
      } else {
        instance.connections.push_back(
            {context_.port_name(index), Direction::output, netlist_.read(net(index)), wire.value.width()});
      }
    }
    add(instance);
  }

  Context& context_;
  const Circuit& circuit_;
  const Schedule& schedule_;
  int module_;
  Netlist netlist_;
  Signals signals_;
  std::map<int, std::size_t> connected_;  // an instance stands after all that drives it
};

}  // namespace

Hierarchy lower(const Circuit& circuit, const Schedule& schedule) {
  Context context{circuit, schedule};
  for (int index = 0; index < static_cast<int>(circuit.wires.size()); ++index) {
    if (schedule.slot[index] >= 0) context.live.push_back(index);
  }
  Hierarchy modules;
  for (int module = static_cast<int>(circuit.modules.size()) - 1; module >= 0; --module) {
    if (module == 0 || !context.ports_of(module).empty())
      modules.push_back(ModuleLowering(context, module).lower());
  }
  return modules;
}

}  // namespace mxhw::gen
