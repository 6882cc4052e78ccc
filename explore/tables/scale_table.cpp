#include "explore/tables/scale_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::explore {
namespace {

using support::Cell;

bool has_elements(const Point& point) { return detail::unit_info(point.unit).has_elements(); }
bool is_converter(const Point& point) {
  return !has_elements(point) && !detail::unit_info(point.unit).has_state;
}

detail::ScaleSpec scale_a(const Point& point) { return detail::operand_a(point.config).scale; }
detail::ScaleSpec scale_b(const Point& point) {
  return point.accumulates() ? detail::operand_b(point.config).scale : scale_a(point);
}

bool has_narrow_scale(const Point& point) { return scale_a(point).has_base() || scale_b(point).has_base(); }
bool has_mantissa_scale(const Point& point) {
  return !scale_a(point).is_power_of_two() || !scale_b(point).is_power_of_two();
}

std::string width_or_name(const detail::ScaleSpec& scale) {
  return scale.is_power_of_two() ? std::to_string(scale.bits()) : scale.name();
}

std::string design_label(const Point& point) {
  const Config& config = point.config;
  std::string label(unit_name(point.unit));
  if (point.unit == Unit::array) label += fmt::format(" {}x{}", config.rows, config.cols);
  if (point.accumulates()) label += fmt::format(" {}", get_option(config, "acc"));
  return label;
}

std::string scale_label(const Point& point) {
  const std::string bits = width_or_name(scale_a(point));
  const std::string bits_b = width_or_name(scale_b(point));
  if (point.config.scale_adapter == ScaleAdapter::widen) return fmt::format("{} widened to 8", bits);
  if (point.config.scale_adapter == ScaleAdapter::narrow) return fmt::format("8 narrowed to {}", bits);
  return bits == bits_b ? bits : fmt::format("{} and {}", bits, bits_b);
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
  point.config.scale_mantissa = 0;
  point.config.scale_mantissa_b.reset();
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
  if (!result.noise.empty()) result.derived[key + "_within_noise"] = no_difference;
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
  } else if (scale_a(point).kind != detail::ScaleKind::floating) {
    add_ratio(row, "vs 8 bits", "ratio_to_8_bits", result, find_result(all, at_8_bits(point)));
  }
  if (point.accumulates()) {
    add_ratio(row, "vs FP32, 8", "ratio_to_fp32", result,
              find_result(all, with_fp32_accumulator(at_8_bits(point))));
  }
  add_extras(row, result);
  return row;
}

// Truncation and a mantissa give other bits, and a MAC behind an adapter belongs to neither side.
const Result* smallest_mac(const std::vector<Result>& results, const Format& format, bool narrow) {
  const Result* best = nullptr;
  for (const Result& result : results) {
    const Config& config = result.point.config;
    if (result.failed() || result.point.unit != Unit::mac || config.format != format) continue;
    if (detail::accumulator_of(config).window > 0 || config.scale_adapter != ScaleAdapter::none) continue;
    if (has_mantissa_scale(result.point) || has_narrow_scale(result.point) != narrow) continue;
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
  if (std::ranges::any_of(report.results, [](const Result& one) {
        return one.point.config.format.has_float_scale() &&
               one.point.config.block_size != Config{}.block_size;
      })) {
    report.notes.emplace_back(
        "NVFP4 has blocks of 16 unless --block-size is given, so half the products in a clock.");
  }
  return report;
}

}  // namespace mxhw::explore
