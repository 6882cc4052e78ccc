#include "gen/pipeline/signals.hpp"

#include <algorithm>
#include <limits>

namespace mxhw::gen {
namespace {

struct BitSpan {
  int lsb = std::numeric_limits<int>::max();
  int end = 0;
};

// For each wire, and each slot after its own, the bits that are read then or later.
std::vector<std::vector<BitSpan>> needed_later(const Circuit& circuit, const Schedule& schedule) {
  std::vector<std::vector<BitSpan>> needed(circuit.wires.size());
  for (std::size_t index = 0; index < circuit.wires.size(); ++index) {
    const Wire& wire = circuit.wires[index];
    if (schedule.slot[index] < 0) continue;
    for (const Read& read : wire.reads) {
      BitSpan bits{read.lsb, read.lsb + read.width};
      if (wire.kind == Kind::column) bits = {wire.bit, read.width - read.width / wire.width + wire.bit + 1};
      const std::size_t delay = schedule.slot[index] - schedule.slot[read.wire];
      std::vector<BitSpan>& copies = needed[read.wire];
      copies.resize(std::max(copies.size(), delay));
      for (std::size_t i = 0; i < delay; ++i)
        copies[i] = {std::min(copies[i].lsb, bits.lsb), std::max(copies[i].end, bits.end)};
    }
  }
  return needed;
}

}  // namespace

Signals::Signals(const Circuit& circuit, const Schedule& schedule, int module, bool spans_slots,
                 Netlist& netlist)
    : circuit_(circuit), schedule_(schedule), netlist_(netlist) {
  const std::vector<std::vector<BitSpan>> needed = needed_later(circuit, schedule);
  for (int index = 0; index < static_cast<int>(circuit.wires.size()); ++index) {
    const Wire& wire = circuit.wires[index];
    int slot = schedule.slot[index];
    if (wire.module != module || wire.kind == Kind::sink || (slot < 0 && wire.kind != Kind::input)) continue;
    const std::string name = wire.name + (wire.kind == Kind::loop ? "_q"
                                          : spans_slots           ? schedule.suffix(slot)
                                                                  : "");
    const int own = wire.kind == Kind::settled
                        ? of(wire.next)[0]
                        : netlist.add({name, wire.width, wire.is_state() ? wire.meaning : ""});
    std::vector<int>& nets = nets_[index] = {own};
    for (const BitSpan& bits : needed[index]) {
      const bool is_one_bit_of_word = wire.width > 1 && bits.end - bits.lsb == 1;
      const std::string stem = is_one_bit_of_word ? wire.name + "_bit" + std::to_string(bits.lsb) : wire.name;
      nets.push_back(netlist.add(
          {.name = stem + schedule.suffix(++slot), .width = bits.end - bits.lsb, .lsb = bits.lsb}));
    }
  }
}

Expr Signals::read(const Expr& value, int slot) const {
  return rewired(value, [&](int wire, int lsb, int width) {
    const int net = at(wire, slot);
    return wire_bits(net, lsb - netlist_.nets[net].lsb, width);
  });
}

}  // namespace mxhw::gen
