#include "explore/tables/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::explore {
namespace {

// The value so many rungs up the ladder, or 0 beyond its ends.
int climb(const std::vector<int>& ladder, int value, int rungs) {
  const auto index = std::find(ladder.begin(), ladder.end(), value) - ladder.begin() + rungs;
  return index >= 0 && index < std::ssize(ladder) ? ladder[index] : 0;
}

struct Move {
  int stages;
  int interleave;
  int ports;

  std::optional<Config> from(Config config) const {
    config.stages = climb({1, 2, 3, 4, 6, 8, 12, 16, 24, 32}, config.stages, stages);
    config.interleave = climb({1, 2, 3, 4, 6, 8, 12, 16}, config.interleave, interleave);
    config.ports = climb({1, 2, 4, 8, 16}, config.ports, ports);
    if (config.stages == 0 || config.interleave == 0 || config.ports == 0) return std::nullopt;
    if (detail::accumulator_of(config).is_exact && config.interleave > 1) return std::nullopt;
    return config;
  }
};

// A step of the search costs a synthesis, so it starts near its end. Mapped for timing a step would take
// minutes, so those are the settings that won in sweeps of 2 by 2 tiles.
const char* known_setting(const Config& tile) {
  const bool is_timed = tile.mapping == Mapping::timing;
  switch (tile.acc) {
    case Accumulator::fp32:
    case Accumulator::blackwell:
      return is_timed ? "--stages 8 --interleave 8 --ports 8" : "--stages 6 --interleave 6 --ports 8";
    case Accumulator::truncate:
      return is_timed ? "--stages 8 --interleave 4 --ports 4" : "--stages 6 --interleave 4 --ports 4";
    case Accumulator::exact:
      break;
  }
  if (!is_timed) return "--stages 16";
  return detail::scale_of(tile).is_power_of_two() ? "--stages 10 --ports 2" : "--stages 14 --ports 2";
}

Config with_setting(Config tile, const Config& setting) {
  tile.stages = setting.stages;
  tile.interleave = setting.interleave;
  tile.ports = setting.ports;
  return tile;
}

}  // namespace

double clocks_per_run(const Config& tile) {
  const int blocks = synth::usual_run_length / tile.block_size;
  const int drain_beats = tile.interleave * tile.rows * tile.cols / tile.ports;
  return static_cast<double>(blocks * tile.interleave + tile.stages + drain_beats - 1) / tile.interleave;
}

double area_times_us(const Config& tile, const synth::Figures& figures) {
  return figures.timed_area.value_or(0) * figures.path.delay_ns * clocks_per_run(tile) / 1000;
}

Config with_known_setting(const Config& tile) {
  Config set = with_setting(tile, parse_config(known_setting(tile)));
  set.clock_gating = tile.mapping == Mapping::timing;
  return set;
}

Config cheapest_setting(Config start, const std::function<double(const Config&)>& cost) {
  std::map<std::array<int, 3>, double> known;
  const auto cost_once = [&](const Config& config) {
    const std::array key{config.stages, config.interleave, config.ports};
    return known.contains(key) ? known[key] : known[key] = cost(config);
  };
  // A shorter loop gains nothing until the rest of the pipeline is as fast, so the two also move together.
  constexpr std::array<Move, 8> moves{
      {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {-1, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (const Move& move : moves) {
      for (auto next = move.from(start); next && cost_once(start) > cost_once(*next);
           next = move.from(start)) {
        start = *next;
        has_moved = true;
      }
    }
  }
  return start;
}

void tune(std::vector<Point>& tiles, const std::vector<bool>& borrows, const Flow& flow, int jobs) {
  support::Progress progress("Tuning tiles", std::count(borrows.begin(), borrows.end(), false));
  const auto cost = [&](const Config& config) {
    const Point trial{Unit::array, config};
    const double product = area_times_us(config, flow.measure_by_module(trial));
    progress.note(fmt::format("{}: area times time {:.0f}", trial.arguments(), product));
    return product;
  };
  const auto search = [&](std::size_t i, int /*worker*/) {
    if (borrows[i]) return;
    tiles[i].config = cheapest_setting(tiles[i].config, cost);
    progress.advance();
  };
  support::parallel_for(tiles.size(), search, jobs);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto is_kin = [&](const Point& other) { return other.config.acc == tiles[i].config.acc; };
    if (borrows[i])
      tiles[i].config = with_setting(tiles[i].config, std::ranges::find_if(tiles, is_kin)->config);
  }
}

}  // namespace mxhw::explore
