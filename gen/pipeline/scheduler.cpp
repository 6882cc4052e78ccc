#include "gen/pipeline/scheduler.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace mxhw::gen {
namespace {

// A point in the pipeline: a slot, and the delay since its registers or until the next.
using Moment = std::pair<int, double>;

// A wire may be tried one slot outside the pipeline, before it is refused.
double limit(const Periods& periods, int slot) {
  return periods[std::clamp<std::ptrdiff_t>(slot, 0, std::ssize(periods) - 1)];
}

double own_delay(const Wire& wire) {
  double delay = 0;
  for (const Read& read : wire.reads) delay = std::max(delay, read.delay);
  return delay;
}

}  // namespace

double bisect(double enough, const std::function<bool(double)>& passes) {
  for (double too_short = 0; enough - too_short > 0.005;) {
    const double middle = (too_short + enough) / 2;
    (passes(middle) ? enough : too_short) = middle;
  }
  return enough;
}

Scheduler::Scheduler(const Circuit& circuit, int loop_start)
    : circuit_(circuit),
      loop_start_(loop_start),
      loop_end_(loop_start + std::max(circuit.loop_steps - 1, 0)),
      last_slot_(circuit.stages + loop_end_ - loop_start) {
  const std::vector<bool> live = circuit.live_wires();
  for (std::size_t i = 0; i < live.size(); ++i) {
    if (live[i]) order_.push_back(static_cast<int>(i));
  }
}

Periods Scheduler::alike(double period) const {
  Periods periods(last_slot_ + 1, period);
  return periods;
}

double Scheduler::shortest_period() const {
  double enough = 1;
  for (const Wire& wire : circuit_.wires) enough = std::max(enough, wire.arrival + 1);
  expect(fits(alike(enough)), "the anchored wires cannot be scheduled");
  return bisect(enough, [&](double period) { return fits(alike(period)); });
}

Schedule Scheduler::place(const Periods& periods) {
  const std::vector<int> latest = latest_slots(periods);
  slot_.assign(circuit_.wires.size(), -1);
  flip_flops_ = 0;
  delays_ = alike(0);
  for (int at = 0; at <= last_slot_; ++at) fill_slot(at, periods[at], latest);
  return {slot_, loop_start_, loop_end_};
}

std::pair<int, int> Scheduler::allowed_slots(const Wire& wire) const {
  switch (wire.anchorage) {
    case Anchorage::entry:
      return {0, 0};
    case Anchorage::loop_start:
      return {loop_start_, loop_start_};
    case Anchorage::loop_end:
      return {loop_end_, loop_end_};
    case Anchorage::read_out:
      return {loop_end_ + 1, loop_end_ + 1};
    case Anchorage::exit:
      return {last_slot_, last_slot_};
    default:  // A stateless unit's last register drives its outputs.
      return {0, circuit_.loop_steps == 0 ? std::max(last_slot_ - 1, 0) : last_slot_};
  }
}

bool Scheduler::fits(const Periods& periods) const {
  std::vector<Moment> ready(circuit_.wires.size());
  for (const int index : order_) {
    const Wire& wire = circuit_.wires[index];
    const auto [first, last] = allowed_slots(wire);
    Moment moment{first, 0};
    for (const Read& read : wire.reads) {
      moment = std::max(moment, {ready[read.wire].first, ready[read.wire].second + read.delay});
    }
    if (moment.second > limit(periods, moment.first)) moment = {moment.first + 1, 0};
    moment.second = std::max(moment.second, own_delay(wire));
    if (moment.first > last || moment.second > limit(periods, moment.first)) return false;
    ready[index] = moment;
  }
  return true;
}

std::vector<int> Scheduler::latest_slots(const Periods& periods) const {
  // Slots are negated, so that the greater moment is the earlier one.
  std::vector<Moment> needed(circuit_.wires.size(), {-last_slot_, 0});
  std::vector<int> latest(circuit_.wires.size());
  for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
    const Wire& wire = circuit_.wires[*index];
    Moment moment = std::max(needed[*index], {-allowed_slots(wire).second, 0});
    if (moment.second + own_delay(wire) > limit(periods, -moment.first)) moment = {moment.first + 1, 0};
    latest[*index] = -moment.first;
    for (const Read& read : wire.reads) {
      needed[read.wire] = std::max(needed[read.wire], {moment.first, moment.second + read.delay});
    }
  }
  return latest;
}

// The source's side of the cut is this slot and those before.
void Scheduler::fill_slot(int at, double period, const std::vector<int>& latest) {
  MinCut cut;
  std::vector<int> node(circuit_.wires.size(), MinCut::source);
  std::vector<double> ready(circuit_.wires.size());
  for (const int index : order_) {
    if (slot_[index] >= 0) continue;
    const Wire& wire = circuit_.wires[index];
    bool can_join = allowed_slots(wire).first <= at;
    for (const Read& read : wire.reads) {
      can_join = can_join && node[read.wire] != MinCut::sink;
      ready[index] = std::max(ready[index], ready[read.wire] + read.delay);
    }
    if (latest[index] > at) node[index] = can_join && ready[index] <= period ? cut.add_node() : MinCut::sink;
    if (node[index] == MinCut::sink) continue;
    for (const Read& read : wire.reads) cut.add_edge(node[index], node[read.wire], MinCut::uncuttable);
  }
  const std::vector<Charge> charges = charge_for_registers(cut, node);
  cut.solve();
  for (const int index : order_) {
    if (slot_[index] >= 0 || !cut.is_on_source_side(node[index])) continue;
    slot_[index] = at;
    delays_[at] = std::max(delays_[at], ready[index]);
  }
  for (const Charge& charge : charges) {
    if (cut.is_on_source_side(charge.from) && !cut.is_on_source_side(charge.to)) flip_flops_ += charge.bits;
  }
}

// A bit costs one register however many read it later, so bits with the same readers share an edge.
std::vector<Scheduler::Charge> Scheduler::charge_for_registers(MinCut& cut,
                                                               const std::vector<int>& node) const {
  std::map<int, std::vector<std::pair<Read, int>>> readers;
  for (const int index : order_) {
    if (node[index] == MinCut::source) continue;
    for (const Read& read : circuit_.wires[index].reads) {
      if (node[read.wire] != MinCut::sink) readers[read.wire].emplace_back(read, node[index]);
    }
  }
  std::vector<Charge> charges;
  for (const auto& [wire, reads] : readers) {
    std::set<int> edges;
    for (const auto& [read, reader] : reads) edges.insert({read.lsb, read.lsb + read.width});
    for (auto start = edges.begin(), end = std::next(start); end != edges.end(); start = end++) {
      const std::int64_t copies = circuit_.instances(circuit_.wires[wire].module);
      charges.push_back({node[wire], cut.add_node(), (*end - *start) * copies});
      cut.add_edge(node[wire], charges.back().to, charges.back().bits);
      for (const auto& [read, reader] : reads) {
        const bool takes_these = read.lsb <= *start && *start < read.lsb + read.width;
        if (takes_these) cut.add_edge(charges.back().to, reader, MinCut::uncuttable);
      }
    }
  }
  return charges;
}

}  // namespace mxhw::gen
