#include "synth/gates/prices.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "synth/gates/forms.hpp"

namespace mxhw::synth::gates {
namespace {

// Of the newest round, in the running mean of a lag.
constexpr float newest_share = 0.12F;

// Off the critical paths nothing else would bound a slew. A whole period of it at one pin is priced as so
// many of the smallest buffers.
constexpr double buffers_for_slew = 0.25;

// One change may take no more than this of a slack, or of the period.
constexpr float slack_share = 0.5F;
constexpr float period_share = 0.01F;

// The cost is the area, times the period, times the switched load to this power.
constexpr float energy_weight = 0.3F;

// How often each net changes, if the inputs and the registers are random.
std::vector<float> toggle_rates(const Netlist& netlist, const Signals& signals) {
  std::mt19937_64 random(1);
  std::vector<Truth> samples(signals.nets.size());
  std::ranges::generate(samples, random);
  std::vector<Truth> inputs;
  for (const int index : signals.order) {
    const Gate& gate = netlist.gates[index];
    if (!is_plain_logic(*gate.cell)) continue;
    inputs.clear();
    for (int pin = 0; pin < gate.cell->inputs; ++pin) inputs.push_back(samples[gate.nets[pin]]);
    samples[gate.nets.back()] = output_of(*gate.cell, inputs);
  }
  std::vector<float> rates(samples.size());
  for (std::size_t net = Netlist::constants; net < samples.size(); ++net) {
    const float high = static_cast<float>(std::popcount(samples[net])) / std::numeric_limits<Truth>::digits;
    rates[net] = signals.nets[net].is_clock ? 0 : 2 * high * (1 - high);
  }
  return rates;
}

class Pricing {
 public:
  Pricing(Prices& prices, const Netlist& netlist, const Signals& signals, float sharpness, Memory& memory)
      : prices_(prices), netlist_(netlist), nets_(signals.nets), sharpness_(sharpness), memory_(memory) {}

  // Shares out the price of the period among the paths' ends.
  void price_ends() {
    for_each_end([&](float time, float /*by_slew*/, int /*edge*/, float& /*lag*/, Demand& /*demand*/) {
      prices_.period = std::max(prices_.period, time);
    });
    if (prices_.period <= 0) return;
    double total = 0;
    for_each_end([&](float time, float /*by_slew*/, int /*edge*/, float& lag, Demand& /*demand*/) {
      total += weight(lag += newest_share * (prices_.period - time - lag));
    });
    for_each_end([&](float time, float by_slew, int edge, float& lag, Demand& demand) {
      const auto price = static_cast<float>(weight(lag) / total / prices_.period);
      demand.of_delay[edge] += price;
      demand.of_slew[edge] += price * by_slew;
      demand.slack = std::min(demand.slack, prices_.period - time);
    });
  }

  void gather(int net, float least_of_slew) {
    for (const Terminal& sink : nets_[net].sinks) {
      Demand& demand = prices_.pins[sink.gate][sink.pin];
      for (float& price : demand.of_slew) price = std::max(price, 0.F) + least_of_slew;
      prices_.nets[net].demand += demand;
    }
  }

  // Passes the prices of one edge of an output back to the inputs.
  void pass_back(int index, int output, int edge) {
    const Gate& gate = netlist_.gates[index];
    const Signal& to = nets_[gate.nets[output]];
    NetPrices& own = prices_.nets[gate.nets[output]];
    steps_.clear();
    double total = 0;
    for (const Arc& arc : gate.cell->arcs) {
      if (arc.to != output || arc.to_edge != edge) continue;
      const Signal& from = nets_[gate.nets[arc.from]];
      Step step{&arc, arc.delay.at(from.slew[arc.from_edge], to.load[edge]),
                arc.slew.at(from.slew[arc.from_edge], to.load[edge])};
      step.lag = to.arrival[edge] - from.arrival[arc.from_edge] - step.delay.value;
      float& lag = memory_.gates[index][arc.from].lag[arc.from_edge][edge];
      total += step.weight = weight(lag += newest_share * (step.lag - lag));
      steps_.push_back(step);
    }
    if (steps_.empty()) return;
    for (const Step& step : steps_) {
      const auto price = static_cast<float>(own.demand.of_delay[edge] * step.weight / total);
      prices_.of_arcs[index][step.arc->from][step.arc->from_edge][edge] = price;
      own.of_load[edge] += price * step.delay.by_load;
      own.resistance = std::max(own.resistance, step.delay.by_load);
      Demand& demand = prices_.pins[index][step.arc->from];
      demand.of_delay[step.arc->from_edge] += price;
      demand.of_slew[step.arc->from_edge] += price * step.delay.by_slew;
      demand.slack = std::min(demand.slack, own.demand.slack + step.lag);
    }
    const Step& slowest =
        *std::ranges::max_element(steps_, {}, [](const Step& step) { return step.slew.value; });
    own.of_load[edge] += own.demand.of_slew[edge] * slowest.slew.by_load;
    prices_.pins[index][slowest.arc->from].of_slew[slowest.arc->from_edge] +=
        own.demand.of_slew[edge] * slowest.slew.by_slew;
  }

  void price_input(int net, const Cell& driver) {
    NetPrices& own = prices_.nets[net];
    for (const Arc& arc : driver.arcs) {
      const int edge = arc.to_edge;
      own.resistance = arc.delay.at(0, nets_[net].load[edge]).by_load;
      own.of_load[edge] = own.demand.of_delay[edge] * own.resistance +
                          own.demand.of_slew[edge] * arc.slew.at(0, nets_[net].load[edge]).by_load;
    }
  }

 private:
  struct Step {
    const Arc* arc;
    Table::Reading delay, slew;
    float lag = 0;
    double weight = 0;
  };

  double weight(float lag) const { return std::exp(-static_cast<double>(sharpness_ * lag / prices_.period)); }

  template <typename Visit>
  void for_each_end(const Visit& visit) {
    for (std::size_t index = 0; index < netlist_.gates.size(); ++index) {
      const Gate& gate = netlist_.gates[index];
      for (int pin = 0; gate.cell->storage && pin < gate.cell->inputs; ++pin) {
        const Signal& net = nets_[gate.nets[pin]];
        for (const int edge : {0, 1}) {
          if (gate.cell->pins[pin].setup[edge].empty()) continue;
          const Table::Reading setup = gate.cell->pins[pin].setup[edge].at(net.slew[edge], 0);
          visit(net.arrival[edge] + setup.value, setup.by_slew, edge, memory_.gates[index][pin].end_lag[edge],
                prices_.pins[index][pin]);
        }
      }
    }
    std::size_t bit = 0;
    for (const Bus& port : netlist_.ports) {
      for (std::size_t i = 0; !port.is_input && i < port.nets.size(); ++i, ++bit) {
        if (bit == memory_.output_bits.size()) memory_.output_bits.emplace_back();
        for (const int edge : {0, 1})
          visit(nets_[port.nets[i]].arrival[edge] + port.time, 0, edge, memory_.output_bits[bit][edge],
                prices_.nets[port.nets[i]].demand);
      }
    }
  }

  Prices& prices_;
  const Netlist& netlist_;
  const std::vector<Signal>& nets_;
  float sharpness_;
  Memory& memory_;
  std::vector<Step> steps_;
};

}  // namespace

void Demand::operator+=(const Demand& other) {
  for (const int edge : {0, 1}) {
    of_delay[edge] += other.of_delay[edge];
    of_slew[edge] += other.of_slew[edge];
  }
  slack = std::min(slack, other.slack);
}

double Prices::cost() const {
  return area * period * (switched_load > 0 ? std::pow(switched_load, energy_weight) : 1);
}

bool Prices::allows(float more_delay, const Demand& demand) const {
  return more_delay <= std::max(slack_share * demand.slack, period_share * period);
}

Prices::Prices(const Netlist& netlist, const Signals& signals, const Cell& input_driver, float sharpness,
               Memory& memory)
    : area(netlist.area()), nets(signals.nets.size()) {
  memory.gates.resize(netlist.gates.size());
  for (const Gate& gate : netlist.gates) {
    memory.gates[pins.size()].resize(gate.cell->inputs);
    pins.emplace_back(gate.cell->inputs);
    of_arcs.emplace_back(gate.cell->inputs);
  }
  Pricing pricing(*this, netlist, signals, sharpness, memory);
  pricing.price_ends();
  if (period <= 0 || area <= 0) return;
  const auto least_of_slew = static_cast<float>(buffers_for_slew * input_driver.area / area / period);
  for (auto index = signals.order.rbegin(); index != signals.order.rend(); ++index) {
    const Gate& gate = netlist.gates[*index];
    for (int pin = gate.cell->inputs; pin < gate.cell->pin_count(); ++pin) {
      if (signals.nets[gate.nets[pin]].is_clock) continue;
      pricing.gather(gate.nets[pin], least_of_slew);
      for (const int edge : {0, 1}) pricing.pass_back(*index, pin, edge);
    }
  }
  for (int net = Netlist::constants; net < std::ssize(nets); ++net) {
    if (signals.nets[net].driver.gate >= 0 || signals.nets[net].is_clock) continue;
    pricing.gather(net, least_of_slew);
    pricing.price_input(net, input_driver);
  }
  const std::vector<float> rates = toggle_rates(netlist, signals);
  for (std::size_t net = 0; net < nets.size(); ++net) switched_load += rates[net] * signals.nets[net].load[1];
  for (std::size_t net = 0; net < nets.size() && switched_load > 0; ++net) {
    nets[net].of_switching = static_cast<float>(energy_weight * rates[net] / switched_load);
    nets[net].of_load[1] += nets[net].of_switching;
  }
}

}  // namespace mxhw::synth::gates
