#include "gen/netlist/netlist.hpp"

#include <algorithm>

namespace mxhw::gen {

int Netlist::add(Net net) {
  nets.push_back(std::move(net));
  return static_cast<int>(nets.size()) - 1;
}

int Netlist::find(const std::string& net) const {
  const auto found = std::ranges::find(nets, net, &Net::name);
  expect(found != nets.end(), "no such net");
  return static_cast<int>(found - nets.begin());
}

Expr Netlist::read(int net) const { return wire_bits(net, 0, nets[net].width); }

std::vector<std::string> Netlist::children() const {
  std::vector<std::string> found;
  for (const Statement& statement : statements) {
    const auto* instance = std::get_if<Instance>(&statement);
    if (instance != nullptr && std::ranges::count(found, instance->module) == 0)
      found.push_back(instance->module);
  }
  return found;
}

void rename_module(Hierarchy& modules, const std::string& from, const std::string& to) {
  for (Netlist& netlist : modules) {
    if (netlist.name == from) netlist.name = to;
    for (Statement& statement : netlist.statements) {
      auto* instance = std::get_if<Instance>(&statement);
      if (instance != nullptr && instance->module == from) instance->module = to;
    }
  }
}

int whole_net(const Netlist& netlist, const Expr& value) {
  const bool is_whole = value->op == Op::wire && value.width() == netlist.nets[value->value].width;
  return is_whole ? static_cast<int>(value->value) : -1;
}

void rewrite(Statement& statement, const std::function<Expr(const Expr&)>& read,
             const std::function<int(int)>& driven) {
  const auto rewrite_all = [&](std::vector<Assign>& assigns) {
    for (Assign& assign : assigns) assign = {driven(assign.net), read(assign.value)};
  };
  const auto rewrite_connection = [&](Instance::Connection& connection) {
    const Expr& value = connection.value;
    connection.value = connection.direction == Direction::input
                           ? read(value)
                           : wire_bits(driven(static_cast<int>(value->value)), 0, value.width());
  };
  std::visit(
      Overloaded{[](Comment&) {},
                 [&](Assign& assign) {
                   assign = {driven(assign.net), read(assign.value)};
                 },
                 [&](ForEach& loop) { rewrite_all(loop.assigns); },
                 [&](Registers& registers) {
                   for (Expr* control : {&registers.clock, &registers.reset, &registers.enable}) {
                     if (*control) *control = read(*control);
                   }
                   rewrite_all(registers.loads);
                 },
                 [&](Instance& instance) { std::ranges::for_each(instance.connections, rewrite_connection); },
                 [&](Assertions& assertions) {
                   assertions.clock = read(assertions.clock);
                   for (Assertions::Rule& rule : assertions.rules) rule.is_broken = read(rule.is_broken);
                 }},
      statement);
}

void for_each_read(const Statement& statement, const std::function<void(int, int, int)>& visit) {
  const auto* loop = std::get_if<ForEach>(&statement);
  const auto visit_items = [&](const Expr& x) {
    if (x->op != Op::wire) return;
    const auto net = static_cast<int>(x->value);
    const int stride = loop != nullptr && loop->strides.contains(net) ? loop->strides.at(net) : 0;
    for (int item = 0; item < (stride > 0 ? count_of(loop->count) : 1); ++item)
      visit(net, x->lsb + item * stride, x.width());
  };
  Statement copy = statement;
  rewrite(
      copy,
      [&](const Expr& value) {
        for_each_node(value, visit_items);
        return value;
      },
      std::identity());
}

std::vector<int> driven_nets(const Statement& statement) {
  std::vector<int> nets;
  Statement copy = statement;
  rewrite(copy, std::identity(), [&](int net) { return nets.emplace_back(net); });
  return nets;
}

}  // namespace mxhw::gen
