#include "gen/pipeline/schedule.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "gen/pipeline/scheduler.hpp"

namespace mxhw::gen {
namespace {

// The estimate is no finer than this, so give up that much of the period for cheaper cuts.
constexpr double period_slack = 1.03;

// The slots up to an accumulator's register need not be as full as a read-out that sets the period. Filling
// them no further than this guards against the estimate's errors.
constexpr double comfortable_share = 0.65;

// Mapped for timing, the period may grow by these factors, where the flip-flops that it saves are worth more.
constexpr std::array trial_slacks{1.0, 1.03, 1.06, 1.1, 1.15};
// A later loop has more registers in every cell, so only the first few places that fit are tried.
constexpr int places_tried = 3;
constexpr double register_delay = 0.35;

// Each slot is then kept short of the period, in these steps, while that costs almost no area. The mapper has
// room for the estimate's errors, and needs fewer fast gates.
constexpr int tightening_steps = 3;
constexpr double tightening = 0.96;
constexpr double negligible_growth = 1.004;

struct Choice {
  Scheduler scheduler;
  double period;
};

// An accumulator's register can be any of the stages.
std::vector<Choice> choices_for(const Circuit& circuit) {
  std::vector<Choice> choices;
  for (int loop_start = 0; loop_start < (circuit.loop_steps > 0 ? std::max(circuit.stages, 1) : 1);
       ++loop_start) {
    const Scheduler scheduler(circuit, loop_start);
    choices.push_back({scheduler, scheduler.shortest_period()});
  }
  return choices;
}

double shortest_of(const std::vector<Choice>& choices) {
  return std::ranges::min_element(choices, {}, &Choice::period)->period;
}

Periods with_comfortable_front(const Scheduler& scheduler, double period) {
  const auto with_front = [&](double front) {
    Periods periods = scheduler.alike(period);
    std::fill_n(periods.begin(), scheduler.loop_end() + 1, front);
    return periods;
  };
  const double least = bisect(period, [&](double front) { return scheduler.fits(with_front(front)); });
  return with_front(std::clamp(least * period_slack, period * comfortable_share, period));
}

Schedule with_fewest_flip_flops(const Circuit& circuit, std::vector<Choice>& choices) {
  const double period = shortest_of(choices) * period_slack;
  Schedule best;
  std::int64_t fewest = 0;
  for (auto& [scheduler, shortest] : choices) {
    if (shortest > period) continue;
    Schedule placed = scheduler.place(circuit.loop_steps > 0 ? with_comfortable_front(scheduler, period)
                                                             : scheduler.alike(period));
    if (!best.slot.empty() && scheduler.flip_flops() >= fewest) continue;
    best = std::move(placed);
    fewest = scheduler.flip_flops();
  }
  return best;
}

double area_with(const Circuit& circuit, Scheduler& scheduler, const Periods& periods) {
  scheduler.place(periods);
  return circuit.area(scheduler.flip_flops());
}

struct Bargain {
  Scheduler* scheduler = nullptr;
  double period = 0;
  double area_times_period = 0;
};

Bargain best_bargain(const Circuit& circuit, std::vector<Choice>& choices) {
  Bargain best;
  for (const double slack : trial_slacks) {
    const double period = shortest_of(choices) * slack;
    int tried = 0;
    for (auto& [scheduler, shortest] : choices) {
      if (shortest > period || tried++ >= places_tried) continue;
      const double cost = area_with(circuit, scheduler, scheduler.alike(period)) * (period + register_delay);
      if (best.scheduler == nullptr || cost < best.area_times_period) best = {&scheduler, period, cost};
    }
  }
  return best;
}

// Every slot takes a step before any takes the next, so that none uses up all the room.
Schedule tightened(const Circuit& circuit, Scheduler& scheduler, Periods periods) {
  double area = area_with(circuit, scheduler, periods);
  Periods delays = scheduler.delays();
  for (int step = 0; step < tightening_steps; ++step) {
    for (std::size_t slot = periods.size(); slot-- > 0;) {
      Periods trial = periods;
      trial[slot] *= tightening;
      if (!scheduler.fits(trial)) continue;
      if (delays[slot] > trial[slot]) {
        const double trial_area = area_with(circuit, scheduler, trial);
        if (trial_area > area * negligible_growth) continue;
        area = trial_area;
        delays = scheduler.delays();
      }
      periods = trial;
    }
  }
  return scheduler.place(periods);
}

}  // namespace

std::string Schedule::suffix(int at) const {
  if (is_inside_loop(at)) return "_r" + std::to_string(at - loop_start);
  return at <= 0 ? "" : "_s" + std::to_string(stage(at));
}

double shortest_period(const Circuit& circuit) { return shortest_of(choices_for(circuit)); }

double least_area_times_period(const Circuit& circuit) {
  std::vector<Choice> choices = choices_for(circuit);
  return best_bargain(circuit, choices).area_times_period;
}

Schedule schedule(const Circuit& circuit) {
  std::vector<Choice> choices = choices_for(circuit);
  if (!circuit.target.is_timed()) return with_fewest_flip_flops(circuit, choices);
  const Bargain best = best_bargain(circuit, choices);
  return tightened(circuit, *best.scheduler, best.scheduler->alike(best.period));
}

}  // namespace mxhw::gen
