#include "gen/netlist/tidy.hpp"

#include <algorithm>

namespace mxhw::gen {
namespace {

// Whatever read or drove `from` now reads or drives `to`.
void merge_nets(Netlist& netlist, int from, int to) {
  const auto moved = [=](int net) { return net == from ? to : net; };
  const auto read = [&](const Expr& value) {
    return rewired(value, [&](int net, int lsb, int width) { return wire_bits(moved(net), lsb, width); });
  };
  for (auto* statements : {&netlist.statements, &netlist.checks}) {
    for (Statement& statement : *statements) {
      rewrite(statement, read, moved);
      auto* loop = std::get_if<ForEach>(&statement);
      if (loop != nullptr && loop->strides.contains(from))
        loop->strides[to] = loop->strides.extract(from).mapped();
    }
  }
}

// Whether the two nets of a plain copy could become one, which they then have.
bool merge_copy(Netlist& netlist, const Assign& copy) {
  const int source = whole_net(netlist, copy.value);
  if (source < 0) return false;
  const Net& from = netlist.nets[source];
  const bool holds_state = !from.comment.empty();
  const bool is_fragment = from.lsb > 0;  // of a word, whose name no longer fits it
  const bool is_output = netlist.nets[copy.net].direction == Direction::output;
  if (is_output && (from.direction != Direction::internal || holds_state)) return false;
  if (is_output || is_fragment) {
    merge_nets(netlist, source, copy.net);
  } else {
    merge_nets(netlist, copy.net, source);
  }
  return true;
}

// A slice that only one port takes is clearer at that port.
bool move_to_port(Netlist& netlist, const Assign& slice) {
  if (slice.value->op != Op::wire || netlist.nets[slice.net].direction != Direction::internal) return false;
  int reads = 0;
  Instance::Connection* taker = nullptr;
  for (Statement& statement : netlist.statements) {
    for_each_read(statement, [&](int net, int, int) { reads += net == slice.net ? 1 : 0; });
    auto* instance = std::get_if<Instance>(&statement);
    if (instance == nullptr) continue;
    for (Instance::Connection& connection : instance->connections) {
      if (whole_net(netlist, connection.value) == slice.net && connection.width == slice.value.width())
        taker = &connection;
    }
  }
  if (reads != 1 || taker == nullptr) return false;
  taker->value = slice.value;
  return true;
}

void drop_copies(Netlist& netlist) {
  for (std::size_t index = 0; index < netlist.statements.size();) {
    const auto* found = std::get_if<Assign>(&netlist.statements[index]);
    if (found != nullptr && (merge_copy(netlist, Assign(*found)) || move_to_port(netlist, *found))) {
      netlist.statements.erase(netlist.statements.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
      ++index;
    }
  }
}

bool is_trivial(const Netlist& netlist) {
  int operations = 0;
  for (const Statement& statement : netlist.statements) {
    const auto* assign = std::get_if<Assign>(&statement);
    if (assign == nullptr || netlist.nets[assign->net].direction != Direction::output) return false;
    bool reads_output = false;
    for_each_read(statement, [&](int net, int, int) {
      reads_output = reads_output || netlist.nets[net].direction == Direction::output;
    });
    if (reads_output) return false;
    operations += is_wiring(assign->value) ? 0 : 1;
  }
  return netlist.hand_written.empty() && operations <= 1;
}

bool can_dissolve(const Instance& instance) {
  return std::ranges::all_of(instance.connections, [](const Instance::Connection& connection) {
    return is_wiring(connection.value) && connection.item == Instance::Item::own;
  });
}

// The statements that do in the parent what an instance of a trivial module does.
std::vector<Statement> dissolved(const Instance& instance, const Netlist& child) {
  const auto at = [&](int port) -> const Instance::Connection& {
    return *std::ranges::find(instance.connections, child.nets[port].name, &Instance::Connection::port);
  };
  std::vector<Statement> statements;
  ForEach loop{instance.count, {}, {}};
  for (const Statement& statement : child.statements) {
    const auto& assign = std::get<Assign>(statement);
    const Expr& target = at(assign.net).value;
    const auto net = static_cast<int>(target->value);
    if (const int input = whole_net(child, assign.value);
        input >= 0 && at(input).value.width() == target.width()) {
      statements.emplace_back(Assign{net, at(input).value});
      continue;
    }
    const Expr value = rewired(assign.value, [&](int port, int lsb, int width) {
      const Instance::Connection& connection = at(port);
      if (connection.width < connection.value.width())
        loop.strides[static_cast<int>(connection.value->value)] = connection.width;
      return connection.value.slice(lsb, width);
    });
    if (count_of(instance.count) == 1) {
      statements.emplace_back(Assign{net, value});
    } else {
      loop.assigns.push_back({net, value});
    }
  }
  if (!loop.assigns.empty()) statements.emplace_back(loop);
  return statements;
}

void dissolve_trivial_children(Netlist& parent, const Hierarchy& modules) {
  std::vector<Statement> statements;
  for (const Statement& statement : parent.statements) {
    const auto* instance = std::get_if<Instance>(&statement);
    const auto child =
        instance == nullptr ? modules.end() : std::ranges::find(modules, instance->module, &Netlist::name);
    if (child == modules.end() || !is_trivial(*child) || !can_dissolve(*instance)) {
      statements.push_back(statement);
    } else {
      std::ranges::move(dissolved(*instance, *child), std::back_inserter(statements));
    }
  }
  parent.statements = std::move(statements);
}

}  // namespace

void tidy(Hierarchy& modules) {
  std::vector<std::string> wanted{modules.back().name};
  for (Netlist& netlist : modules) {
    dissolve_trivial_children(netlist, modules);
    drop_copies(netlist);
    std::ranges::copy(netlist.children(), std::back_inserter(wanted));
  }
  std::erase_if(modules,
                [&](const Netlist& netlist) { return std::ranges::count(wanted, netlist.name) == 0; });
}

}  // namespace mxhw::gen
