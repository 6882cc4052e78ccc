#include "explore/tables/scale_designs.hpp"

#include <algorithm>
#include <set>

#include "model/spec/operand.hpp"
#include "model/spec/presets.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::explore {
namespace {

void add_once(std::vector<Point>& points, const Point& point) {
  validate(point.unit, point.config);
  const auto is_same = [&](const Point& other) { return other.arguments() == point.arguments(); };
  if (std::ranges::none_of(points, is_same)) points.push_back(point);
}

class PointList {
 public:
  explicit PointList(const Comparison& comparison)
      : comparison_(comparison), widths_(comparison.scale_bits.begin(), comparison.scale_bits.end()) {
    widths_.insert(8);
  }

  std::vector<Point> make() {
    if (!comparison_.formats.empty()) add_powers_of_two(comparison_.formats[0]);
    for (const detail::TypedOptions& operand : comparison_.with_mantissa) {
      if (comparison_.in_full) {
        for (const Unit unit : {Unit::quant, Unit::dequant, Unit::mac})
          add(point(unit, operand, Accumulator::fp32));
      }
      add(point(Unit::mac, operand, Accumulator::exact));
    }
    return points_;
  }

 private:
  int narrowest() const { return *widths_.begin(); }

  Point point(Unit unit, const detail::TypedOptions& operand, Accumulator acc) const {
    detail::TypedOptions typed = comparison_.others;
    typed.insert(typed.end(), operand.begin(), operand.end());
    Config config = detail::with_options(typed);
    config.acc = acc;
    // Output registers would hide the logic that is being compared.
    if (!detail::unit_info(unit).has_state) config.stages = 0;
    return {unit, config};
  }

  Point point(Unit unit, const Format& format, int bits, Accumulator acc = Accumulator::fp32) const {
    return point(unit, {{"format", std::string(format.name)}, {"scale-bits", std::to_string(bits)}}, acc);
  }

  void add(const Point& point) { add_once(points_, point); }

  void add_powers_of_two(const Format& first) {
    for (const Unit unit : {Unit::scale_pack, Unit::scale_unpack, Unit::scale_span}) {
      for (const int bits : widths_) add(point(unit, first, bits));
    }
    for (const int bits : {narrowest(), 8}) add(point(Unit::quant, first, bits));
    for (const Format& format : comparison_.formats) add_dequantisers(format);
    for (const Format& format : comparison_.formats) add_macs(format);
    add(point(Unit::array, first, 8, Accumulator::fp32));
    add(point(Unit::array, first, narrowest(), Accumulator::exact));
  }

  void add_adapted(Point point, ScaleAdapter adapter) {
    point.config.scale_adapter = adapter;
    if (detail::operand_a(point.config).scale.has_base() && point.is_possible()) add(point);
  }

  void add_dequantisers(const Format& format) {
    for (const int bits : widths_) add(point(Unit::dequant, format, bits));
    add_adapted(point(Unit::dequant, format, narrowest()), ScaleAdapter::widen);
  }

  void add_macs(const Format& format) {
    for (const Accumulator acc : {Accumulator::fp32, Accumulator::exact}) {
      for (const int bits : widths_) add(point(Unit::mac, format, bits, acc));
      const Point narrow = point(Unit::mac, format, narrowest(), acc);
      Point two_widths = narrow;
      two_widths.config.scale_bits_b = comparison_.activation_bits;
      if (two_widths.is_possible()) add(two_widths);
      add_adapted(narrow, acc == Accumulator::exact ? ScaleAdapter::narrow : ScaleAdapter::widen);
    }
    add(point(Unit::mac, format, 8, Accumulator::truncate));
  }

  const Comparison& comparison_;
  std::set<int> widths_;
  std::vector<Point> points_;
};

}  // namespace

std::vector<Point> comparison_points(const Comparison& comparison) { return PointList(comparison).make(); }

std::vector<Point> tracked_designs() {
  std::vector<Point> points = comparison_points({});
  for (const detail::Preset& preset : detail::presets()) {
    if (preset.is_ready_made) add_once(points, {preset.unit, parse_config(preset.options)});
  }
  return points;
}

}  // namespace mxhw::explore
