#include "synth/gates/rewrite.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "synth/gates/window.hpp"

namespace mxhw::synth::gates {
namespace {

// Of the rows that a support can never show, so many are tried both ways.
constexpr int most_free_rows = 3;
// A change must gain this much of the area of the gate that it replaces, or rounding alone would churn them.
constexpr double least_gain = 0.05;
// A form that would need to save more of the period than this is not timed.
constexpr double most_period_saved = 0.05;

// Some nets of a window, and for each row of their values, where in the window it occurs.
struct Support {
  int size = 0;
  std::array<int, form_inputs> nets{};
  std::array<Truth, 1U << form_inputs> rows{~Truth{0}};
};

struct Timing {
  ByEdge<float> arrival{};
  ByEdge<float> slew{};
};

struct Change {
  double price = 0;
  const Form* form = nullptr;
  std::array<int, form_inputs> support{};
  std::vector<int> freed{};  // the nets whose gates go, and first the root
};

class Rewriter {
 public:
  Rewriter(Netlist& netlist, const CellLibrary& library, const Forms& forms, const Signals& signals,
           const Prices& prices, Memory& memory)
      : netlist_(netlist),
        library_(library),
        forms_(forms),
        signals_(signals),
        prices_(prices),
        memory_(memory),
        is_taken_(signals.nets.size()) {}

  void improve(int index) {
    const Cell* cell = netlist_.gates[index].cell;
    if (cell == nullptr || !is_plain_logic(*cell) || cell->is_buffer()) return;
    root_ = netlist_.gates[index].nets.back();
    if (is_taken_[root_] || signals_.nets[root_].is_clock) return;
    Window window(netlist_, signals_, root_);
    std::erase_if(window.others, [&](const Window::Known& known) {
      return is_taken_[known.net] || signals_.nets[known.net].is_clock;
    });
    best_ = {-least_gain * cell->area / prices_.area};
    try_supports(window, {}, 0);
    if (best_.form != nullptr) commit(index);
  }

 private:
  const Gate& driver(int net) const { return netlist_.gates[signals_.nets[net].driver.gate]; }

  // Every least set of the window's nets that decides the root.
  void try_supports(const Window& window, const Support& support, std::size_t first) {
    const unsigned half = 1U << support.size;
    const auto is_mixed = [&](Truth row) {
      return (row & window.of_root) != 0 && (row & ~window.of_root) != 0;
    };
    Support wider = support;
    ++wider.size;
    for (std::size_t next = first; next < window.others.size(); ++next) {
      const auto [net, truth] = window.others[next];
      bool decides = true;
      for (unsigned row = 0; row < half && (decides || wider.size < form_inputs); ++row) {
        wider.rows[row] = support.rows[row] & ~truth;
        wider.rows[row + half] = support.rows[row] & truth;
        decides = decides && !is_mixed(wider.rows[row]) && !is_mixed(wider.rows[row + half]);
      }
      wider.nets[support.size] = net;
      if (decides) {
        try_forms(window.of_root, wider);
      } else if (wider.size < form_inputs) {
        try_supports(window, wider, next + 1);
      }
    }
  }

  void try_forms(Truth of_root, const Support& support) {
    unsigned ones = 0;
    unsigned free = 0;
    for (unsigned row = 0; row < 1U << support.size; ++row) {
      ones |= (support.rows[row] & of_root) != 0 ? 1U << row : 0;
      free |= support.rows[row] == 0 && std::popcount(free) < most_free_rows ? 1U << row : 0;
    }
    const double relief = free_gates(support);
    const Demand& demand = prices_.nets[root_].demand;
    const double hope = (demand.of_delay[0] + demand.of_delay[1]) * most_period_saved * prices_.period;
    for (unsigned chosen = free;; chosen = (chosen - 1) & free) {
      unsigned function = ones | chosen;
      for (int size = support.size; size < form_inputs; ++size) function |= function << (1U << size);
      for (const Form& form : forms_.of(static_cast<std::uint16_t>(function))) {
        if (form.area / prices_.area - relief - hope >= best_.price) break;
        const std::optional<double> price = price_of(form, support);
        if (price && *price - relief < best_.price) best_ = {*price - relief, &form, support.nets, freed_};
      }
      if (chosen == 0) break;
    }
  }

  double price_of_pin(int net, const Pin& pin) const {
    const std::size_t fanout = signals_.nets[net].fanout();
    const float wire = library_.wire_capacitance(fanout + 1) - library_.wire_capacitance(fanout);
    return prices_.of_load(net, {pin.worst_capacitance[0] + wire, pin.worst_capacitance[1] + wire});
  }

  // Finds the gates that the root alone needs and the support does not, and returns what they cost.
  double free_gates(const Support& support) {
    freed_ = {root_};
    released_.clear();
    double price = 0;
    for (std::size_t done = 0; done < freed_.size(); ++done) {
      const Gate& gate = driver(freed_[done]);
      price += gate.cell->area / prices_.area;
      for (int pin = 0; pin < gate.cell->inputs; ++pin) {
        const int net = gate.nets[pin];
        const Signal& signal = signals_.nets[net];
        released_.emplace_back(net, price_of_pin(net, gate.cell->pins[pin]));
        const auto releases =
            static_cast<std::size_t>(std::ranges::count(released_, net, &std::pair<int, double>::first));
        if (releases == signal.fanout() && !is_taken_[net] && signal.driver.gate >= 0 &&
            is_plain_logic(*driver(net).cell) &&
            std::count(support.nets.begin(), support.nets.begin() + support.size, net) == 0)
          freed_.push_back(net);
      }
    }
    for (const auto& [net, of_pin] : released_) price += std::ranges::count(freed_, net) == 0 ? of_pin : 0;
    for (std::size_t index = 1; index < freed_.size(); ++index)
      price += prices_.nets[freed_[index]].of_switching * signals_.nets[freed_[index]].load[1];
    return price;
  }

  // Empty if the root would be too late.
  std::optional<double> price_of(const Form& form, const Support& support) const {
    double price = form.area / prices_.area;
    std::array<Timing, form_inputs + 1> inputs{};
    for (int index = 0; index < support.size; ++index)
      inputs[index] = {signals_.nets[support.nets[index]].arrival, signals_.nets[support.nets[index]].slew};
    ByEdge<float> inner_load{};
    for (const Form::Step* step : {&form.inner, &form.outer}) {
      for (int pin = 0; step->cell != nullptr && pin < step->cell->inputs; ++pin) {
        const Pin& own = step->cell->pins[pin];
        if (step->inputs[pin] < form_inputs) {
          price += price_of_pin(support.nets[step->inputs[pin]], own);
        } else {
          for (const int edge : {0, 1})
            inner_load[edge] = own.worst_capacitance[edge] + library_.wire_capacitance(1);
        }
      }
    }
    // The inner net is taken to change as often as the root.
    price += prices_.nets[root_].of_switching * inner_load[1];
    const Signal& root = signals_.nets[root_];
    if (form.inner.cell != nullptr) inputs.back() = timing_of(form.inner, inputs, inner_load);
    const Timing after = timing_of(form.outer, inputs, root.load);
    const Demand& demand = prices_.nets[root_].demand;
    for (const int edge : {0, 1}) {
      const float later = after.arrival[edge] - root.arrival[edge];
      if (!prices_.allows(later, demand)) return std::nullopt;
      price += demand.of_delay[edge] * later + demand.of_slew[edge] * (after.slew[edge] - root.slew[edge]);
    }
    return price;
  }

  static Timing timing_of(const Form::Step& step, const std::array<Timing, form_inputs + 1>& inputs,
                          const ByEdge<float>& load) {
    Timing output;
    for (const Arc& arc : step.cell->arcs) {
      const Timing& from = inputs[step.inputs[arc.from]];
      const int edge = arc.to_edge;
      output.arrival[edge] =
          std::max(output.arrival[edge],
                   from.arrival[arc.from_edge] + arc.delay(from.slew[arc.from_edge], load[edge]));
      output.slew[edge] = std::max(output.slew[edge], arc.slew(from.slew[arc.from_edge], load[edge]));
    }
    return output;
  }

  void commit(int index) {
    for (const int net : best_.freed) {
      Gate& gate = netlist_.gates[signals_.nets[net].driver.gate];
      for (const int touched : gate.nets) is_taken_[touched] = true;
      gate.cell = nullptr;
    }
    const Form& form = *best_.form;
    const int inner_net = form.inner.cell == nullptr ? 0 : netlist_.add_net();
    const auto built = [&](const Form::Step& step, int output) {
      Gate gate{step.cell, {}, netlist_.gates[index].group};
      for (int pin = 0; pin < step.cell->inputs; ++pin) {
        const bool is_inner = step.inputs[pin] == form_inputs;
        gate.nets.push_back(is_inner ? inner_net : best_.support[step.inputs[pin]]);
        if (!is_inner) is_taken_[gate.nets.back()] = true;
      }
      gate.nets.push_back(output);
      return gate;
    };
    netlist_.gates[index] = built(form.outer, root_);
    memory_.gates[index].clear();
    if (form.inner.cell == nullptr) return;
    netlist_.gates.push_back(built(form.inner, inner_net));
    memory_.gates.emplace_back();
  }

  Netlist& netlist_;
  const CellLibrary& library_;
  const Forms& forms_;
  const Signals& signals_;
  const Prices& prices_;
  Memory& memory_;
  std::vector<bool> is_taken_;  // its driver or its sinks have changed in this pass
  int root_ = 0;
  Change best_;
  std::vector<int> freed_;
  std::vector<std::pair<int, double>> released_;  // the nets of the freed gates' pins, with each pin's price
};

// Two changes of one pass can each take one of a gate's last sinks.
void remove_unread_gates(Netlist& netlist) {
  std::vector<int> readers(netlist.net_names.size());
  for (const Bus& port : netlist.ports) {
    for (const int net : port.nets) ++readers[net];
  }
  for (const Gate& gate : netlist.gates) {
    for (int pin = 0; gate.cell != nullptr && pin < gate.cell->inputs; ++pin) ++readers[gate.nets[pin]];
  }
  for (bool has_removed = true; std::exchange(has_removed, false);) {
    for (Gate& gate : netlist.gates) {
      if (gate.cell == nullptr || !is_plain_logic(*gate.cell) || readers[gate.nets.back()] > 0) continue;
      for (int pin = 0; pin < gate.cell->inputs; ++pin) --readers[gate.nets[pin]];
      gate.cell = nullptr;
      has_removed = true;
    }
  }
}

}  // namespace

void rewrite(Netlist& netlist, const CellLibrary& library, const Forms& forms, const Signals& signals,
             const Prices& prices, Memory& memory) {
  Rewriter rewriter(netlist, library, forms, signals, prices, memory);
  for (const int index : signals.order) rewriter.improve(index);
  remove_unread_gates(netlist);
}

}  // namespace mxhw::synth::gates
