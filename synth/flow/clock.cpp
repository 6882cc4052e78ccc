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

using Trials = std::map<int, LongestPath>;

// When twice the stages gain under 5%, the longest path is one that registers cannot cut.
bool has_levelled_off(const Trials& trials, int stages) {
  if (stages < 4) return false;
  const LongestPath& shallower = std::prev(trials.upper_bound(stages / 2))->second;
  return trials.at(stages).delay_ns > 0.95 * shallower.delay_ns;
}

Trials::const_reference fastest(const Trials& trials) {
  return *std::min_element(trials.begin(), trials.end(), [](const auto& a, const auto& b) {
    return a.second.delay_ns < b.second.delay_ns;
  });
}

Error impossible(const Trials& trials, double mhz) {
  const auto& [stages, path] = fastest(trials);
  return Error{
      fmt::format("--clock-mhz {:g} is impossible: the path from {} to {} takes {:.2f} ns ({:.0f} MHz) at "
                  "--stages {}, the best depth tried up to {}",
                  mhz, path.from, path.to, path.delay_ns, std::floor(1000 / path.delay_ns), stages,
                  trials.rbegin()->first)};
}

}  // namespace

int fewest_stages(double mhz, const std::function<LongestPath(int stages)>& path_at) {
  const double period_ns = 1000 / mhz;
  Trials trials;
  const auto delay_at = [&](int stages) {
    if (!trials.contains(stages)) trials[stages] = path_at(stages);
    return trials[stages].delay_ns;
  };
  const auto fits = [&](int stages) { return delay_at(stages) <= period_ns; };
  const auto is_near = [&](int stages) { return delay_at(stages) <= near_miss * period_ns; };

  int too_few = 0;
  int depth = 1;
  while (!fits(depth) && depth < most_stages && !has_levelled_off(trials, depth)) {
    too_few = std::exchange(depth, 2 * depth);
  }
  while (fits(depth) && depth - too_few > 1) {
    const int middle = (too_few + depth) / 2;
    (fits(middle) ? depth : too_few) = middle;
  }

  // More stages can be a little slower, so a depth that only just misses may hide a shallower one that fits.
  const int best = fits(depth) ? depth : fastest(trials).first;
  if (is_near(best)) {
    for (int stages = depth; stages >= 1 && (stages > best || is_near(stages)); --stages) {
      if (fits(stages)) depth = stages;
    }
  }
  if (!fits(depth)) throw impossible(trials, mhz);
  return depth;
}

int fewest_stages(const Flow& flow, Point point, double mhz, bool by_module) {
  return fewest_stages(mhz, [&](int stages) {
    point.config.stages = stages;
    return (by_module ? flow.measure_by_module(point) : flow.measure(point.design())).path;
  });
}

}  // namespace mxhw::synth
