#include "synth/gates/refine.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "synth/gates/prices.hpp"
#include "synth/gates/rewrite.hpp"
#include "synth/gates/variants.hpp"

namespace mxhw::synth::gates {
namespace {

constexpr int rounds = 80;
// Every fourth round rebuilds gates, once the first buffers are placed and while there is time to size them.
constexpr int rewriting_interval = 4;
constexpr int first_rewriting = 8;
constexpr int last_rewriting = 48;
// Early rounds price many paths and change many gates; late ones few of each.
constexpr float first_sharpness = 30;
constexpr float last_sharpness = 50;
constexpr float first_activity = 0.6F;
constexpr float last_activity = 0.1F;

using Variants = std::map<const Cell*, std::vector<Variant>>;

// Some of a net's sinks.
struct Group {
  std::size_t count = 0;
  ByEdge<float> pin_load{};
  Demand demand{};
};

// One pass of changes, all priced before the first. A net takes part in at most one.
class Round {
 public:
  Round(Netlist& netlist, const CellLibrary& library, Variants& variants,
        const std::vector<const Cell*>& buffers, float sharpness, Memory& memory)
      : netlist_(netlist),
        library_(library),
        variants_(variants),
        buffers_(buffers),
        memory_(memory),
        signals_(netlist, library, buffers[0]),
        prices_(netlist, signals_, *buffers[0], sharpness, memory),
        is_taken_(signals_.nets.size()) {}

  double cost() const { return prices_.cost(); }

  void improve(float activity, std::mt19937& random) {
    for (int net = Netlist::constants; net < std::ssize(signals_.nets); ++net) {
      const Signal& signal = signals_.nets[net];
      if (static_cast<float>(random() % 1000) >= 1000 * activity || signal.is_clock || signal.fanout() == 0 ||
          is_taken_[net])
        continue;
      if (signal.driver.gate >= 0 && netlist_.gates[signal.driver.gate].cell->is_buffer() &&
          (bypass(net) || trade_sink(net)))
        continue;
      if (random() % 2 == 0 ? resize(net) || split(net) : split(net) || resize(net)) is_taken_[net] = true;
    }
    drop_removed_gates();
  }

  void rewrite_with(const Forms& forms) {
    rewrite(netlist_, library_, forms, signals_, prices_, memory_);
    drop_removed_gates();
  }

 private:
  void drop_removed_gates() {
    for (std::size_t index = netlist_.gates.size(); index-- > 0;) {
      if (netlist_.gates[index].cell != nullptr) continue;
      std::swap(netlist_.gates[index], netlist_.gates.back());
      std::swap(memory_.gates[index], memory_.gates.back());
      netlist_.gates.pop_back();
      memory_.gates.pop_back();
    }
  }

  // What a net's load gains with these sinks, or loses without them.
  ByEdge<float> load_change(int net, const Group& group, int sign, const Pin* new_sink = nullptr) const {
    const std::size_t fanout = signals_.nets[net].fanout();
    const float wire =
        library_.wire_capacitance(fanout + sign * group.count + (new_sink != nullptr ? 1 : 0)) -
        library_.wire_capacitance(fanout);
    ByEdge<float> change{};
    for (const int edge : {0, 1})
      change[edge] =
          wire + sign * group.pin_load[edge] + (new_sink != nullptr ? new_sink->worst_capacitance[edge] : 0);
    return change;
  }

  // The price of a group's getting its signal with these arrivals and slews, and by how much it would be
  // later.
  std::pair<double, float> price_of_signal(const Group& group, const Signal& before,
                                           const Signal& after) const {
    double price = 0;
    float later = -prices_.period;
    for (const int edge : {0, 1}) {
      price += group.demand.of_delay[edge] * (after.arrival[edge] - before.arrival[edge]) +
               group.demand.of_slew[edge] * (after.slew[edge] - before.slew[edge]);
      later = std::max(later, after.arrival[edge] - before.arrival[edge]);
    }
    return {price, later};
  }

  void add(Group& group, Terminal sink) const {
    ++group.count;
    for (const int edge : {0, 1}) group.pin_load[edge] += pin_load(sink)[edge];
    group.demand += prices_.pins[sink.gate][sink.pin];
  }

  ByEdge<float> pin_load(Terminal sink) const {
    return netlist_.gates[sink.gate].cell->pins[sink.pin].worst_capacitance;
  }

  // An earlier change of this round may have moved a sink, or its pin.
  bool is_as_priced(int net) const {
    return !is_taken_[net] && std::ranges::all_of(signals_.nets[net].sinks, [&](const Terminal& sink) {
      const Gate& gate = netlist_.gates[sink.gate];
      return gate.cell != nullptr && gate.nets[sink.pin] == net;
    });
  }

  // Whether the gate still has the nets that it was priced with.
  bool is_as_priced(const Gate& gate) const {
    return std::ranges::all_of(gate.nets, [&](int net) { return net < std::ssize(is_taken_); });
  }

  bool resize(int net) {
    const int index = signals_.nets[net].driver.gate;
    if (index < 0 || !is_as_priced(netlist_.gates[index])) return false;
    Gate& gate = netlist_.gates[index];
    const std::vector<Variant>& variants = variants_for(gate.cell);
    const auto [present, arrival] = price_as(index, variants[0]);
    const Variant* best = nullptr;
    double least = present;
    for (auto variant = variants.begin() + 1; variant != variants.end(); ++variant) {
      const auto [price, new_arrival] = price_as(index, *variant);
      if (price >= least || !prices_.allows(new_arrival - arrival, prices_.nets[net].demand)) continue;
      least = price;
      best = &*variant;
    }
    if (best == nullptr) return false;
    const Gate old = gate;
    const std::vector<PinMemory> old_memory = memory_.gates[index];
    gate.cell = best->cell;
    for (int pin = 0; pin < gate.cell->inputs; ++pin) {
      gate.nets[pin] = old.nets[best->old_pins[pin]];
      memory_.gates[index][pin] = old_memory[best->old_pins[pin]];
    }
    return true;
  }

  const std::vector<Variant>& variants_for(const Cell* cell) {
    const auto [found, is_new] = variants_.try_emplace(cell);
    if (is_new) found->second = variants_of(*cell, library_);
    return found->second;
  }

  // The price of a gate's area, arcs and inputs as that variant, and its latest arrival.
  std::pair<double, float> price_as(int index, const Variant& variant) const {
    const Gate& gate = netlist_.gates[index];
    double price = variant.cell->area / prices_.area;
    float arrival = 0;
    std::array<ByEdge<float>, most_variables> slews{};
    for (const Arc& arc : variant.cell->arcs) {
      const int old_pin = variant.old_pins[arc.from];
      const Signal& from = signals_.nets[gate.nets[old_pin]];
      const float load = signals_.nets[gate.nets[arc.to]].load[arc.to_edge];
      const float delay = arc.delay(from.slew[arc.from_edge], load);
      price += prices_.of_arcs[index][old_pin][arc.from_edge][arc.to_edge] * delay;
      arrival = std::max(arrival, from.arrival[arc.from_edge] + delay +
                                      prices_.nets[gate.nets[old_pin]].resistance *
                                          variant.cell->pins[arc.from].worst_capacitance[arc.from_edge]);
      slews[arc.to][arc.to_edge] =
          std::max(slews[arc.to][arc.to_edge], arc.slew(from.slew[arc.from_edge], load));
    }
    for (int pin = 0; pin < gate.cell->pin_count(); ++pin) {
      const int net = gate.nets[variant.old_pins[pin]];
      price += prices_.of_load(net, variant.cell->pins[pin].worst_capacitance);
      for (const int edge : {0, 1}) price += prices_.nets[net].demand.of_slew[edge] * slews[pin][edge];
    }
    return {price, arrival};
  }

  // The output of a new gate with these inputs, which drives the group.
  Signal output_of(const Cell& cell, const std::vector<int>& inputs, const Group& group) const {
    Signal output;
    for (const Arc& arc : cell.arcs) {
      const Signal& from = signals_.nets[inputs[arc.from]];
      const int edge = arc.to_edge;
      const float load = group.pin_load[edge] + library_.wire_capacitance(group.count);
      output.arrival[edge] = std::max(
          output.arrival[edge], from.arrival[arc.from_edge] + arc.delay(from.slew[arc.from_edge], load));
      output.slew[edge] = std::max(output.slew[edge], arc.slew(from.slew[arc.from_edge], load));
    }
    return output;
  }

  // Gives the sinks that can best wait a buffer of their own, or a copy of their driver.
  bool split(int net) {
    const Signal& signal = signals_.nets[net];
    if (signal.fanout() < 2 || !is_as_priced(net)) return false;
    std::vector<Terminal> sinks = signal.sinks;
    std::ranges::stable_sort(sinks, {}, [&](const Terminal& sink) {
      return prices_.pins[sink.gate][sink.pin].of_delay[0] + prices_.pins[sink.gate][sink.pin].of_delay[1];
    });
    std::vector<Gate> helpers;
    helpers.reserve(buffers_.size() + 1);
    for (const Cell* buffer : buffers_) helpers.push_back({buffer, {net, 0}});
    if (signal.driver.gate >= 0) {
      const Gate& driver = netlist_.gates[signal.driver.gate];
      if (!driver.cell->storage && driver.cell->pin_count() == driver.cell->inputs + 1 &&
          is_as_priced(driver))
        helpers.push_back(driver);
    }
    const Gate* best = nullptr;
    std::size_t moved = 0;
    double least = 0;
    Group group;
    for (const Terminal& sink : sinks) {
      add(group, sink);
      for (const Gate& helper : helpers) {
        const std::optional<double> price = price_of_helper(net, helper, group, least);
        if (!price || *price >= least) continue;
        least = *price;
        best = &helper;
        moved = group.count;
      }
    }
    if (best == nullptr) return false;
    memory_.gates.push_back(best->nets[0] == net ? std::vector<PinMemory>(1)
                                                 : memory_.gates[signal.driver.gate]);
    for (const int touched : best->nets) is_taken_[touched] = true;
    const int branch = netlist_.gates.emplace_back(*best).nets.back() = netlist_.add_net();
    netlist_.gates.back().group = netlist_.gates[sinks[0].gate].group;
    for (std::size_t i = 0; i < moved; ++i) netlist_.gates[sinks[i].gate].nets[sinks[i].pin] = branch;
    return true;
  }

  // Of a gate that gives a group its own copy of a net: the area, and the energy of that copy and of the
  // inside.
  double price_of_own_net(int net, const Cell& cell, const Group& group) const {
    const float load =
        group.pin_load[1] + library_.wire_capacitance(group.count) + cell.pins[0].worst_capacitance[1];
    return cell.area / prices_.area + prices_.nets[net].of_switching * load;
  }

  // Empty if the group would be too late, or the relief alone cannot bring the price under `least`.
  std::optional<double> price_of_helper(int net, const Gate& helper, const Group& group, double least) const {
    const bool is_fed_by_net = helper.nets[0] == net;
    if (!is_fed_by_net && group.count == signals_.nets[net].fanout()) return std::nullopt;
    const ByEdge<float> relief =
        load_change(net, group, -1, is_fed_by_net ? helper.cell->pins.data() : nullptr);
    double price = price_of_own_net(net, *helper.cell, group) + prices_.of_load(net, relief);
    if (price >= least) return std::nullopt;
    const Signal output = output_of(*helper.cell, helper.nets, group);
    auto [of_signal, later] = price_of_signal(group, signals_.nets[net], output);
    if (is_fed_by_net) {
      later += prices_.nets[net].resistance * relief[1];
      // The relief was priced with the group's slews, which the buffer now hides.
      const float kept = output_slope(net);
      price -= kept * (group.demand.of_slew[0] * relief[0] + group.demand.of_slew[1] * relief[1]);
    } else {
      // The relief was priced as if the group still shared it.
      const Demand& all = prices_.nets[net].demand;
      const float share = (group.demand.of_delay[0] + group.demand.of_delay[1]) /
                          std::max(all.of_delay[0] + all.of_delay[1], 1e-30F);
      price -= (prices_.of_load(net, relief) - prices_.nets[net].of_switching * relief[1]) *
               std::max(share, static_cast<float>(group.count) /
                                   static_cast<float>(signals_.nets[net].fanout()) * 0.5F);
      for (int pin = 0; pin < helper.cell->inputs; ++pin)
        price +=
            prices_.of_load(helper.nets[pin], load_change(helper.nets[pin], {}, 1, &helper.cell->pins[pin]));
    }
    return prices_.allows(later, group.demand) ? std::optional(price + of_signal) : std::nullopt;
  }

  // Roughly how a net's slew grows with its load.
  float output_slope(int net) const {
    const Signal& signal = signals_.nets[net];
    return 0.7F * (signal.slew[0] + signal.slew[1]) / std::max(signal.load[0] + signal.load[1], 1e-30F);
  }

  // The price of moving a group between two nets that carry one signal; empty if it would be too late.
  std::optional<double> price_of_move(const Group& group, int from, int to) const {
    const ByEdge<float> more = load_change(to, group, 1);
    Signal after{.slew = signals_.nets[to].slew, .arrival = signals_.nets[to].arrival};
    for (const int edge : {0, 1}) {
      after.arrival[edge] += prices_.nets[to].resistance * more[edge];
      after.slew[edge] += output_slope(to) * more[edge];
    }
    const auto [price, later] = price_of_signal(group, signals_.nets[from], after);
    if (!prices_.allows(later, group.demand) ||
        !prices_.allows(prices_.nets[to].resistance * more[1], prices_.nets[to].demand))
      return std::nullopt;
    return price + prices_.of_load(to, more);
  }

  // Removes the buffer that drives the net.
  bool bypass(int net) {
    const Signal& signal = signals_.nets[net];
    Gate& buffer = netlist_.gates[signal.driver.gate];
    const int source = buffer.nets[0];
    if (signal.output_ports > 0 || !is_as_priced(buffer) || is_taken_[source] || !is_as_priced(net))
      return false;
    Group group;
    for (const Terminal& sink : signal.sinks) add(group, sink);
    Group in_its_place = group;
    --in_its_place.count;
    for (const int edge : {0, 1}) in_its_place.pin_load[edge] -= buffer.cell->pins[0].worst_capacitance[edge];
    // The source's prices already hold what the group pays for its arrival.
    const ByEdge<float> more = load_change(source, in_its_place, 1);
    const float slowed = prices_.nets[source].resistance * more[1];
    Signal after{.slew = signals_.nets[source].slew, .arrival = signals_.nets[source].arrival};
    for (const int edge : {0, 1}) after.slew[edge] += output_slope(source) * more[edge];
    const auto [of_signal, later] = price_of_signal(group, signal, after);
    if (of_signal + prices_.of_load(source, more) >= price_of_own_net(net, *buffer.cell, group) ||
        !prices_.allows(later + slowed, group.demand))
      return false;
    for (const Terminal& other : signals_.nets[source].sinks) {
      if (other.gate != signal.driver.gate && !prices_.allows(slowed, prices_.pins[other.gate][other.pin]))
        return false;
    }
    for (const Terminal& sink : signal.sinks) netlist_.gates[sink.gate].nets[sink.pin] = source;
    buffer.cell = nullptr;
    is_taken_[net] = is_taken_[source] = true;
    return true;
  }

  // Moves one sink between a buffer's output and its input, or the output of another buffer of that input.
  bool trade_sink(int net) {
    const int own = signals_.nets[net].driver.gate;
    const int source = netlist_.gates[own].nets[0];
    if (!is_as_priced(netlist_.gates[own]) || !is_as_priced(net) || !is_as_priced(source)) return false;
    std::vector<std::pair<int, int>> routes{{source, net}, {net, source}};
    for (const Terminal& sink : signals_.nets[source].sinks) {
      const Gate& other = netlist_.gates[sink.gate];
      if (sink.gate != own && other.cell->is_buffer() && !is_taken_[other.nets[1]])
        routes.emplace_back(net, other.nets[1]);
    }
    std::pair<int, int> route;
    Terminal best;
    double least = 0;
    for (const auto& [from, to] : routes) {
      for (const Terminal& sink : signals_.nets[from].sinks) {
        if (sink.gate == own) continue;
        Group group;
        add(group, sink);
        std::optional<double> price = price_of_move(group, from, to);
        if (!price) continue;
        const ByEdge<float> relief = load_change(from, group, -1);
        *price += prices_.of_load(from, relief);
        // The sink no longer shares the relief, unless it stays below that net.
        for (int edge = 0; edge < 2 && from != source; ++edge)
          *price -= group.demand.of_delay[edge] * prices_.nets[from].resistance * relief[edge];
        if (*price >= least || signals_.nets[from].fanout() == 1) continue;
        least = *price;
        route = {from, to};
        best = sink;
      }
    }
    if (best.gate < 0) return false;
    netlist_.gates[best.gate].nets[best.pin] = route.second;
    is_taken_[route.first] = is_taken_[route.second] = true;
    return true;
  }

  Netlist& netlist_;
  const CellLibrary& library_;
  Variants& variants_;
  const std::vector<const Cell*>& buffers_;
  Memory& memory_;
  const Signals signals_;
  const Prices prices_;
  std::vector<bool> is_taken_;
};

}  // namespace

Netlist refine(Netlist netlist, const CellLibrary& library) {
  const std::vector<const Cell*> buffers = library.buffers();
  Variants variants;
  const Forms forms(library);
  Memory memory;
  std::mt19937 random(1);
  Netlist best = netlist;
  double least = 0;
  for (int number = 0; number < rounds && !buffers.empty(); ++number) {
    const float progress = static_cast<float>(number) / rounds;
    Round round(netlist, library, variants, buffers, std::lerp(first_sharpness, last_sharpness, progress),
                memory);
    if (round.cost() <= 0) break;
    if (number == 0 || round.cost() < least) {
      least = round.cost();
      best = netlist;
    }
    if (number >= first_rewriting && number <= last_rewriting && number % rewriting_interval == 0) {
      round.rewrite_with(forms);
    } else {
      round.improve(std::lerp(first_activity, last_activity, progress), random);
    }
  }
  return best;
}

}  // namespace mxhw::synth::gates
