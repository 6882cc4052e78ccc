#include "explore/sweep/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explore/metrics.hpp"
#include "explore/sweep/choice.hpp"
#include "explore/sweep/sweep_table.hpp"

namespace mxhw::explore {

using support::Style;

Plots::Plots(const Report& report)
    : report_(report),
      results_(report.results),
      names_(point_names(results_)),
      area_label_(fmt::format("Area on {}", report.provenance.library)),
      work_label_(fmt::format("{} on {}", work_metric(results_).heading, report.provenance.library)) {}

Plots::Place Plots::by_metrics(std::string_view x, std::string_view y) {
  return [=](const Result& result) -> std::optional<std::pair<double, double>> {
    const Metric::Value across = metric(x).of(result);
    const Metric::Value up = metric(y).of(result);
    if (!across || !up) return std::nullopt;
    return std::pair(*across, *up);
  };
}

support::Series Plots::front_line(const std::vector<const Result*>& front, const Place& place) {
  support::Series line{"Pareto front", {}, Style::guide};
  for (const Result* result : front) {
    if (const auto at = place(*result)) line.points.push_back({at->first, at->second});
  }
  return line;
}

std::string Plots::loss_by_work(double limit_percent) const {
  constexpr std::size_t most_named_points = 16;
  const Place place = by_metrics(work_metric(results_).key, "loss_percent");
  const std::vector<const Result*> front = quality_front(results_);
  const Result* best = cheapest_within(results_, limit_percent);
  support::Series on_front{"On the front", {}, Style::scatter};
  support::Series chosen{
      best == nullptr ? "" : fmt::format("Cheapest within {:g}%", limit_percent), {}, Style::scatter};
  support::Series beaten{"Beaten", {}, Style::faint};
  bool all_lose = true;
  for (const Result& result : results_) {
    const auto at = place(result);
    if (!at) continue;
    all_lose = all_lose && at->second > 0;
    const bool is_on_front = std::ranges::count(front, &result) > 0;
    const bool is_named = is_on_front || results_.size() <= most_named_points;
    (&result == best ? chosen
     : is_on_front   ? on_front
                     : beaten)
        .points.push_back({at->first, at->second, tooltip(result), is_named ? name(result) : ""});
  }
  return support::Plot{.title = fmt::format("Loss of {} against work for the area",
                                            report_.workload.value_or(Workload{}).model_name()),
                       .x = {.label = work_label_ + " (higher is better)", .from_zero = true},
                       .y = {.label = "Rise in perplexity over FP32, %", .logarithmic = all_lose},
                       .series = {on_front, chosen, beaten, front_line(front, place)},
                       .height = 340}
      .svg();
}

std::string Plots::scatter(support::Plot plot, std::string_view x, std::string_view y) const {
  const Place place = by_metrics(x, y);
  plot.series = series(place, Style::scatter);
  plot.series.push_back(front_line(pareto_front(results_, metric(x), metric(y)), place));
  // With a model, the page has one Pareto front: that of loss and work.
  if (report_.workload) plot.series.back().name = "Best in these two";
  return plot.svg();
}

std::string Plots::loss_by_energy() const {
  const bool is_by_token = serves_a_model(results_);
  return scatter({"Loss against energy",
                  {.label = is_by_token ? "mJ a token" : "pJ a product", .from_zero = true},
                  {"Rise in perplexity over FP32, %"}},
                 is_by_token ? "energy_per_token_mj" : "energy_per_product_pj", "loss_percent");
}

std::string Plots::energy_by_work() const {
  const bool has_products = std::ranges::any_of(
      results_, [](const Result& one) { return metric("energy_per_product_pj").of(one).has_value(); });
  return scatter({"Energy against work for the area",
                  {.label = work_label_ + " (higher is better)", .from_zero = true},
                  {.label = has_products ? "pJ a product" : "pJ a clock", .from_zero = true}},
                 work_metric(results_).key, has_products ? "energy_per_product_pj" : "energy_pj");
}

std::string Plots::work() const {
  support::BarPlot plot{"Work for the area", work_label_, {""}};
  for (const Result& result : results_) {
    if (const auto work = work_metric(results_).of(result))
      plot.bars.push_back({name(result), {*work}, tooltip(result)});
  }
  std::ranges::stable_sort(plot.bars, std::greater(), &support::Bar::values);
  return plot.svg();
}

std::string Plots::area_by_scale_bits() const {
  const Place place = [](const Result& result) {
    return std::pair(result.point.config.scale_bits, result.figures.area);
  };
  return support::Plot{"Area against scale bits",
                       {.label = "Scale bits", .whole_numbers = true},
                       {.label = area_label_, .from_zero = true},
                       series(place, Style::line)}
      .svg();
}

std::string Plots::area_by_delay() const {
  return scatter({"Area against delay", {"Longest path, ns"}, {area_label_}}, "delay_ns", "area");
}

// Where the analysis measured no errors, it still tells how many tensors each width truncates.
std::string Plots::error_by_area(const Analysis& analysis, bool activations) const {
  const bool has_sqnr = std::ranges::any_of(results_, [&](const Result& result) {
    return analysis.loss(result.point, activations).value_or(Loss{}).sqnr_db.has_value();
  });
  const Place place = [&](const Result& result) -> std::optional<std::pair<double, double>> {
    const std::optional<Loss> loss = analysis.loss(result.point, activations);
    if (!loss || (has_sqnr && !loss->sqnr_db)) return std::nullopt;
    return std::pair(result.figures.area, has_sqnr ? *loss->sqnr_db : loss->truncated_tensors);
  };
  const support::Axis error{
      .label = has_sqnr ? "SQNR, dB (higher is better)" : "Tensors with truncated blocks",
      .whole_numbers = !has_sqnr};
  return support::Plot{fmt::format("Error of the {} against area", activations ? "activations" : "weights"),
                       {area_label_},
                       error,
                       series(place, Style::scatter)}
      .svg();
}

std::string Plots::parts() const {
  support::BarPlot plot{"Where the area goes", area_label_, {}};
  std::vector<double synth::Parts::*> shares;
  for (const auto& part : synth::part_names) {
    const auto has_it = [&](const Result& result) { return result.parts && *result.parts.*part.second > 0; };
    if (std::ranges::none_of(results_, has_it)) continue;
    plot.parts.emplace_back(part.first);
    shares.push_back(part.second);
  }
  for (const Result& result : results_) {
    if (!result.parts) continue;
    support::Bar& bar = plot.bars.emplace_back(support::Bar{name(result), {}, tooltip(result)});
    for (const auto share : shares) bar.values.push_back(std::round(*result.parts.*share));
  }
  return plot.svg();
}

std::string Plots::tooltip(const Result& result) const {
  std::string text =
      fmt::format("Point {} ({}){}", &result - results_.data() + 1, name(result), in_mode(result));
  for (const char* key : {"area", "delay_ns", "gops_per_mm2", "energy_per_product_pj", "tokens_per_s",
                          "energy_per_token_mj", "loss_percent"}) {
    const Metric& shown = metric(key);
    if (const auto value = shown.of(result))
      text += fmt::format("; {}: {}", shown.heading, shown.cell(*value).shown);
  }
  return fmt::format("{}\n{}", text, result.command());
}

// Points that differ only in their scale bits are one series, of the same colour in every plot.
std::vector<support::Series> Plots::series(const Place& place, Style style) const {
  std::vector<std::string> ignored = {"scale-bits"};
  if (results_.at(0).clock_mhz) ignored.emplace_back("stages");
  const std::vector<std::string> families = point_names(results_, ignored);
  std::vector<support::Series> all;
  for (const Result& result : results_) {
    if (result.failed()) continue;
    const std::string& family = families[&result - results_.data()];
    auto own = std::ranges::find(all, family, &support::Series::name);
    if (own == all.end()) own = all.insert(own, {family, {}, style});
    if (const auto at = place(result)) own->points.push_back({at->first, at->second, tooltip(result)});
  }
  for (support::Series& one : all) std::ranges::stable_sort(one.points, {}, &support::Point::x);
  return all;
}

}  // namespace mxhw::explore
