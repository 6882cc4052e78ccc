#include "synth/reports/tile_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::synth {
namespace {

using support::Cell;

constexpr int run_blocks = 128;

struct Tile {
  const char* label;
  const char* options;

  Point at(int rows, int cols) const {
    return {Unit::array,
            parse_config(fmt::format("{} --rows {} --cols {} --max-blocks 256", options, rows, cols))};
  }
};
constexpr Tile fp32{"FP32, E8M0", "--acc fp32"};
constexpr Tile exact{"Exact, 4-bit scales", "--acc exact --scale-bits 4"};
constexpr Tile truncating{"Truncating, E8M0", "--acc truncate"};
constexpr Tile exact_4_and_5{"Exact, 4 and 5 bits", "--acc exact --scale-bits 4 --scale-bits-b 5"};
constexpr Tile narrowed{"Exact, E8M0 narrowed to 4", "--acc exact --scale-bits 4 --scale-adapter narrow"};
constexpr Tile fp32_mxfp8{"MXFP8: FP32, E8M0", "--format mxfp8 --acc fp32"};
constexpr Tile exact_mxfp8{"MXFP8: exact, 4-bit scales", "--format mxfp8 --acc exact --scale-bits 4"};

Study by_module(Study study) {
  study.by_module = true;
  study.reorderings = 0;
  return study;
}

std::string size_of(const Point& point) {
  return fmt::format("{} by {}", point.config.rows, point.config.cols);
}

void add_ratio(Row& row, const std::string& heading, Result& result, const std::string& key, double ratio) {
  result.derived[key] = ratio;
  row.emplace_back(heading, Cell::fixed(ratio, 3));
}

double area_time(const Point& point, const Figures& figures) {
  return figures.area * figures.path.delay_ns * clocks_per_run(point.config, run_blocks) / 1000;
}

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
    if (config.acc == Accumulator::exact && config.interleave > 1) return std::nullopt;
    return config;
  }
};

Point with_setting(Point point, const Config& setting) {
  point.config.stages = setting.stages;
  point.config.interleave = setting.interleave;
  point.config.ports = setting.ports;
  return point;
}

Point tuned(const Flow& flow, const Tile& tile, const char* start, support::Progress& progress) {
  Point point = with_setting(tile.at(4, 4), parse_config(start));
  point.config = cheapest_setting(point.config, [&](const Config& config) {
    const Point trial{Unit::array, config};
    const Figures figures = flow.measure_by_module(trial);
    progress.note(
        fmt::format("{}: stages {}, interleave {}, ports {}: area {:.0f}, {:.2f} ns, product {:.0f}",
                    tile.label, config.stages, config.interleave, config.ports, figures.area,
                    figures.path.delay_ns, area_time(trial, figures)));
    return area_time(trial, figures);
  });
  progress.advance();
  return point;
}

}  // namespace

double clocks_per_run(const Config& tile, int blocks) {
  const int drain_beats = tile.interleave * tile.rows * tile.cols / tile.ports;
  return static_cast<double>(blocks * tile.interleave + tile.stages + drain_beats - 1) / tile.interleave;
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

Report tile_area_table(const Flow& flow, const Study& study, int jobs) {
  constexpr std::array tiles{fp32, exact, truncating};
  std::vector<Point> points;
  for (const int side : {2, 4}) {
    for (const Tile& tile : tiles) points.push_back(tile.at(side, side));
  }
  const std::vector<Point> small(points.begin(), points.begin() + tiles.size());
  Report report{Provenance::of(flow), evaluate_all(flow, small, study, jobs)};
  for (const Result& result : evaluate_all(flow, points, by_module(study), jobs))
    report.results.push_back(result);
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    const std::size_t kind = i % tiles.size();
    Result& result = report.results[i];
    const Result& rival = report.results[i - kind];
    const Result& flat = report.results[kind];
    Row& row = report.rows.emplace_back(Row{{"Tile", tiles[kind].label},
                                            {"Size", size_of(result.point)},
                                            {"Mapped", i == kind ? "flat" : "by module"}});
    add_figures(row, result);
    if (result.failed() || rival.failed() || flat.failed()) continue;
    add_ratio(row, "vs FP32", result, "ratio_to_fp32", result.figures.area / rival.figures.area);
    if (i == kind + tiles.size())
      add_ratio(row, "vs flat", result, "ratio_to_flat", result.figures.area / flat.figures.area);
    add_extras(row, result);
  }
  report.notes.emplace_back("MXFP4, K = 32, one port, one stage, --max-blocks 256. Ratios are of area.");
  return report;
}

Report break_even_table(const Flow& flow, const Study& study, int jobs) {
  constexpr std::array tiles{fp32, exact, exact_4_and_5};
  std::vector<Point> points;
  for (const auto& size : {std::pair{1, 1}, {1, 2}, {2, 2}, {3, 3}, {4, 4}}) {
    for (const Tile& tile : tiles) points.push_back(tile.at(size.first, size.second));
  }
  Report report{Provenance::of(flow), evaluate_all(flow, points, by_module(study), jobs)};
  std::array<std::string, tiles.size()> first_smaller;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t kind = i % tiles.size();
    Result& result = report.results[i];
    const Result& rival = report.results[i - kind];
    Row& row = report.rows.emplace_back(Row{{"Tile", tiles[kind].label}, {"Size", size_of(points[i])}});
    add_figures(row, result);
    if (result.failed() || rival.failed()) continue;
    add_ratio(row, "vs FP32", result, "ratio_to_fp32", result.figures.area / rival.figures.area);
    if (result.figures.area < rival.figures.area && first_smaller[kind].empty())
      first_smaller[kind] = size_of(points[i]);
  }
  for (std::size_t kind = 1; kind < tiles.size(); ++kind) {
    report.notes.push_back(
        fmt::format("{}: first smaller than FP32 at {}.", tiles[kind].label,
                    first_smaller[kind].empty() ? "none of these sizes" : first_smaller[kind]));
  }
  report.notes.emplace_back("By module. MXFP4, K = 32, one port, one stage, --max-blocks 256.");
  return report;
}

Report area_time_table(const Flow& flow, const Study& study, int jobs) {
  constexpr std::array tiles{fp32, exact, truncating, exact_4_and_5, narrowed, fp32_mxfp8, exact_mxfp8};
  // Each step of a search costs a synthesis, so it starts near its end, and only the first three tiles have
  // one.
  constexpr std::array starts{"--stages 4 --interleave 8 --ports 16", "--stages 12 --ports 2",
                              "--stages 4 --interleave 3 --ports 2"};
  std::vector<Point> points(tiles.size());
  {
    support::Progress progress("Tuning tiles", starts.size());
    const auto tune = [&](std::size_t i, int /*worker*/) {
      points[i] = tuned(flow, tiles[i], starts[i], progress);
    };
    support::parallel_for(starts.size(), tune, jobs);
  }
  for (std::size_t i = starts.size(); i < tiles.size(); ++i) {
    const Point variant = tiles[i].at(4, 4);
    points[i] = with_setting(variant, points[variant.config.acc == Accumulator::fp32 ? 0 : 1].config);
  }
  Report report{Provenance::of(flow), evaluate_all(flow, points, by_module(study), jobs)};
  double rival_product = 0;  // each format's FP32 tile comes first
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    Result& result = report.results[i];
    const Config& config = result.point.config;
    Row& row = report.rows.emplace_back(Row{{"Tile", tiles[i].label},
                                            {"Stages", config.stages},
                                            {"Interleave", config.interleave},
                                            {"Ports", config.ports}});
    add_figures(row, result);
    const double clocks = clocks_per_run(config, run_blocks);
    const double product = area_time(result.point, result.figures);
    if (config.acc == Accumulator::fp32) rival_product = product;
    result.derived = {{"clocks_per_run", clocks}, {"area_times_us", product}};
    row.insert(row.end(), {{"Clocks", Cell::fixed(clocks, 1)}, {"Area x us", Cell::fixed(product, 0)}});
    add_ratio(row, "vs FP32", result, "ratio_to_fp32", product / rival_product);
  }
  report.notes.push_back(fmt::format(
      "4 by 4, by module, K = 32, --max-blocks 256, MXFP4 unless named. Clocks are those of one "
      "run of {} blocks, its latency and drain included. The first three are at their best settings; "
      "the others take those of their accumulator.",
      run_blocks));
  return report;
}

}  // namespace mxhw::synth
