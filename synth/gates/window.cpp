#include "synth/gates/window.hpp"

#include <algorithm>

namespace mxhw::synth::gates {
namespace {

constexpr std::size_t most_leaves = truth_of_variable.size();
constexpr std::size_t most_nets = 14;
constexpr std::size_t most_sinks_searched = 6;

class Finder {
 public:
  Finder(const Netlist& netlist, const Signals& signals, int root)
      : netlist_(netlist), signals_(signals), root_(root), leaves_{root} {}

  // Each step opens the leaf that adds the fewest others, so that paths which meet again fall inside.
  bool grow() {
    while (cone_.size() + leaves_.size() <= most_nets) {
      auto best = leaves_.end();
      std::size_t fewest = most_leaves + 2 - leaves_.size();
      for (auto leaf = leaves_.begin(); leaf != leaves_.end(); ++leaf) {
        const Gate* gate = driver(*leaf);
        if (gate == nullptr) continue;
        const auto added = static_cast<std::size_t>(
            std::count_if(gate->nets.begin(), gate->nets.end() - 1, [&](int net) { return !has(net); }));
        if (added >= fewest) continue;
        fewest = added;
        best = leaf;
      }
      if (best == leaves_.end()) break;
      const Gate& gate = *driver(cone_.emplace_back(*best));
      leaves_.erase(best);
      for (const int net : gate.nets) {
        if (net >= std::ssize(signals_.nets)) return false;
        if (!has(net)) leaves_.push_back(net);
      }
    }
    return !cone_.empty();
  }

  Truth simulate() {
    for (const int leaf : leaves_) known_.push_back({leaf, truth_of_variable[known_.size()]});
    const Truth truth = truth_of(root_);
    known_.pop_back();
    std::ranges::reverse(known_);
    return truth;
  }

  // Gates beside the cone may already have much of what the root needs.
  std::vector<Window::Known> with_neighbours() {
    for (std::size_t index = 0; index < known_.size() && known_.size() < most_nets; ++index) {
      const std::vector<Terminal>& sinks = signals_.nets[known_[index].net].sinks;
      for (std::size_t sink = 0; sinks.size() <= most_sinks_searched && sink < sinks.size(); ++sink) {
        const Gate& gate = netlist_.gates[sinks[sink].gate];
        if (gate.cell == nullptr || !is_plain_logic(*gate.cell) || gate.nets.back() == root_) continue;
        if (std::all_of(gate.nets.begin(), gate.nets.end() - 1,
                        [&](int net) { return find(net) != known_.end(); }))
          truth_of(gate.nets.back());
      }
    }
    return std::move(known_);
  }

 private:
  const Gate* driver(int net) const {
    const int index = signals_.nets[net].driver.gate;
    return index >= 0 && is_plain_logic(*netlist_.gates[index].cell) ? &netlist_.gates[index] : nullptr;
  }

  bool has(int net) const { return std::ranges::count(leaves_, net) + std::ranges::count(cone_, net) > 0; }

  std::vector<Window::Known>::const_iterator find(int net) const {
    return std::ranges::find(known_, net, &Window::Known::net);
  }

  Truth truth_of(int net) {
    if (const auto found = find(net); found != known_.end()) return found->truth;
    const Gate& gate = *driver(net);
    std::array<Truth, most_leaves> inputs{};
    for (int pin = 0; pin < gate.cell->inputs; ++pin) inputs[pin] = truth_of(gate.nets[pin]);
    known_.push_back({net, output_of(*gate.cell, inputs)});
    return known_.back().truth;
  }

  const Netlist& netlist_;
  const Signals& signals_;
  int root_;
  std::vector<int> leaves_;
  std::vector<int> cone_;
  std::vector<Window::Known> known_;
};

}  // namespace

Window::Window(const Netlist& netlist, const Signals& signals, int root) {
  Finder finder(netlist, signals, root);
  if (!finder.grow()) return;
  of_root = finder.simulate();
  others = finder.with_neighbours();
}

}  // namespace mxhw::synth::gates
