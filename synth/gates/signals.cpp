#include "synth/gates/signals.hpp"

#include <algorithm>
#include <mxhw/error.hpp>
#include <utility>

namespace mxhw::synth::gates {
namespace {

// A macro has two clocks. Where it sets the period, about this much of its access lies in the second.
constexpr float late_share = 1.F / 3;

void connect(const Netlist& netlist, ByEdge<float> Pin::*load, std::vector<Signal>& nets) {
  for (int index = 0; index < std::ssize(netlist.gates); ++index) {
    const Gate& gate = netlist.gates[index];
    for (int pin = 0; pin < gate.cell->pin_count(); ++pin) {
      Signal& net = nets[gate.nets[pin]];
      if (pin >= gate.cell->inputs) {
        net.driver = {index, pin};
        continue;
      }
      net.sinks.push_back({index, pin});
      for (const int edge : {0, 1}) net.load[edge] += (gate.cell->pins[pin].*load)[edge];
    }
  }
  for (const Bus& port : netlist.ports) {
    for (const int net : port.nets) {
      nets[net].output_ports += port.is_input ? 0 : 1;
      for (const int edge : {0, 1}) {
        nets[net].load[edge] += port.load;
        if (port.is_input) nets[net].arrival[edge] = late_share * port.time;
      }
    }
  }
}

void mark_clock(const Netlist& netlist, std::vector<Signal>& nets, int net) {
  if (std::exchange(nets[net].is_clock, true)) return;
  for (const Terminal& sink : nets[net].sinks) {
    const Gate& gate = netlist.gates[sink.gate];
    if (gate.cell->storage && !gate.cell->clock_gate) continue;
    for (int pin = gate.cell->inputs; pin < gate.cell->pin_count(); ++pin)
      mark_clock(netlist, nets, gate.nets[pin]);
  }
}

std::vector<int> in_order(const Netlist& netlist, const std::vector<Signal>& nets) {
  std::vector<int> order;
  std::vector<int> awaited(netlist.gates.size());
  for (int index = 0; index < std::ssize(netlist.gates); ++index) {
    const Gate& gate = netlist.gates[index];
    for (int pin = 0; pin < gate.cell->inputs && !gate.cell->storage; ++pin)
      awaited[index] += nets[gate.nets[pin]].driver.gate >= 0 ? 1 : 0;
    if (awaited[index] == 0) order.push_back(index);
  }
  for (std::size_t done = 0; done < order.size(); ++done) {
    const Gate& gate = netlist.gates[order[done]];
    for (int pin = gate.cell->inputs; pin < gate.cell->pin_count(); ++pin) {
      for (const Terminal& sink : nets[gate.nets[pin]].sinks) {
        if (--awaited[sink.gate] == 0) order.push_back(sink.gate);
      }
    }
  }
  if (order.size() < netlist.gates.size()) throw Error("the netlist has a loop of logic");
  return order;
}

}  // namespace

Signals::Signals(const Netlist& netlist, const CellLibrary& library, const Cell* input_driver)
    : nets(netlist.net_names.size()) {
  connect(netlist, input_driver != nullptr ? &Pin::worst_capacitance : &Pin::capacitance, nets);
  if (const Bus* clock = netlist.port("clk")) mark_clock(netlist, nets, clock->nets[0]);
  for (auto net = nets.begin() + Netlist::constants; net != nets.end(); ++net) {
    for (const int edge : {0, 1}) net->load[edge] += library.wire_capacitance(net->fanout());
    if (input_driver == nullptr || net->driver.gate >= 0 || net->is_clock) continue;
    for (const Arc& arc : input_driver->arcs) {
      net->arrival[arc.to_edge] += arc.delay(0, net->load[arc.to_edge]) - arc.delay(0, 0);
      net->slew[arc.to_edge] = arc.slew(0, net->load[arc.to_edge]);
    }
  }
  order = in_order(netlist, nets);
  for (const int index : order) {
    const Gate& gate = netlist.gates[index];
    for (const Arc& arc : gate.cell->arcs) {
      const Signal& from = nets[gate.nets[arc.from]];
      Signal& to = nets[gate.nets[arc.to]];
      if (to.is_clock) continue;
      const float slew = from.slew[arc.from_edge];
      const int edge = arc.to_edge;
      to.arrival[edge] =
          std::max(to.arrival[edge], from.arrival[arc.from_edge] + arc.delay(slew, to.load[edge]));
      to.slew[edge] = std::max(to.slew[edge], arc.slew(slew, to.load[edge]));
    }
  }
}

}  // namespace mxhw::synth::gates
