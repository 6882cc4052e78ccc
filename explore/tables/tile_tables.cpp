#include "explore/tables/tile_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace mxhw::explore {
namespace {

using support::Cell;
using synth::Figures;
using synth::usual_run_length;

struct Tile {
  const char* label;
  const char* options;
  const char* start = nullptr;  // of its search, near the end, since each step costs a synthesis

  Point at(int rows, int cols) const {
    return {Unit::array,
            parse_config(fmt::format("{} --rows {} --cols {} --max-blocks 256", options, rows, cols))};
  }
};
constexpr Tile fp32{"FP32, E8M0", "--acc fp32", "--stages 6 --interleave 6 --ports 8"};
constexpr Tile exact{"Exact, 4-bit scales", "--acc exact --scale-bits 4", "--stages 16"};
constexpr Tile truncating{"Truncating, E8M0", "--acc truncate", "--stages 6 --interleave 4 --ports 4"};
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

double clocks_of(const Config& tile) { return clocks_per_run(tile, usual_run_length / tile.block_size); }

double area_time(const Point& point, const Figures& figures) {
  return figures.timed_area.value_or(0) * figures.path.delay_ns * clocks_of(point.config) / 1000;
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

// A step of the search would take minutes with timing-driven mapping. These won in sweeps of 2 by 2 tiles.
const char* timed_setting(Accumulator acc) {
  switch (acc) {
    case Accumulator::fp32:
      return "--stages 8 --interleave 8 --ports 8";
    case Accumulator::truncate:
      return "--stages 6 --interleave 3 --ports 4";
    case Accumulator::exact:
      break;
  }
  return "--stages 8 --ports 2";
}

Point timed(const Tile& tile) {
  Point point = tile.at(4, 4);
  point.config.clock_gating = true;
  return with_setting(point, parse_config(timed_setting(point.config.acc)));
}

Point tuned(const Flow& flow, const Tile& tile, support::Progress& progress) {
  Point point = with_setting(tile.at(4, 4), parse_config(tile.start));
  point.config = cheapest_setting(point.config, [&](const Config& config) {
    const Point trial{Unit::array, config};
    const Figures figures = flow.measure_by_module(trial);
    progress.note(
        fmt::format("{}: stages {}, interleave {}, ports {}: area {:.0f}, {:.2f} ns, product {:.0f}",
                    tile.label, config.stages, config.interleave, config.ports,
                    figures.timed_area.value_or(0), figures.path.delay_ns, area_time(trial, figures)));
    return area_time(trial, figures);
  });
  progress.advance();
  return point;
}

// A tile with no start of its own takes the setting of the first with its accumulator.
std::vector<Point> best_settings(const Flow& flow, const std::vector<Tile>& tiles, Mapping mapping,
                                 int jobs) {
  std::vector<Point> points(tiles.size());
  if (mapping == Mapping::timing) {
    std::ranges::transform(tiles, points.begin(), timed);
    return points;
  }
  support::Progress progress(
      "Tuning tiles", std::ranges::count_if(tiles, [](const Tile& tile) { return tile.start != nullptr; }));
  const auto tune = [&](std::size_t i, int /*worker*/) {
    points[i] = tiles[i].start == nullptr ? tiles[i].at(4, 4) : tuned(flow, tiles[i], progress);
  };
  support::parallel_for(tiles.size(), tune, jobs);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto is_kin = [&](const Point& other) { return other.config.acc == points[i].config.acc; };
    if (tiles[i].start == nullptr)
      points[i] = with_setting(points[i], std::ranges::find_if(points, is_kin)->config);
  }
  return points;
}

std::string settings_sentence(Mapping mapping, std::string_view searched) {
  return mapping == Mapping::timing
             ? "All have gated clocks, and the settings that suit their accumulator best."
             : fmt::format("{} at their best settings; the others take those of their accumulator.",
                           searched);
}

Report tuned_tiles(const Flow& flow, const std::vector<Tile>& tiles, const Study& study, int jobs) {
  const std::vector<Point> points = best_settings(flow, tiles, study.mapping, jobs);
  Report report{Provenance::of(flow), evaluate_all(flow, points, by_module(study), jobs)};
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    Result& result = report.results[i];
    const Config& config = result.point.config;
    Row& row = report.rows.emplace_back(Row{{"Tile", tiles[i].label},
                                            {"Stages", config.stages},
                                            {"Interleave", config.interleave},
                                            {"Ports", config.ports}});
    add_figures(row, result);
    const double product = area_time(result.point, result.figures);
    result.derived = {{"clocks_per_run", clocks_of(config)}, {"area_times_us", product}};
    row.insert(row.end(),
               {{"Clocks", Cell::fixed(clocks_of(config), 1)}, {"Area x us", Cell::fixed(product, 0)}});
  }
  return report;
}

double area_time(const Result& result) { return area_time(result.point, result.figures); }

// Areas are those of the same number of multipliers.
std::string saving_over_nvfp4(std::string_view terms, const Result& mx, const Result& nv) {
  const auto for_a_product = [](const Result& one) { return one.figures.area / one.point.config.block_size; };
  return fmt::format(
      "{}, MXFP4 takes {:.3f} of NVFP4's area for a product, {:.2f} of its delay and {:.3f} of its area "
      "times time.",
      terms, for_a_product(mx) / for_a_product(nv), mx.figures.path.delay_ns / nv.figures.path.delay_ns,
      area_time(mx) / area_time(nv));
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
  Report report = tuned_tiles(
      flow, {fp32, exact, truncating, exact_4_and_5, narrowed, fp32_mxfp8, exact_mxfp8}, study, jobs);
  double rival_product = 0;  // each format's FP32 tile comes first
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    Result& result = report.results[i];
    if (result.point.config.acc == Accumulator::fp32) rival_product = area_time(result);
    add_ratio(report.rows[i], "vs FP32", result, "ratio_to_fp32", area_time(result) / rival_product);
  }
  report.notes.push_back(fmt::format(
      "4 by 4, by module, K = 32, --max-blocks 256, MXFP4 unless named. Clocks are those of one "
      "run of {} blocks, its latency and drain included. {}",
      usual_run_length / Config{}.block_size, settings_sentence(study.mapping, "The first three are")));
  return report;
}

Report scale_tile_table(const Flow& flow, const Study& study, int jobs) {
  enum : std::size_t { mx_fp32, mx_exact = 2, mx_exact_16 = 6, nv_exact, mx_fp32_16, nv_fp32 };
  Report report = tuned_tiles(
      flow,
      {{"MXFP4, E8M0, FP32 sum", fp32.options, fp32.start},
       {"MXFP4, E8M0, truncating sum", truncating.options, truncating.start},
       {"MXFP4, 4-bit scales", exact.options, exact.start},
       {"E4M2", "--acc exact --scale-bits 6 --scale-mantissa 2", "--stages 16"},
       {"E4M4", "--acc exact --scale-mantissa 4", "--stages 16"},
       {"E4M4, K = 16", "--acc exact --scale-mantissa 4 --block-size 16", "--stages 16"},
       {"MXFP4, 4-bit scales, K = 16", "--acc exact --scale-bits 4 --block-size 16", "--stages 16"},
       {"NVFP4, K = 16", "--acc exact --format nvfp4", "--stages 16"},
       {"MXFP4, E8M0, FP32 sum, K = 16", "--block-size 16"},
       {"NVFP4, FP32 sum, K = 16", "--format nvfp4"}},
      study, jobs);
  std::vector<Result>& results = report.results;
  if (report.any_failed()) return report;
  for (std::size_t i = 0; i < results.size(); ++i) {
    add_ratio(report.rows[i], "vs FP32", results[i], "ratio_to_fp32",
              area_time(results[i]) / area_time(results[mx_fp32]));
  }
  report.notes = {
      saving_over_nvfp4("With exact sums and blocks of 16", results[mx_exact_16], results[nv_exact]),
      saving_over_nvfp4("With exact sums and blocks of 32 against 16", results[mx_exact], results[nv_exact]),
      saving_over_nvfp4("With FP32 sums and blocks of 16", results[mx_fp32_16], results[nv_fp32]),
      saving_over_nvfp4("With FP32 sums and blocks of 32 against 16", results[mx_fp32], results[nv_fp32]),
      fmt::format("4 by 4, by module, --max-blocks 256; E2M1 elements, K = 32 and exact sums unless named. "
                  "Clocks are those of one run of {} products a cell, its latency and drain included. {}",
                  support::grouped(usual_run_length),
                  settings_sentence(study.mapping, "All but the last two are"))};
  return report;
}

}  // namespace mxhw::explore
