#include "synth/flow/presets.hpp"

#include <algorithm>
#include <set>

namespace mxhw::synth {
namespace {

class PointList {
 public:
  explicit PointList(const Comparison& comparison)
      : comparison_(comparison), widths_(comparison.scale_bits.begin(), comparison.scale_bits.end()) {
    widths_.insert(8);
  }

  std::vector<Point> make() {
    const Format first = comparison_.formats.at(0);
    for (const Unit unit : {Unit::scale_pack, Unit::scale_unpack, Unit::scale_span}) {
      for (const int bits : widths_) add(point(unit, first, bits));
    }
    for (const int bits : {narrowest(), 8}) add(point(Unit::quant, first, bits));
    for (const Format& format : comparison_.formats) add_dequantisers(format);
    for (const Format& format : comparison_.formats) add_macs(format);
    add(point(Unit::array, first, 8, Accumulator::fp32));
    add(point(Unit::array, first, narrowest(), Accumulator::exact));
    return points_;
  }

 private:
  int narrowest() const { return *widths_.begin(); }

  Point point(Unit unit, const Format& format, int bits, Accumulator acc = Accumulator::fp32) const {
    Config config = comparison_.config;
    config.format = format;
    config.scale_bits = bits;
    config.acc = acc;
    // Output registers would hide the logic that is being compared.
    if (unit != Unit::scale_span && unit != Unit::mac && unit != Unit::array) config.stages = 0;
    return {unit, config};
  }

  void add(const Point& point) {
    validate(point.unit, point.config);
    const auto is_same = [&](const Point& other) { return other.arguments() == point.arguments(); };
    if (std::none_of(points_.begin(), points_.end(), is_same)) points_.push_back(point);
  }

  void add_adapted(Point point, ScaleAdapter adapter) {
    point.config.scale_adapter = adapter;
    if (point.config.is_narrow()) add(point);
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
      add(two_widths);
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

}  // namespace mxhw::synth
