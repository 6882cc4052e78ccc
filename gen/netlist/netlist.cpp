#include "gen/netlist/netlist.hpp"

#include <algorithm>

namespace mxhw::gen {

int Netlist::add(Net net) {
  nets.push_back(std::move(net));
  return static_cast<int>(nets.size()) - 1;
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

void for_each_read(const Netlist& netlist, const Statement& statement,
                   const std::function<void(int, int, int)>& visit) {
  const auto read = [&](const Expr& value) {
    for_each_node(value, [&](const Expr& x) {
      if (x->op == Op::wire) visit(static_cast<int>(x->value), x->lsb, x.width());
    });
  };
  std::visit(Overloaded{[](const Heading&) {}, [](const Declare&) {},
                        [&](const Assign& assign) { read(assign.value); },
                        [&](const Gather& gather) {
                          for (const Gather::Column& column : gather.columns) {
                            for (int item = 0; item < netlist.nets[column.net].width; ++item) {
                              visit(column.vector,
                                    item * column.item_width + column.bit - netlist.nets[column.vector].lsb,
                                    1);
                            }
                          }
                        },
                        [&](const Registers& registers) {
                          for (const Expr& control : {registers.clock, registers.reset_n, registers.enable})
                            read(control);
                          for (const Registers::Load& load : registers.loads) read(load.value);
                        },
                        [&](const Instance& instance) {
                          for (const Instance::Connection& connection : instance.connections) {
                            if (connection.direction == Direction::input) read(connection.value);
                          }
                        }},
             statement);
}

}  // namespace mxhw::gen
