#include "explore/tables/presets.hpp"

#include <algorithm>
#include <set>

#include "model/spec/operand.hpp"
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

std::vector<ReadyUnit> ready_units() {
  const auto ready = [](Unit unit, std::string_view options, const char* purpose) {
    return ReadyUnit{{unit, parse_config(options)}, purpose};
  };
  return {ready(Unit::quant, "--stages 4", "BF16 to OCP MXFP4, a block a clock"),
          ready(Unit::quant, "--scale-mantissa 4 --stages 4", "BF16 to 4-bit elements with E4M4 scales"),
          ready(Unit::quant, "--format nvfp4 --stages 4", "BF16 to NVFP4, in blocks of 16"),
          ready(Unit::dequant, "", "OCP MXFP4 to FP32"),
          ready(Unit::dequant, "--format nvfp4", "NVFP4 to FP32, before the tensor's scale"),
          ready(Unit::scale_span, "--scale-bits 4", "Finds a tensor's base for 4-bit scales"),
          ready(Unit::dot, "--stages 4", "The sum of 32 MXFP4 products, for an accumulator of your own"),
          ready(Unit::mac, "", "The plain MAC: OCP MXFP4, summed in FP32"),
          ready(Unit::mac, "--scale-mantissa 4 --acc exact --stages 4",
                "An exact MAC with E4M4 scales: MXFP4's storage, with less error"),
          ready(Unit::mac, "--format nvfp4 --acc exact --stages 4", "An exact MAC for NVFP4"),
          ready(Unit::array, "--scale-bits 4 --acc exact --max-blocks 256 --stages 8",
                "A 2 by 2 tile with exact sums: MXFP4, 4-bit scales, and one shared read-out")};
}

std::vector<Point> presets() {
  std::vector<Point> points = comparison_points({});
  for (const ReadyUnit& unit : ready_units()) add_once(points, unit.point);
  return points;
}

}  // namespace mxhw::explore
