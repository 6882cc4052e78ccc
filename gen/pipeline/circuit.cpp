#include "gen/pipeline/circuit.hpp"

#include <algorithm>
#include <utility>

namespace mxhw::gen {
namespace {

Expr reference(int index, const Wire& wire, Range range) {
  return described(with_range(wire_bits(index, 0, wire.width), range), wire.meaning);
}

bool is_uniform(const Expr& value) { return value.is_zero() || value.is_ones(); }

}  // namespace

const std::set<std::string>& reserved_names() {
  static const std::set<std::string> names{"clk",   "rst_n", "advance", "step",
                                           "valid", "i",     "item",    "unused_bits"};
  return names;
}

std::string Circuit::step_meaning() const {
  return step_bits() == 1 ? "the accumulators take a beat on this edge"
                          : "bit n: register n + 1 of the accumulators' loop loads on this edge";
}

int Circuit::instances(int module) const {
  return module < 0 ? 1 : count_of(modules[module].count) * instances(modules[module].parent);
}

std::string Circuit::instance_name(int module) const {
  const std::string& own = modules[module].name;
  const std::string& parent = modules[modules[module].parent].name;
  const std::size_t first_word = own.find('_') + 1;
  return first_word > 0 && parent.starts_with(own.substr(0, first_word)) ? own.substr(first_word) : own;
}

double Circuit::area(std::int64_t flip_flops) const {
  const std::vector<bool> live = live_wires();
  double gates = 0;
  for (std::size_t index = 0; index < wires.size(); ++index) {
    const Wire& wire = wires[index];
    if (!live[index]) continue;
    const int copies = instances(wire.kind == Kind::gathered ? wire.child : wire.module);
    if (wire.is_state()) flip_flops += std::int64_t{copies} * wire.width;
    for_each_node(wire.value, [&](const Expr& operation) { gates += copies * gates_of(operation); });
  }
  const bool has_enables = !gates_clocks && buffer.kind != detail::BufferKind::credits;
  return gates + static_cast<double>(flip_flops) * gates_of_flip_flop(has_enables);
}

void Circuit::add_fanout_delays() {
  std::vector<std::vector<int>> loads;
  loads.reserve(wires.size());
  for (const Wire& wire : wires) {
    loads.emplace_back(wire.width);
    for (const Read& read : wire.reads) {
      for (int bit = 0; bit < read.width && wire.kind != Kind::column; ++bit)
        loads[read.wire][read.lsb + bit] += read.loads;
    }
  }
  for (Wire& wire : wires) {
    for (Read& read : wire.reads) {
      const auto first = loads[read.wire].begin() + read.lsb;
      read.delay += target.delays.load(*std::max_element(first, first + read.width), read.loads);
      wire.arrival = std::max(wire.arrival, wires[read.wire].arrival + read.delay);
    }
  }
}

std::vector<bool> Circuit::live_wires() const {
  std::vector<bool> live(wires.size());
  std::vector<int> pending = outputs;
  pending.insert(pending.end(), {emits, busy, steps});
  while (!pending.empty()) {
    const int index = pending.back();
    pending.pop_back();
    if (index < 0 || live[index]) continue;
    live[index] = true;
    pending.insert(pending.end(), {wires[index].next, wires[index].enable});
    for (const Read& read : wires[index].reads) pending.push_back(read.wire);
  }
  return live;
}

Module::Module(Circuit& circuit, const std::string& description, Part part) : circuit_(&circuit), index_(0) {
  circuit.modules.push_back({"", description, part});
  std::vector<Port> ports = circuit.ports;
  if (circuit.buffer.kind == detail::BufferKind::credits)
    ports.push_back({.name = "has_credit", .description = "a beat or a result may start"});
  for (const Port& port : ports) {
    info().names.insert(port.name);
    if (!port.is_input) continue;
    circuit.wires.push_back({.kind = Kind::input,
                             .name = port.name,
                             .width = port.width,
                             .anchorage = Anchorage::entry,
                             .meaning = port.description,
                             .item = wire_bits(0, 0, port.width / port.items)});
  }
}

std::string Module::claim(const std::string& name) {
  std::string candidate = name;
  for (int number = 2;; ++number) {
    const bool is_reserved = reserved_names().contains(candidate) || candidate == circuit_->name;
    if (!is_reserved && info().names.insert(candidate).second) return candidate;
    candidate = name + "_" + std::to_string(number);
  }
}

bool Module::is_whole_wire(const Expr& value) const {
  return value->op == Op::wire && value.width() == circuit_->wires[value->value].width;
}

Expr Module::item_of(const Expr& vector) const {
  return is_whole_wire(vector) ? circuit_->wires[vector->value].item : Expr();
}

double Module::arrival(const Expr& value) const {
  double latest = 0;
  for (const Read& read : reads_of(value, target().delays))
    latest = std::max(latest, circuit_->wires[read.wire].arrival + read.delay);
  return latest;
}

Expr Module::add(Wire wire, Range range, int reads_from) {
  const bool is_port = wire.kind == Kind::shared_port || wire.kind == Kind::item_port;
  const double fanout =
      is_port ? target().delays.fanout(count_of(info().count) * wire.width / wire.value.width()) : 0;
  wire.module = index_;
  if (wire.value) wire.meaning = meaning_of(wire.value);
  wire.reads = reads_of(wire.value, target().delays);
  wire.arrival = arrival(wire.value) + fanout;
  for (Read& read : wire.reads) {
    expect(circuit_->wires[read.wire].module == reads_from, "a wire is read outside its module");
    read.delay += fanout;
  }
  if (wire.kind != Kind::sink) wire.comment = std::exchange(info().pending_comment, "");
  circuit_->wires.push_back(wire);
  return reference(static_cast<int>(circuit_->wires.size()) - 1, wire, range);
}

void Module::comment(const std::string& text) { info().pending_comment = text; }

Expr Module::wire(const std::string& name, const Expr& value) {
  if (value->op == Op::constant || is_whole_wire(value)) {
    comment("");
    return value;
  }
  return add({.name = claim(name), .width = value.width(), .value = value}, value.range(), index_);
}

Expr Module::column(const std::string& name, const Expr& vector, const Expr& count, int bit) {
  const int items = count_of(count);
  if (items == 1) return vector[bit];
  if (items == vector.width() || is_uniform(vector)) return vector.low(items);
  expect(is_whole_wire(vector), "columns come from a whole wire");
  return add({.kind = Kind::column,
              .name = claim(name),
              .width = items,
              .value = vector,
              .bit = bit,
              .items = count},
             full_range(items, false), index_);
}

std::pair<Expr, Expr> Module::full_adders(const std::string& name, const Expr& terms) {
  const int count = terms.width() / 3;
  const Expr x = terms.low(count);
  const Expr y = terms.slice(count, count);
  const Expr z = terms.top(count);
  const std::size_t first = circuit_->wires.size();
  const Expr sum = wire(name + "_sum", x ^ y ^ z);
  const Expr carry = wire(name + "_carry", ~((x & y) | ((x ^ y) & z)));
  const bool has_folded = x->op == Op::constant || y->op == Op::constant || z->op == Op::constant;
  if (!has_folded) circuit_->wires[first].terms = terms;
  return {sum, carry};
}

Module Module::instantiate(const std::string& name, const std::string& description, Part part,
                           const Expr& count, const Expr& row_length) {
  expect(std::ranges::count(circuit_->modules, name, &ModuleInfo::name) == 0, "two modules have one name");
  circuit_->modules.push_back({name, description, part, index_, count, row_length});
  return {circuit_, static_cast<int>(circuit_->modules.size()) - 1};
}

Expr Module::input(const std::string& name, const Expr& parent_value) {
  if (parent_value->op == Op::constant) return parent_value;
  return add({.kind = Kind::shared_port,
              .name = claim(name),
              .width = parent_value.width(),
              .value = parent_value,
              .item = item_of(parent_value)},
             parent_value.range(), info().parent);
}

Expr Module::input_item(const std::string& name, const Expr& parent_vector, Instance::Item which) {
  const int count = count_of(info().count);
  const int row_length = count_of(info().row_length);
  const int items = which == Instance::Item::own      ? count
                    : which == Instance::Item::of_row ? count / row_length
                                                      : row_length;
  if (items == 1) return input(name, parent_vector);
  const int width = parent_vector.width() / items;
  if (is_uniform(parent_vector)) return parent_vector.low(width);
  const Expr vector = parent().wire(info().name + "_" + name, parent_vector);
  const Expr item = item_of(vector);
  return add({.kind = Kind::item_port,
              .name = claim(name),
              .width = width,
              .value = vector,
              .which = items == count ? Instance::Item::own : which,
              .item = item},
             item && item.width() == width ? item.range() : full_range(width, false), info().parent);
}

Expr Module::output(const std::string& name, const Expr& value) {
  const int count = count_of(info().count);
  const int width = value.width() * count;
  if (count == 1 && value->op == Op::constant) return value;
  if (is_uniform(value)) return repeat(any(value), width);
  Module outside = parent();
  return outside.add({.kind = Kind::gathered,
                      .name = outside.claim(circuit_->instance_name(index_) + "_" + name),
                      .width = width,
                      .value = value,
                      .port = claim(name),
                      .child = index_,
                      .item = item_of(value) ? item_of(value) : value},
                     count == 1 ? value.range() : full_range(width, false), index_);
}

Expr Module::top_input(const std::string& name) const {
  const auto found = std::ranges::find(circuit_->wires, name, &Wire::name);
  expect(found != circuit_->wires.end() && found->kind == Kind::input, "no such input port");
  return reference(static_cast<int>(found - circuit_->wires.begin()), *found,
                   full_range(found->width, false));
}

Expr Module::top_data(const std::string& name) {
  Expr port = top_input(name);
  if (!circuit_->gates_inputs) return port;
  const std::string own = "offered_" + name.substr(name.starts_with("in_") ? 3 : 0);
  auto found = std::ranges::find(circuit_->wires, own, &Wire::name);
  if (found == circuit_->wires.end()) {
    comment("Zero without a beat, so that an idle bus toggles nothing.");
    wire(own, described(port & top_input("in_valid"), meaning_of(port)));
    found = circuit_->wires.end() - 1;
    found->anchorage = Anchorage::entry;
    found->item = item_of(port);
  }
  return reference(static_cast<int>(found - circuit_->wires.begin()), *found, port.range());
}

void Module::top_output(const std::string& name, const Expr& value) {
  const auto port = std::ranges::find(circuit_->ports, name, &Port::name);
  expect(port != circuit_->ports.end() && !port->is_input, "no such output port");
  expect(value.width() <= port->width, "a value is wider than its port");
  // Logic must have a wire of its own to stand before the output register.
  const bool is_registered = circuit_->stages > 0 && circuit_->loop_steps == 0;
  const Expr result =
      is_registered && !is_wiring(value) ? wire(name.substr(name.find('_') + 1), value) : value;
  circuit_->outputs.push_back(sink(resize(result, port->width), Anchorage::exit, name));
}

int Module::sink(const Expr& value, Anchorage anchorage, const std::string& name) {
  const Wire wire{
      .kind = Kind::sink, .name = name, .width = value.width(), .value = value, .anchorage = anchorage};
  return static_cast<int>(add(wire, value.range(), index_)->value);
}

Expr Module::add_register(Kind kind, const std::string& name, int width, Anchorage anchorage,
                          const std::string& meaning) {
  return add({.kind = kind, .name = claim(name), .width = width, .anchorage = anchorage, .meaning = meaning},
             full_range(width, false), index_);
}

Expr Module::control_register(const std::string& name, int width, const std::string& meaning) {
  return add_register(Kind::control, name, width, Anchorage::entry, meaning);
}

Expr Module::loop_register(const std::string& name, int width, const std::string& meaning) {
  return add_register(Kind::loop, name, width, Anchorage::loop_start, meaning);
}

Expr Module::close(const Expr& state, const Expr& next) {
  const int index = static_cast<int>(state->value);
  const bool is_loop = circuit_->wires[index].kind == Kind::loop;
  const int next_sink = sink(resize(next, state.width()), is_loop ? Anchorage::loop_end : Anchorage::entry);
  circuit_->wires[index].next = next_sink;
  if (!is_loop) return state;
  return add({.kind = Kind::settled,
              .name = circuit_->wires[index].name,
              .width = state.width(),
              .anchorage = Anchorage::read_out,
              .meaning = circuit_->wires[index].meaning,
              .next = index},
             state.range(), index_);
}

Expr Module::hand_off(const std::string& name, const Expr& value, const Expr& enable) {
  return hold_from(Anchorage::loop_start, name, value, enable);
}

Expr Module::keep(const std::string& name, const Expr& value, const Expr& enable) {
  return hold_from(Anchorage::read_out, name, value, enable);
}

Expr Module::has_credit() const {
  return circuit_->buffer.kind == detail::BufferKind::credits ? top_input("has_credit") : Expr(1);
}

Expr Module::hold_from(Anchorage from, const std::string& name, const Expr& value, const Expr& enable) {
  if (value->op == Op::constant) return value;
  const int next_sink = sink(value, from);
  const int enable_sink = enable.is_ones() ? -1 : sink(enable, from);
  const Expr held = add_register(Kind::handoff, name, value.width(), Anchorage::read_out, meaning_of(value));
  circuit_->wires.back().next = next_sink;
  circuit_->wires.back().enable = enable_sink;
  return with_range(held, value.range());
}

void Module::drive_handshake(const Expr& emits, const Expr& busy, const Expr& steps) {
  circuit_->emits = sink(emits, Anchorage::entry);
  circuit_->busy = busy.is_zero() ? -1 : sink(busy, Anchorage::entry);
  circuit_->steps = sink(steps, Anchorage::loop_start);
}

}  // namespace mxhw::gen
