#include "synth/gates/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace mxhw::synth::gates {
namespace {

constexpr float longest_delay_ns = 100;  // of one gate, however absurd its load

bool next_stored(const Storage& storage, unsigned before, unsigned after, bool stored) {
  if (storage.clear[after] || storage.preset[after]) return !storage.clear[after];
  if (storage.is_latch) return storage.clock[after] ? storage.data[after] : stored;
  return storage.clock[after] && !storage.clock[before] ? storage.data[before] : stored;
}

}  // namespace

Simulator::Simulator(const Netlist& netlist, const CellLibrary& library, std::optional<std::uint64_t> seed)
    : netlist_(netlist),
      signals_(netlist, library),
      half_volts_squared_(library.volts * library.volts / 2),
      levels_(signals_.nets.size()),
      targets_(levels_),
      serials_(levels_.size()),
      pin_levels_(netlist.gates.size()),
      last_change_(levels_.size()) {
  std::mt19937_64 random(seed.value_or(0));
  for (const int index : signals_.order) {
    const Gate& gate = netlist.gates[index];
    if (seed && gate.cell->storage) {
      // A clear that is active from the start never has an edge to act on.
      const bool stored = next_stored(*gate.cell->storage, 0, 0, random() % 2 == 1);
      pin_levels_[index] = static_cast<unsigned>(stored) << gate.cell->pin_count();
    }
    for (int pin = gate.cell->inputs; pin < gate.cell->pin_count(); ++pin) {
      if (gate.cell->pins[pin].function[pin_levels_[index]]) schedule(gate.nets[pin], 0, 0);
    }
  }
  set(1, true);
  settle();
}

void Simulator::start_counting() {
  is_counting_ = true;
  totals_ = {std::vector<double>(netlist_.gates.size()), std::vector<double>(netlist_.gates.size())};
}

void Simulator::set(int net, bool level) {
  if ((targets_[net] != 0) != level) schedule(net, signals_.nets[net].is_clock ? 0 : 1, 0);
}

// The net is to take its other level. If a change was waiting, this calls it off.
void Simulator::schedule(int net, std::size_t time, int cause) {
  targets_[net] ^= 1;
  ++serials_[net];
  if (targets_[net] == levels_[net]) return;
  if (time >= events_.size()) events_.resize(2 * time + 1);
  events_[time].push_back({net, serials_[net], cause});
  last_ = std::max(last_, time);
}

void Simulator::settle() {
  for (now_ = 0; now_ <= last_ && now_ < events_.size(); ++now_) {
    // NOLINTNEXTLINE(modernize-loop-convert): a clock's gates add events to this same moment
    for (std::size_t i = 0; i < events_[now_].size(); ++i) {
      const Event event = events_[now_][i];
      if (event.serial == serials_[event.net]) change(event);
    }
    events_[now_].clear();
  }
  now_ = last_ = 0;
  ++settlings_;
}

void Simulator::change(const Event& event) {
  const Signal& signal = signals_.nets[event.net];
  levels_[event.net] ^= 1;
  if (signal.driver.gate >= 0) {
    const unsigned levels = pin_levels_[signal.driver.gate] ^= 1U << signal.driver.pin;
    if (is_counting_) count(event, levels);
  } else if (!signal.is_clock) {
    totals_.inputs_pj += half_volts_squared_ * signal.load[levels_[event.net]];
  }
  for (const Terminal& sink : signal.sinks) react(sink);
}

void Simulator::react(Terminal sink) {
  const Gate& gate = netlist_.gates[sink.gate];
  const Cell& cell = *gate.cell;
  unsigned& levels = pin_levels_[sink.gate];
  const unsigned before = levels;
  levels ^= 1U << sink.pin;
  if (is_counting_) totals_.internal_pj[sink.gate] += internal_energy(gate, levels, sink.pin, -1);
  if (cell.storage) {
    const unsigned stored = 1U << cell.pin_count();
    levels = next_stored(*cell.storage, before, levels, (levels & stored) != 0) ? levels | stored
                                                                                : levels & ~stored;
  }
  for (int pin = cell.inputs; pin < cell.pin_count(); ++pin) {
    const bool level = cell.pins[pin].function[levels];
    const int net = gate.nets[pin];
    if (level == (targets_[net] != 0)) continue;
    const bool takes_time = targets_[net] == levels_[net] && !signals_.nets[net].is_clock;
    schedule(net, now_ + (takes_time ? delay(gate, sink.pin, pin, level) : 0), sink.pin);
  }
}

// A change that the library has no arc for, such as a reset's, takes the least time there is.
std::size_t Simulator::delay(const Gate& gate, int from, int to, bool edge) const {
  const int from_edge = levels_[gate.nets[from]];
  for (const Arc& arc : gate.cell->arcs) {
    if (arc.from != from || arc.to != to || arc.from_edge != from_edge || (arc.to_edge == 1) != edge)
      continue;
    const float ns = arc.delay(signals_.nets[gate.nets[from]].slew[from_edge],
                               signals_.nets[gate.nets[to]].load[arc.to_edge]);
    return static_cast<std::size_t>(std::lround(1000 * std::clamp(ns, 0.002F, longest_delay_ns)));
  }
  return 2;
}

void Simulator::count(const Event& event, unsigned driver_levels) {
  const Signal& signal = signals_.nets[event.net];
  const int index = signal.driver.gate;
  totals_.internal_pj[index] +=
      internal_energy(netlist_.gates[index], driver_levels, signal.driver.pin, event.cause);
  if (signal.is_clock) return;
  totals_.switching_pj[index] += half_volts_squared_ * signal.load[levels_[event.net]];
  ++totals_.changes;
  const bool undoes = last_change_[event.net] == settlings_;
  totals_.glitches += undoes ? 2 : 0;
  last_change_[event.net] = undoes ? 0 : settlings_;
}

// The table whose condition holds, or else one with no condition. An output that has neither takes the mean
// of its tables.
double Simulator::internal_energy(const Gate& gate, unsigned levels, int pin, int cause) const {
  const unsigned edge = levels >> pin & 1;
  const int moved = cause < 0 ? pin : cause;
  const float slew = signals_.nets[gate.nets[moved]].slew[levels >> moved & 1];
  const Signal& own = signals_.nets[gate.nets[pin]];
  const float load = own.is_clock ? 0 : own.load[edge];
  const InternalEnergy* plain = nullptr;
  double sum = 0;
  int tables = 0;
  for (const InternalEnergy& entry : gate.cell->energies) {
    if (entry.pin != pin || (entry.cause >= 0 && entry.cause != cause) || entry.energy[edge].empty())
      continue;
    if (!entry.when) {
      plain = &entry;
    } else if ((*entry.when)[levels]) {
      return entry.energy[edge](slew, load);
    } else if (cause >= 0) {
      sum += entry.energy[edge](slew, load);
      ++tables;
    }
  }
  return plain != nullptr ? plain->energy[edge](slew, load) : sum / std::max(tables, 1);
}

}  // namespace mxhw::synth::gates
