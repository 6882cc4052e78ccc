#include "explore/tables/datapath_tables.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <mxhw/error.hpp>

#include "explore/tables/presets.hpp"

namespace mxhw::explore {
namespace {

using support::Cell;

// ebby-s/MX-for-FPGA at commit afb8f78: quoted figures, from the reference flow under Yosys 0.23.
struct PeerUnit {
  const char* label;
  Unit unit;
  Format format;
  int area;
  double abc_delay_ns;
};
constexpr std::array<PeerUnit, 4> peer_units{{{"MXFP4 dot", Unit::dot, mxfp4, 32'228, 5.13},
                                              {"E4M3 dot", Unit::dot, mxfp8_e4m3, 124'193, 7.50},
                                              {"INT8 dot", Unit::dot, mxint8, 124'968, 6.51},
                                              {"BF16 to MXFP4", Unit::quant, mxfp4, 75'873, 8.71}}};
constexpr std::string_view peer_library = "sg13g2_stdcell_typ_1p20V_25C";

Row peer_row(const PeerUnit& peer, Result& ours, bool same_library) {
  Row row = {{"Unit", peer.label}};
  add_figures(row, ours);
  if (ours.failed()) return row;
  const double abc_delay_ns = ours.figures.abc_delay_ns.value_or(0);
  row.emplace_back("ABC's, ns", Cell::fixed(abc_delay_ns, 2));
  if (same_library) {
    const double area_ratio = ours.figures.area / peer.area;
    const double delay_ratio = abc_delay_ns / peer.abc_delay_ns;
    row.insert(row.end(), {{"Peer's area", peer.area},
                           {"Peer's ABC, ns", Cell::fixed(peer.abc_delay_ns, 2)},
                           {"Area ratio", Cell::fixed(area_ratio, 3)},
                           {"Delay ratio", Cell::fixed(delay_ratio, 2)}});
    ours.derived = {{"peer_area", peer.area},
                    {"peer_abc_delay_ns", peer.abc_delay_ns},
                    {"area_ratio", area_ratio},
                    {"delay_ratio", delay_ratio}};
  }
  add_extras(row, ours);
  return row;
}

}  // namespace

Report peer_table(const Flow& flow, const Study& study, int jobs) {
  if (study.mapping != Mapping::area)
    throw Error("the peer's figures are of --mapping area, so --table peer takes no other");
  std::vector<Point> points;
  points.reserve(peer_units.size());
  for (const PeerUnit& peer : peer_units) {
    points.push_back({peer.unit, parse_config(fmt::format("--format {} --stages 0", peer.format.name))});
  }
  Report report{Provenance::of(flow), evaluate_all(flow, points, study, jobs)};
  const bool same_library = report.provenance.library == peer_library;
  for (std::size_t i = 0; i < points.size(); ++i) {
    report.rows.push_back(peer_row(peer_units[i], report.results[i], same_library));
  }
  report.notes.push_back(fmt::format(
      "The peer is MX-for-FPGA at afb8f78. Its figures are quoted, for Yosys 0.23 and the library {}{}",
      peer_library, same_library ? "." : ", so they are left out here: give that library with --liberty."));
  return report;
}

Report pipeline_table(const Flow& flow, const Study& study, int jobs) {
  const std::vector<std::pair<const char*, Point>> designs = {
      {"MXFP4 dot", {Unit::dot, {}}},
      {"Exact MAC, 4-bit scales", {Unit::mac, parse_config("--acc exact --scale-bits 4")}},
      {"FP32 MAC, E8M0", {Unit::mac, {}}}};
  constexpr std::array depths{1, 2, 4, 6, 8, 16};
  std::vector<Point> points;
  for (const auto& design : designs) {
    for (const int stages : depths) points.emplace_back(design.second).config.stages = stages;
  }
  Report report{Provenance::of(flow), evaluate_all(flow, points, study, jobs)};
  for (std::size_t i = 0; i < points.size(); ++i) {
    Result& result = report.results[i];
    const Result& one_stage = report.results[i - i % depths.size()];
    Row& row = report.rows.emplace_back(
        Row{{"Unit", designs[i / depths.size()].first}, {"Stages", result.point.config.stages}});
    add_figures(row, result);
    if (result.failed() || one_stage.failed()) continue;
    const double speedup = one_stage.figures.path.delay_ns / result.figures.path.delay_ns;
    result.derived["speedup"] = speedup;
    row.emplace_back("Times shorter", Cell::fixed(speedup, 2));
    add_extras(row, result);
  }
  return report;
}

Report ready_table(const Flow& flow, const Study& study, int jobs) {
  const std::vector<ReadyUnit> units = ready_units();
  std::vector<Point> points;
  points.reserve(units.size());
  for (const ReadyUnit& unit : units) points.push_back(unit.point);
  Report report{Provenance::of(flow), evaluate_all(flow, points, study, jobs)};
  for (std::size_t i = 0; i < units.size(); ++i) {
    Result& result = report.results[i];
    result.derived["purpose"] = units[i].purpose;
    Row& row = report.rows.emplace_back(Row{{"Unit", result.point.name()}, {"Purpose", units[i].purpose}});
    add_figures(row, result);
    if (!result.failed())
      row.emplace_back("MHz", Cell::fixed(std::floor(1000 / result.figures.path.delay_ns), 0));
    add_extras(row, result);
  }
  return report;
}

}  // namespace mxhw::explore
