#include "gen/pipeline/lower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "gen/netlist/library.hpp"
#include "gen/pipeline/assertions.hpp"
#include "gen/pipeline/clocking.hpp"
#include "gen/pipeline/handshake.hpp"
#include "gen/pipeline/signals.hpp"
#include "model/spec/signature.hpp"

namespace mxhw::gen {
namespace {

constexpr int least_gated_bits = 16;

bool is_input_port(const Wire& wire) {
  return wire.kind == Kind::shared_port || wire.kind == Kind::item_port;
}

// The module whose instance a wire connects to, if any.
int port_owner(const Wire& wire) { return is_input_port(wire) ? wire.module : wire.child; }

std::string port_comment(const std::string& meaning, int width, int item_width) {
  if (item_width == width) return meaning;
  return fmt::format("{} x {} bit{}: {}", width / item_width, item_width, item_width > 1 ? "s" : "", meaning);
}

// What the lowering of every module shares.
struct Context {
  const Circuit& circuit;
  const Schedule& schedule;
  std::vector<Net> controls = controls_of(circuit, schedule);
  std::vector<int> live{};
  std::map<int, std::set<int>> slots{};                  // that each module has a part in
  std::map<int, std::map<std::string, int>> clocking{};  // the nets of the controls that each module needs
  Hierarchy modules{};

  std::string module_name(int module) const {
    return module == 0 ? circuit.name : circuit.name + "_" + circuit.modules[module].name;
  }

  bool spans_slots(int module) const { return module == 0 || slots.at(module).size() > 1; }

  std::string port_name(int index) const {
    const Wire& wire = circuit.wires[index];
    return (is_input_port(wire) ? wire.name : wire.port) +
           (spans_slots(port_owner(wire)) ? schedule.suffix(schedule.slot[index]) : "");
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
        netlist_{context.module_name(module), info().description, info().notes, info().part},
        signals_(circuit_, schedule_, module, context.spans_slots(module), netlist_) {}

  Netlist lower() {
    const bool has_handshake = module_ == 0 && circuit_.stages > 0;
    netlist_.reset = circuit_.reset;
    if (module_ == 0) add_top_ports();
    if (has_handshake) open_handshake(netlist_, circuit_);
    for (int slot = 0; slot <= *std::ranges::max_element(schedule_.slot); ++slot) lower_slot(slot);
    if (has_handshake) {
      close_handshake(
          netlist_, circuit_, schedule_,
          {value_or(circuit_.emits, {}), value_or(circuit_.busy, 0), value_or(circuit_.steps, {})},
          context_.modules);
      add_assertions(netlist_, circuit_.ports, circuit_.held_through_run);
    }
    if (module_ > 0) add_inner_ports();
    if (circuit_.stages > 0 && context_.spans_slots(module_)) explain_suffixes();
    return netlist_;
  }

 private:
  const ModuleInfo& info() const { return circuit_.modules[module_]; }
  int net(int wire) const { return signals_.of(wire)[0]; }
  Expr value_or(int sink, const Expr& otherwise) const {
    return sink >= 0 ? signals_.value_of(sink) : otherwise;
  }
  void add(Statement statement) { netlist_.statements.push_back(std::move(statement)); }

  void explain_suffixes() {
    netlist_.notes.push_back(
        std::string("A name that ends in _sN is of stage N: it follows N registers from the unit's inputs.") +
        (schedule_.loop_end > schedule_.loop_start
             ? " One that ends in _rN follows register N of the accumulators' loop."
             : ""));
  }

  // The clock, the reset or an enable. A submodule gains a port for it.
  Expr control(const std::string& name) {
    if (module_ == 0 && std::ranges::count(netlist_.nets, name, &Net::name) > 0) return netlist_.read(name);
    const auto [found, is_new] = context_.clocking[module_].try_emplace(name);
    if (is_new) found->second = netlist_.add(*std::ranges::find(context_.controls, name, &Net::name));
    if (module_ == 0) netlist_.nets[found->second].direction = Direction::internal;
    return netlist_.read(found->second);
  }

  Registers registers_on(const Clocking& clocking) {
    const Expr enable = clocking.enable.empty() ? Expr(1) : control(clocking.enable)[clocking.bit];
    return {control(clocking.clock), {}, enable, {}};
  }

  void add_top_ports() {
    for (const Port& port : circuit_.ports) {
      const int index = port.is_input ? netlist_.find(port.name) : netlist_.add({});
      netlist_.nets[index] = {port.name,
                              port.width,
                              port_comment(port.description, port.width, port.width / port.items),
                              port.is_input ? Direction::input : Direction::output,
                              0,
                              port.is_signed};
      netlist_.ports.push_back(index);
    }
  }

  void add_inner_ports() {
    for (const Net& port : context_.controls) {
      if (context_.clocking[module_].contains(port.name)) netlist_.ports.push_back(netlist_.find(port.name));
    }
    for (const int index : context_.ports_of(module_)) {
      const Wire& wire = circuit_.wires[index];
      Net& port = netlist_.nets[netlist_.ports.emplace_back(
          is_input_port(wire) ? net(index) : netlist_.find(context_.port_name(index)))];
      port.direction = is_input_port(wire) ? Direction::input : Direction::output;
      port.comment = port_comment(wire.meaning, port.width, wire.item ? wire.item.width() : port.width);
    }
  }

  void lower_slot(int slot) {
    add_pipeline_registers(slot);
    for (const int index : context_.live) {
      if (schedule_.slot[index] != slot) continue;
      const Wire& wire = circuit_.wires[index];
      if (wire.module == module_) add_wire(index);
      if (wire.child == module_)
        add(Assign{netlist_.add({context_.port_name(index), wire.value.width()}), signals_.value_of(index)});
      const int owner = port_owner(wire);
      if (owner > 0 && circuit_.modules[owner].parent == module_ &&
          ++connected_[owner] == context_.ports_of(owner).size()) {
        add_instance(owner);
      }
    }
    load_state(slot);
  }

  void add_pipeline_registers(int slot) {
    std::vector<Assign> loads;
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
    add(Comment{in_loop ? fmt::format("Register {} of the interleaved loop", slot - schedule_.loop_start)
                        : fmt::format("Stage {}", schedule_.stage(slot)),
                true});
    Registers registers = registers_on(in_loop ? loop_clocking(circuit_, slot - schedule_.loop_start)
                                               : clocking_after(circuit_, schedule_, slot - 1));
    registers.loads = std::move(loads);
    add(registers);
  }

  // The registers that the circuit itself asked for, whose next values are ready in this slot.
  void load_state(int slot) {
    std::vector<Registers> groups;
    for (const int index : context_.live) {
      const Wire& wire = circuit_.wires[index];
      if (wire.module != module_ || !wire.is_state() || schedule_.slot[wire.next] != slot) continue;
      const Registers own = registers_for(wire, slot);
      auto group = std::ranges::find_if(groups, [&](const Registers& known) {
        return same(known.clock, own.clock) &&
               static_cast<bool>(known.reset) == static_cast<bool>(own.reset) &&
               same(known.enable, own.enable);
      });
      if (group == groups.end()) group = groups.insert(group, own);
      group->loads.push_back({net(index), signals_.value_of(wire.next)});
    }
    for (const Registers& group : groups) add(group);
  }

  // A gate is smaller than the multiplexers that so wide a register's enable would need. What the read-out
  // keeps is still while its enable is high, so loading it again in a stall does no harm, and the gate can
  // take `clk` itself.
  bool has_own_gate(const Wire& wire) const {
    return circuit_.gates_clocks && wire.enable >= 0 && wire.width >= least_gated_bits &&
           circuit_.wires[wire.next].anchorage == Anchorage::read_out;
  }

  Registers behind_own_gate(const Wire& wire) {
    const std::string name = "clk_" + wire.name;
    const Expr clock = netlist_.read(netlist_.add({name, 1, "pulses when that register loads"}));
    add(clock_gate(
        context_.modules, circuit_, name,
        {control("clk"), signals_.value_of(wire.enable), control(detail::test_enable_port), clock}));
    return {clock, {}, 1, {}};
  }

  Registers registers_for(const Wire& wire, int slot) {
    if (has_own_gate(wire)) return behind_own_gate(wire);
    Registers own = registers_on(wire.kind == Kind::loop      ? loop_clocking(circuit_, circuit_.loop_steps)
                                 : wire.kind == Kind::control ? control_clocking(circuit_)
                                                              : clocking_after(circuit_, schedule_, slot));
    own.enable = own.enable & value_or(wire.enable, 1);
    if (wire.kind == Kind::control) own.reset = control(circuit_.reset.port());
    return own;
  }

  void add_wire(int index) {
    const Wire& wire = circuit_.wires[index];
    if (!wire.comment.empty()) add(Comment{wire.comment});
    if (wire.kind == Kind::column) add_column(index);
    if (wire.kind == Kind::sink && !wire.name.empty())
      add(Assign{result_net(netlist_, circuit_, wire.name), signals_.value_of(index)});
    if (wire.kind != Kind::logic || is_whole_row_of_adders(index - 1)) return;
    if (is_whole_row_of_adders(index)) return add_full_adders(index);
    add(Assign{net(index), signals_.value_of(index)});
  }

  // Their carries may be dead, or in another slot.
  bool is_whole_row_of_adders(int sum) const {
    return sum >= 0 && circuit_.wires[sum].terms && schedule_.slot[sum] == schedule_.slot[sum + 1];
  }

  void add_full_adders(int sum) {
    const Wire& wire = circuit_.wires[sum];
    add(Instance{
        use_library_module(context_.modules, circuit_.name, "full_adders"),
        wire.name.substr(0, wire.name.rfind("_sum")),
        {{"terms", Direction::input, signals_.read(wire.terms, schedule_.slot[sum]), wire.terms.width()},
         {"sum", Direction::output, netlist_.read(net(sum)), wire.width},
         {"carry_n", Direction::output, netlist_.read(net(sum + 1)), wire.width}},
        {{"N", wire.width}}});
  }

  // Neighbouring columns of one height share a loop.
  void add_column(int index) {
    const Wire& wire = circuit_.wires[index];
    const auto* last =
        netlist_.statements.empty() ? nullptr : std::get_if<ForEach>(&netlist_.statements.back());
    if (last == nullptr || count_of(last->count) != wire.width) add(ForEach{wire.items, {}, {}});
    auto& loop = std::get<ForEach>(netlist_.statements.back());
    const Expr bit = signals_.read(wire.value[wire.bit], schedule_.slot[index]);
    loop.assigns.push_back({net(index), bit});
    loop.strides[static_cast<int>(bit->value)] = wire.value.width() / wire.width;
  }

  void add_instance(int child) {
    const ModuleInfo& info = circuit_.modules[child];
    Instance instance{
        context_.module_name(child), circuit_.instance_name(child), {}, {}, info.count, info.row_length};
    for (const Net& port : context_.controls) {
      if (context_.clocking[child].contains(port.name))
        instance.connections.push_back({port.name, Direction::input, control(port.name), port.width});
    }
    for (const int index : context_.ports_of(child)) {
      const Wire& wire = circuit_.wires[index];
      if (is_input_port(wire)) {
        instance.connections.push_back(
            {context_.port_name(index), Direction::input, signals_.value_of(index), wire.width, wire.which});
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
    if (schedule.slot[index] < 0) continue;
    context.live.push_back(index);
    for (const int module : {circuit.wires[index].module, circuit.wires[index].child})
      context.slots[module].insert(schedule.slot[index]);
  }
  for (int module = static_cast<int>(circuit.modules.size()) - 1; module >= 0; --module) {
    if (module > 0 && context.ports_of(module).empty()) continue;
    Netlist netlist = ModuleLowering(context, module).lower();
    context.modules.push_back(std::move(netlist));
  }
  return context.modules;
}

}  // namespace mxhw::gen
