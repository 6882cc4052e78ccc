#include "synth/flow/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mxhw/error.hpp>
#include <utility>

namespace mxhw::synth {
namespace {

constexpr int most_stages = 64;
constexpr double near_miss = 1.1;

// How far below its estimate a delay may turn out: at a depth that cuts the logic anew, and at one that only
// adds registers.
constexpr double luck_of_new_cuts = 0.75;
constexpr double luck_of_mapping = 0.9;

using Trials = std::map<int, LongestPath>;

Trials::const_reference fastest(const Trials& trials) {
  return *std::min_element(trials.begin(), trials.end(), [](const auto& a, const auto& b) {
    return a.second.delay_ns < b.second.delay_ns;
  });
}

Error impossible(const Trials& trials, double mhz, std::string_view advice) {
  const auto& [stages, path] = fastest(trials);
  return Error{
      fmt::format("--clock-mhz {:g} is impossible: the path from {} to {} takes {:.2f} ns ({:.0f} MHz) at "
                  "--stages {}, the best depth tried up to {}{}",
                  mhz, path.from, path.to, path.delay_ns, std::floor(1000 / path.delay_ns), stages,
                  trials.rbegin()->first, advice)};
}

}  // namespace

int fewest_stages(double mhz, const std::function<LongestPath(int stages)>& path_at,
                  const std::function<double(int stages)>& estimate_at, std::string_view advice) {
  const double period_ns = 1000 / mhz;
  Trials trials;
  const auto delay_at = [&](int stages) {
    if (!trials.contains(stages)) trials[stages] = path_at(stages);
    return trials[stages].delay_ns;
  };
  const auto fits = [&](int stages) { return delay_at(stages) <= period_ns; };

  const double floor = estimate_at(most_stages);
  const auto is_at_floor = [&](double estimate) { return estimate <= 1.01 * floor; };
  int too_few = 0;
  int depth = 1;
  while (!fits(depth) && !is_at_floor(estimate_at(depth))) too_few = std::exchange(depth, 2 * depth);
  while (fits(depth) && depth - too_few > 1) {
    const int middle = (too_few + depth) / 2;
    (fits(middle) ? depth : too_few) = middle;
  }
  if (fits(depth)) {
    // More stages can be a little slower, so a depth that only just misses may hide a shallower one that
    // fits.
    for (int stages = depth; stages >= 1 && delay_at(stages) <= near_miss * period_ns; --stages) {
      if (fits(stages)) depth = stages;
    }
    return depth;
  }

  const auto [best, best_path] = fastest(trials);
  const double ns_for_an_estimate = best_path.delay_ns / estimate_at(best);
  bool is_past_floor = false;
  for (int stages = 1; stages <= most_stages; ++stages) {
    const double estimate = is_past_floor ? floor : estimate_at(stages);
    const double luck = is_past_floor ? luck_of_mapping : luck_of_new_cuts;
    // The floor has been tried, so a path that the estimate does not see, such as an engine's control, stays.
    const double expected_ns = std::max(ns_for_an_estimate * estimate, best_path.delay_ns);
    if (luck * expected_ns <= period_ns && fits(stages)) return stages;
    is_past_floor = is_at_floor(estimate);
  }
  throw impossible(trials, mhz, advice);
}

int fewest_stages(const Flow& flow, Point point, double mhz, bool by_module) {
  const auto at = [&](int stages) -> const Point& {
    point.config.stages = stages;
    return point;
  };
  return fewest_stages(
      mhz,
      [&](int stages) {
        return (by_module ? flow.measure_by_module(at(stages)) : flow.measure(at(stages).design())).path;
      },
      [&](int stages) { return gen::estimated_period(point.unit, at(stages).config); },
      point.config.mapping == Mapping::area ? ". That is when mapped for area; try --mapping timing" : "");
}

}  // namespace mxhw::synth
