#include "synth/flow/netlist_device.hpp"

#include <fmt/format.h>

#include "support/process.hpp"
#include "tb/bench.hpp"

namespace mxhw::synth {

NetlistDevice::NetlistDevice(const gates::Netlist& netlist, const gates::CellLibrary& library,
                             const tb::Layout& layout, std::optional<std::uint64_t> seed)
    : simulator_(netlist, library, seed), clock_(netlist.port("clk")) {
  for (std::size_t i = 0; i < layout.ports.size(); ++i) {
    const Port& port = layout.ports[i];
    const gates::Bus* bus = netlist.port(port.name);
    if (bus == nullptr || std::ssize(bus->nets) != port.width)
      throw Error(fmt::format("the netlist lacks the port {}", port.name));
    for (int bit = 0; bit < port.width && bus != clock_; ++bit) {
      (port.is_input ? inputs_ : outputs_)
          .push_back({layout.fields[i].first_word + bit / detail::word_bits, bit % detail::word_bits,
                      bus->nets[bit]});
    }
  }
}

void NetlistDevice::set_clock(bool level) {
  if (clock_ != nullptr) simulator_.set(clock_->nets[0], level);
}

void NetlistDevice::set_inputs(const tb::Word* inputs) {
  for (const Joint& joint : inputs_) simulator_.set(joint.net, (inputs[joint.word] >> joint.bit & 1) != 0);
}

void NetlistDevice::settle(const tb::Word* inputs, tb::Word* outputs) {
  set_clock(false);
  set_inputs(inputs);
  simulator_.settle();
  for (const Joint& joint : outputs_) {
    outputs[joint.word] &= ~(tb::Word{1} << joint.bit);
    outputs[joint.word] |= tb::Word{simulator_.get(joint.net)} << joint.bit;
  }
}

void NetlistDevice::raise_clock() {
  set_clock(true);
  simulator_.settle();
}

void NetlistDevice::clock_in(const tb::Word* inputs, tb::Word* outputs) {
  set_inputs(inputs);
  raise_clock();
  settle(inputs, outputs);
}

std::uint64_t check_against_model(const gates::Netlist& netlist, const gates::CellLibrary& library, Unit unit,
                                  const Config& config) {
  constexpr std::uint64_t seed = 1;
  // Fewer beats for a large netlist, whose cells mostly repeat.
  const std::uint64_t beats = std::clamp<std::uint64_t>(5'000'000 / (netlist.gates.size() + 1), 100, 1000);
  NetlistDevice device(netlist, library, tb::Layout(unit, config), seed);
  const tb::Result result =
      tb::Bench(device, unit, config, seed).run(tb::random_stimulus(unit, config, seed, beats));
  if (!result.passed()) throw support::ToolError("the netlist differs from the model", result.mismatch);
  return result.counts.vectors;
}

}  // namespace mxhw::synth
