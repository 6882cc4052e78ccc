#include "synth/flow/netlist_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/process.hpp"
#include "synth/flow/memories.hpp"
#include "synth/flow/throughput.hpp"
#include "tb/bench.hpp"
#include "tb/engine/host.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::synth {
namespace {

// A list of two, with whole and partial panels. Between them they use the bias, the ReLU, floats and MX
// output.
std::uint64_t run_small_jobs(tb::Device& device, const Config& config, std::uint64_t seed) {
  tb::Random random(seed);
  tb::EngineHost host(device, config, seed);
  const std::size_t rows = config.rows + 1;
  const std::size_t tokens = config.cols + 1;
  const std::size_t depth =
      values_in_a_run({Unit::engine, config}, 2 * config.block_size) / (config.double_rate ? 2 : 1);
  const auto matrix = [&](std::size_t count, std::size_t length) {
    return tb::gaussian_matrix({count, length}, random.next());
  };
  std::vector<tb::Layer> layers(2, {matrix(rows, depth), matrix(tokens, depth), matrix(rows, 1).values});
  layers[1].mode = engine_mode::mx | engine_mode::relu | engine_mode::load_bf16;
  layers[1].offsets = matrix(depth, 1).values;
  for (std::size_t i = 0; i < depth; ++i)
    layers[1].gains.push_back(static_cast<std::uint8_t>(random.between(100, 140)));
  host.run(tb::lay_out(config, layers, random, true), {});
  return host.clocks();
}

}  // namespace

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
  constexpr std::string_view read_data = "read_data";
  for (const gates::Bus& port : netlist.ports) {
    if (!port.name.starts_with(memory_port_prefix) || !port.name.ends_with(read_data)) continue;
    const auto pin = [&](const char* name) {
      return netlist.port(port.name.substr(0, port.name.size() - read_data.size()) + name);
    };
    memories_.push_back({pin("writes"), pin("reads"), pin("address"), pin("write_data"), &port});
  }
}

void NetlistDevice::clock_memory(Memory& memory) {
  const auto levels = [&](const gates::Bus* bus) {
    std::vector<bool> bits;
    for (const int net : bus->nets) bits.push_back(simulator_.get(net));
    return bits;
  };
  if (levels(memory.reads)[0]) {
    const std::vector<bool>& word = memory.words[levels(memory.address)];
    for (std::size_t bit = 0; bit < word.size(); ++bit)
      simulator_.set(memory.read_data->nets[bit], word[bit]);
  }
  if (levels(memory.writes)[0]) memory.words[levels(memory.address)] = levels(memory.write_data);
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
  for (Memory& memory : memories_) clock_memory(memory);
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
  try {
    if (Point{unit, config}.has_bus()) return run_small_jobs(device, config, seed);
  } catch (const tb::Mismatch& mismatch) {
    throw support::ToolError("the netlist differs from the model", mismatch.what());
  }
  const tb::Result result =
      tb::Bench(device, unit, config, seed).run(tb::random_stimulus(unit, config, seed, beats));
  if (!result.passed()) throw support::ToolError("the netlist differs from the model", result.mismatch);
  return result.counts.vectors;
}

}  // namespace mxhw::synth
