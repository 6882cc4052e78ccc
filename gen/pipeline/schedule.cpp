#include "gen/pipeline/schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "gen/pipeline/min_cut.hpp"

namespace mxhw::gen {
namespace {

// The estimate is no finer than this, so give up that much of the period for cheaper cuts.
constexpr double period_slack = 1.03;

// The slots up to an accumulator's register need not be as full as a read-out that sets the period. Filling
// them no further than this guards against the estimate's errors.
constexpr double comfortable_share = 0.65;

// The longest delay allowed in a slot: up to the accumulator's register, and after it.
struct Periods {
  double front;
  double read_out;
};

// The least value that passes, given one that does.
template <typename Test>
double bisect(double enough, const Test& passes) {
  for (double too_short = 0; enough - too_short > 0.005;) {
    const double middle = (too_short + enough) / 2;
    (passes(middle) ? enough : too_short) = middle;
  }
  return enough;
}

// A point in the pipeline: a slot, and the delay since its registers or until the next.
using Moment = std::pair<int, double>;

class Scheduler {
 public:
  Scheduler(const Circuit& circuit, int loop_start)
      : circuit_(circuit),
        loop_start_(loop_start),
        loop_end_(loop_start + std::max(circuit.loop_steps - 1, 0)),
        last_slot_(circuit.stages + loop_end_ - loop_start) {
    const std::vector<bool> live = circuit.live_wires();
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (live[i]) order_.push_back(static_cast<int>(i));
    }
  }

  double shortest_period() const {
    double enough = 1;
    for (const Wire& wire : circuit_.wires) enough = std::max(enough, wire.arrival + 1);
    expect(fits({enough, enough}), "the anchored wires cannot be scheduled");
    return bisect(enough, [&](double period) { return fits({period, period}); });
  }

  // Takes the cuts in turn. Each is the cheapest that fills no slot past the period and leaves the rest
  // feasible.
  Schedule place(double period) {
    Periods periods{period, period};
    if (circuit_.loop_steps > 0) {
      const double least = bisect(period, [&](double front) { return fits({front, period}); });
      periods.front = std::clamp(least * period_slack, period * comfortable_share, period);
    }
    const std::vector<int> latest = latest_slots(periods);
    slot_.assign(circuit_.wires.size(), -1);
    for (int at = 0; at <= last_slot_; ++at) fill_slot(at, limit(periods, at), latest);
    return {slot_, loop_start_, loop_end_};
  }

  std::int64_t flip_flops() const { return flip_flops_; }

 private:
  double limit(Periods periods, int slot) const {
    return slot <= loop_end_ ? periods.front : periods.read_out;
  }

  std::pair<int, int> allowed_slots(const Wire& wire) const {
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

  static double own_delay(const Wire& wire) {
    double delay = 0;
    for (const Read& read : wire.reads) delay = std::max(delay, read.delay);
    return delay;
  }

  // Whether every wire, placed as early as it can be, is early enough.
  bool fits(Periods periods) const {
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

  std::vector<int> latest_slots(Periods periods) const {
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
  void fill_slot(int at, double period, const std::vector<int>& latest) {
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
      if (latest[index] > at)
        node[index] = can_join && ready[index] <= period ? cut.add_node() : MinCut::sink;
      if (node[index] == MinCut::sink) continue;
      for (const Read& read : wire.reads) cut.add_edge(node[index], node[read.wire], MinCut::uncuttable);
    }
    const std::vector<Charge> charges = charge_for_registers(cut, node);
    cut.solve();
    for (const int index : order_) {
      if (slot_[index] < 0 && cut.is_on_source_side(node[index])) slot_[index] = at;
    }
    for (const Charge& charge : charges) {
      if (cut.is_on_source_side(charge.from) && !cut.is_on_source_side(charge.to)) flip_flops_ += charge.bits;
    }
  }

  struct Charge {
    int from;
    int to;
    std::int64_t bits;
  };

  // A bit costs one register however many read it later, so bits with the same readers share an edge.
  std::vector<Charge> charge_for_registers(MinCut& cut, const std::vector<int>& node) const {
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

  const Circuit& circuit_;
  int loop_start_;
  int loop_end_;
  int last_slot_;
  std::vector<int> order_;  // the live wires
  std::vector<int> slot_;
  std::int64_t flip_flops_ = 0;
};

}  // namespace

std::string Schedule::suffix(int at) const {
  if (is_inside_loop(at)) return "_r" + std::to_string(at - loop_start);
  return at <= 0 ? "" : "_s" + std::to_string(stage(at));
}

double shortest_period(const Circuit& circuit) {
  double least = Scheduler(circuit, 0).shortest_period();
  for (int loop_start = 1; circuit.loop_steps > 0 && loop_start < circuit.stages; ++loop_start)
    least = std::min(least, Scheduler(circuit, loop_start).shortest_period());
  return least;
}

Schedule schedule(const Circuit& circuit) {
  // An accumulator's register can be any of the stages.
  std::vector<Scheduler> choices;
  std::vector<double> periods(circuit.loop_steps > 0 ? circuit.stages : 1);
  for (int loop_start = 0; loop_start < std::ssize(periods); ++loop_start) {
    periods[loop_start] = choices.emplace_back(circuit, loop_start).shortest_period();
  }
  const double period = *std::ranges::min_element(periods) * period_slack;

  Schedule best;
  std::int64_t fewest = 0;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (periods[i] > period) continue;
    Schedule placed = choices[i].place(period);
    if (!best.slot.empty() && choices[i].flip_flops() >= fewest) continue;
    best = std::move(placed);
    fewest = choices[i].flip_flops();
  }
  return best;
}

}  // namespace mxhw::gen
