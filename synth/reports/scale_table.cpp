#include "synth/reports/scale_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mxhw::synth {
namespace {

using support::Cell;

bool is_converter(const Point& point) {
  return point.unit == Unit::scale_pack || point.unit == Unit::scale_unpack;
}
bool has_elements(const Point& point) { return !is_converter(point) && point.unit != Unit::scale_span; }
bool accumulates(const Point& point) { return point.unit == Unit::mac || point.unit == Unit::array; }

bool has_narrow_scale(const Point& point) {
  return point.config.is_narrow() || (accumulates(point) && point.config.operand_b().is_narrow());
}

std::string design_label(const Point& point) {
  const Config& config = point.config;
  std::string label(unit_name(point.unit));
  if (point.unit == Unit::array) label += fmt::format(" {}x{}", config.rows, config.cols);
  if (accumulates(point)) label += fmt::format(" {}", get_option(config, "acc"));
  return label;
}

std::string scale_label(const Point& point) {
  const int bits = point.config.scale_bits;
  const int bits_b = point.config.operand_b().scale_bits;
  if (point.config.scale_adapter == ScaleAdapter::widen) return fmt::format("{} widened to 8", bits);
  if (point.config.scale_adapter == ScaleAdapter::narrow) return fmt::format("8 narrowed to {}", bits);
  return bits == bits_b ? std::to_string(bits) : fmt::format("{} and {}", bits, bits_b);
}

const Result* find_result(const std::vector<Result>& results, const Point& point) {
  for (const Result& result : results) {
    if (!result.failed() && result.point.arguments() == point.arguments()) return &result;
  }
  return nullptr;
}

Point at_8_bits(Point point) {
  point.config.scale_bits = 8;
  point.config.scale_bits_b.reset();
  point.config.scale_adapter = ScaleAdapter::none;
  return point;
}

Point with_fp32_accumulator(Point point) {
  point.config.acc = Accumulator::fp32;
  return point;
}

void add_ratio(Row& row, const std::string& heading, const std::string& key, Result& result,
               const Result* other) {
  if (other == nullptr || result.failed()) return;
  const double ratio = result.figures.area / other->figures.area;
  const bool no_difference = other != &result && within_noise(result, *other);
  result.derived[key] = ratio;
  if (result.noise) result.derived[key + "_within_noise"] = no_difference;
  row.emplace_back(heading, no_difference ? Cell("no difference") : Cell::fixed(ratio, 3));
}

Row make_row(Result& result, const std::vector<Result>& all) {
  const Point& point = result.point;
  Row row = {{"Design", design_label(point)},
             {"Format", has_elements(point) ? point.config.format.name : ""},
             {"Scale bits", scale_label(point)}};
  if (has_elements(point)) {
    row.emplace_back("Bits/block", storage_bits(point));
    result.derived["storage_bits"] = storage_bits(point);
  }
  add_figures(row, result);
  if (is_converter(point)) {
    row.emplace_back("vs 8 bits", has_narrow_scale(point) ? "overhead" : "wires");
  } else {
    add_ratio(row, "vs 8 bits", "ratio_to_8_bits", result, find_result(all, at_8_bits(point)));
  }
  if (accumulates(point)) {
    add_ratio(row, "vs FP32, 8", "ratio_to_fp32", result,
              find_result(all, with_fp32_accumulator(at_8_bits(point))));
  }
  add_extras(row, result);
  return row;
}

// The truncating MAC gives other bits, and a MAC behind an adapter belongs to neither side.
const Result* smallest_mac(const std::vector<Result>& results, const Format& format, bool narrow) {
  const Result* best = nullptr;
  for (const Result& result : results) {
    const Config& config = result.point.config;
    if (result.failed() || result.point.unit != Unit::mac || config.format != format) continue;
    if (config.acc == Accumulator::truncate || config.scale_adapter != ScaleAdapter::none) continue;
    if (has_narrow_scale(result.point) != narrow) continue;
    if (best == nullptr || result.figures.area < best->figures.area) best = &result;
  }
  return best;
}

void add_best_against_best(Report& report) {
  for (const Format& format : formats()) {
    const Result* narrow = smallest_mac(report.results, format, true);
    const Result* wide = smallest_mac(report.results, format, false);
    if (narrow == nullptr || wide == nullptr) continue;
    report.notes.push_back(fmt::format(
        "Best against best, {}: {} at {} scale bits is {:.3f} of the area{} and {:.2f} of the delay of {} at "
        "8.",
        format.name, design_label(narrow->point), scale_label(narrow->point),
        narrow->figures.area / wide->figures.area, within_noise(*narrow, *wide) ? " (no difference)" : "",
        narrow->figures.path.delay_ns / wide->figures.path.delay_ns, design_label(wide->point)));
  }
}

}  // namespace

Report scale_table(const Provenance& provenance, std::vector<Result> results) {
  Report report{provenance, std::move(results)};
  for (Result& result : report.results) report.rows.push_back(make_row(result, report.results));
  add_best_against_best(report);
  report.notes.emplace_back(
      "Ratios are of area: to the same design at 8 scale bits, and to the FP32 accumulator at 8. GE is area "
      "in NAND2 "
      "gates.");
  report.notes.emplace_back(
      "'4 and 5' means weights and activations. Units that hold no state are combinational.");
  return report;
}

}  // namespace mxhw::synth
