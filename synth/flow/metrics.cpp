#include "synth/flow/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mxhw/error.hpp>

#include "model/spec/unit_info.hpp"

namespace mxhw::synth {
namespace {

using support::Cell;
using Value = Metric::Value;

template <int Decimals>
Cell with_decimals(double number) {
  return Cell::fixed(number, Decimals);
}

// Some libraries count area in units so large that a small design has less than ten of them.
Cell three_digits_or_more(double number) { return Cell::fixed(number, number > 0 && number < 100 ? 2 : 0); }

Cell percentage(double number) { return Cell::fixed(number, 1, "%"); }

// Wires alone have no rate.
Value per_nanosecond(const Result& result, double Throughput::*amount) {
  const double period = result.figures.path.delay_ns;
  return period > 0 ? result.work().*amount / period : Value();
}

Value work_for_area(const Result& result) {
  const Value gops = per_nanosecond(result, &Throughput::operations);
  const double area = result.figures.timed_area.value_or(0);
  return gops && area > 0 ? *gops * 1e6 / area : Value();
}

Cell three_digits(double number) {
  return Cell::fixed(
      number, number <= 0 ? 2 : std::clamp(2 - static_cast<int>(std::floor(std::log10(number))), 0, 9));
}

Value of_energy(const Result& result, double Energy::*figure) {
  return result.energy ? *result.energy.*figure : Value();
}

Value energy_of_a_product(const Result& result) {
  const bool multiplies = detail::unit_info(result.point.unit).kind == detail::UnitKind::product;
  return multiplies && result.energy && result.energy->operations > 0
             ? 2 * result.energy->pj / result.energy->operations
             : Value();
}

// With what leaks in the shortest clock period.
Value work_for_energy(const Result& result) {
  if (!result.energy) return {};
  const double pj = result.energy->pj + result.energy->leakage_mw * result.figures.path.delay_ns;
  return pj > 0 ? 1000 * result.energy->operations / pj : Value();
}

std::vector<Metric> make_metrics() {
  using enum Metric::Group;
  using enum Metric::Better;
  using R = const Result&;
  return {
      {"area", "Area", cost, lower, [](R r) -> Value { return r.figures.area; }, three_digits_or_more, false,
       "Area noise"},
      {"gate_equivalents", "GE", cost, lower, [](R r) -> Value { return r.figures.gate_equivalents; },
       with_decimals<0>},
      {"flip_flops", "Flip-flops", cost, lower, [](R r) -> Value { return r.figures.flip_flops; },
       with_decimals<0>, true},
      {"delay_ns", "Delay, ns", cost, lower, [](R r) -> Value { return r.figures.path.delay_ns; },
       with_decimals<2>, false, "Delay noise"},

      {"timed_area", "Timed area", work, lower, [](R r) { return r.figures.timed_area; },
       three_digits_or_more},
      {"busy_percent", "Busy", work, higher, [](R r) -> Value { return 100 * r.work().busy; }, percentage},
      {"gops", "GOPS", work, higher, [](R r) { return per_nanosecond(r, &Throughput::operations); },
       three_digits_or_more},
      {"gops_per_mm2", "GOPS/mm2", work, higher, work_for_area, three_digits_or_more},
      {"gbytes_per_s", "GB/s", work, lower, [](R r) { return per_nanosecond(r, &Throughput::bytes); },
       three_digits_or_more},

      {"energy_pj", "pJ/clock", energy, lower, [](R r) { return of_energy(r, &Energy::pj); }, three_digits},
      {"energy_per_product_pj", "pJ/product", energy, lower, energy_of_a_product, three_digits},
      {"gops_per_watt", "GOPS/W", power, higher, work_for_energy, three_digits_or_more},
      {"leakage_mw", "Leakage, mW", power, lower, [](R r) { return of_energy(r, &Energy::leakage_mw); },
       three_digits},
  };
}

}  // namespace

const std::vector<Metric>& metrics() {
  static const std::vector<Metric> all = make_metrics();
  return all;
}

const Metric& metric(std::string_view key) {
  for (const Metric& known : metrics()) {
    if (known.key == key) return known;
  }
  throw Error(fmt::format("there is no metric {}", key));
}

}  // namespace mxhw::synth
