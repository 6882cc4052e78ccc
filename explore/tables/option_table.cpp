#include "explore/tables/option_table.hpp"

#include <fmt/format.h>

namespace mxhw::explore {
namespace {

constexpr const char* tile = "--rows 4 --cols 4 --acc exact --scale-bits 4 --max-blocks 256 --stages 8";

// In 10^9 a second for each square millimetre, if the library's areas are in square micrometres.
double products_for_the_area(const Result& result, int blocks) {
  const double a_clock = throughput(result.point, blocks * result.point.config.block_size).operations / 2;
  return a_clock / result.figures.path.delay_ns / (result.figures.timed_area.value_or(0) / 1e6);
}

}  // namespace

Report option_table(const Flow& flow, const Study& study, int jobs) {
  const std::string both = "--handshake registered --double-buffer";
  const std::string four_formats = both + " --format mxfp4+mxfp6_e2m3+mxfp6_e3m2+mxfp8_e4m3";
  const std::vector<std::pair<const char*, std::string>> designs{
      {"None", ""},
      {"Registered handshake", "--handshake registered"},
      {"Double buffer", "--double-buffer"},
      {"Both", both},
      {"Both, synchronous reset", both + " --reset sync-high"},
      {"Both, four formats", four_formats},
      {"Both, four formats, double rate", four_formats + " --double-rate"},
      {"Both, six formats", four_formats + "+mxfp8_e5m2+mxint8"}};
  std::vector<Point> points;
  points.reserve(designs.size());
  for (const auto& design : designs)
    points.push_back({Unit::array, parse_config(fmt::format("{} {}", tile, design.second))});
  Study by_module = study;
  by_module.by_module = true;
  Report report{Provenance::of(flow), evaluate_all(flow, points, by_module, jobs)};
  for (std::size_t i = 0; i < designs.size(); ++i) {
    Result& result = report.results[i];
    Row& row = report.rows.emplace_back(Row{{"Options", designs[i].first}});
    add_figures(row, result);
    if (result.failed()) continue;
    for (const int blocks : {24, 128}) {
      const double work = products_for_the_area(result, blocks);
      result.derived[fmt::format("gigaproducts_per_mm2_at_{}", blocks)] = work;
      row.emplace_back(fmt::format("Runs of {}", blocks), support::Cell::fixed(work, 1));
    }
    add_extras(row, result);
  }
  report.notes.push_back(
      fmt::format("Each is `array {}`, mapped by module. The last columns give 10^9 MXFP4 products a second "
                  "for each 10^6 units of area, in a stream of runs of that many blocks.",
                  tile));
  return report;
}

}  // namespace mxhw::explore
