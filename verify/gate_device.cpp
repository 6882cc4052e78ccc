#include "verify/gate_device.hpp"

#include "tb/random.hpp"

namespace mxhw::tb {

GateDevice::Lanes GateDevice::Lanes::all(bool bit) {
  const Half half = Half{} - static_cast<std::uint64_t>(bit);
  return {half, half};
}

GateDevice::GateDevice(const Aig& aig, const Layout& layout, int mutants, std::uint64_t seed)
    : aig_(aig),
      mutants_(mutants),
      specified_(layout),
      nodes_(aig.nodes()),
      next_latches_(aig.latches.size()) {
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    for (int bit = 0; bit < port.width; ++bit) {
      (port.is_input ? inputs_ : outputs_)
          .push_back({layout.fields[i].first_word + bit / detail::word_bits, bit % detail::word_bits,
                      aig.ports.at(port.name).at(bit)});
    }
  }
  for (int mutant = 1; mutant <= mutants; ++mutant) {
    for (int bit = 0; (mutant >> bit) != 0; ++bit) {
      if ((mutant >> bit) % 2 == 1) nodes_[aig.ports.at(mutant_port).at(bit) / 2].set(mutant);
    }
  }
  evaluate(sort_gates());
  Random random(seed);
  for (Lanes& latch : next_latches_) latch = Lanes::all(random.one_in(2));
}

inline GateDevice::Lanes GateDevice::value(Literal literal) const {
  const Lanes& node = nodes_[literal / 2];
  const Lanes inversion = Lanes::all(literal % 2 == 1);
  return {node.low ^ inversion.low, node.high ^ inversion.high};
}

// Returns the gates that read only the choice of mutant, and so never change.
GateDevice::Gates GateDevice::sort_gates() {
  enum Source : std::uint8_t { fixed, data, state };
  std::vector<Source> sources(aig_.nodes(), state);
  std::fill_n(sources.begin(), aig_.first_latch(), fixed);
  for (const Pin& pin : inputs_) sources[pin.literal / 2] = data;
  if (aig_.ports.contains("clk")) sources[clock_node()] = state;
  Gates fixed_gates;
  auto node = static_cast<std::uint32_t>(aig_.first_gate());
  for (const Aig::Gate& gate : aig_.gates) {
    const Source source = sources[node] = std::max(sources[gate.a / 2], sources[gate.b / 2]);
    (source == fixed  ? fixed_gates
     : source == data ? data_gates_
                      : state_gates_)
        .push_back({gate.a, gate.b, node++});
  }
  return fixed_gates;
}

void GateDevice::evaluate(const Gates& gates) {
  for (const Gate& gate : gates) {
    const Lanes a = value(gate.a);
    const Lanes b = value(gate.b);
    nodes_[gate.node] = {a.low & b.low, a.high & b.high};
  }
}

void GateDevice::step() {
  std::copy(next_latches_.begin(), next_latches_.end(),
            nodes_.begin() + static_cast<std::ptrdiff_t>(aig_.first_latch()));
  evaluate(state_gates_);
  for (std::size_t i = 0; i < next_latches_.size(); ++i) next_latches_[i] = value(aig_.latches[i]);
}

void GateDevice::settle(const Word* inputs, Word* outputs) {
  for (const Pin& pin : inputs_) nodes_[pin.literal / 2] = Lanes::all((inputs[pin.word] >> pin.bit) % 2 == 1);
  evaluate(data_gates_);
  step();
  for (const Pin& pin : outputs_) {
    outputs[pin.word] = (outputs[pin.word] & ~(Word{1} << pin.bit)) | Word{value(pin.literal).get(0)}
                                                                          << pin.bit;
  }
  if (mutants_ == 0) return;

  const Words& checked = specified_.of_pins(outputs);
  for (const Pin& pin : outputs_) {
    if ((checked[pin.word] >> pin.bit) % 2 == 0) continue;
    const Lanes differing = value(pin.literal ^ (outputs[pin.word] >> pin.bit) % 2);
    killed_ = {killed_.low | differing.low, killed_.high | differing.high};
  }
}

void GateDevice::raise_clock() {
  if (aig_.steps_whole_clocks) return;
  nodes_[clock_node()] = Lanes::all(true);
  step();
}

std::vector<int> GateDevice::survivors() const {
  std::vector<int> alive;
  for (int mutant = 1; mutant <= mutants_; ++mutant) {
    if (!killed_.get(mutant)) alive.push_back(mutant);
  }
  return alive;
}

}  // namespace mxhw::tb
