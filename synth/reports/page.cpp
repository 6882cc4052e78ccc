#include "synth/reports/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/html.hpp"
#include "support/plot.hpp"
#include "synth/reports/sweep_table.hpp"

namespace mxhw::synth {
namespace {

namespace html = support::html;
using support::Style;
using Place = std::function<std::optional<std::pair<double, double>>(const Result&)>;

class Plots {
 public:
  explicit Plots(const Report& report)
      : results_(report.results),
        options_(swept_options(results_)),
        area_label_(fmt::format("Area on {}", report.provenance.library)) {}

  std::string area_by_scale_bits() const {
    const Place place = [](const Result& result) {
      return std::pair(result.point.config.scale_bits, result.figures.area);
    };
    return support::Plot{"Area against scale bits",
                         {.label = "Scale bits", .whole_numbers = true},
                         {.label = area_label_, .from_zero = true},
                         series(place, Style::line)}
        .svg();
  }

  std::string area_by_delay() const {
    const Place place = [](const Result& result) {
      return std::pair(result.figures.path.delay_ns, result.figures.area);
    };
    support::Series front{"Pareto front", {}, Style::guide};
    for (const Result* result : pareto_front(results_)) {
      front.points.push_back({result->figures.path.delay_ns, result->figures.area});
    }
    support::Plot plot{
        "Area against delay", {"Longest path, ns"}, {area_label_}, series(place, Style::scatter)};
    plot.series.push_back(front);
    return plot.svg();
  }

  std::string parts() const {
    support::BarPlot plot{"Where the area goes", area_label_, {}};
    for (const auto& [name, area] : named_parts({})) plot.parts.push_back(name);
    for (const Result& result : results_) {
      if (!result.parts) continue;
      support::Bar& bar = plot.bars.emplace_back(support::Bar{label(result, options_), {}, tooltip(result)});
      for (const auto& [name, area] : named_parts(*result.parts)) bar.values.push_back(std::round(area));
    }
    return plot.svg();
  }

  // Where the analysis measured no errors, it still tells how many tensors each width truncates.
  std::string error_by_area(const Analysis& analysis, bool activations) const {
    const bool has_sqnr = std::any_of(results_.begin(), results_.end(), [&](const Result& result) {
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

 private:
  std::string tooltip(const Result& result) const {
    return fmt::format("Point {} ({}): area {}, {:.2f} ns\n{}", &result - results_.data() + 1,
                       label(result, options_), support::grouped(std::llround(result.figures.area)),
                       result.figures.path.delay_ns, result.point.gen_command());
  }

  // Points that differ only in their scale bits are one series, of the same colour in every plot.
  std::vector<support::Series> series(const Place& place, Style style) const {
    std::vector<std::string> others = options_;
    std::erase(others, "scale-bits");
    if (results_.at(0).clock_mhz) std::erase(others, "stages");
    std::vector<support::Series> all;
    for (const Result& result : results_) {
      if (result.failed()) continue;
      const std::string name = label(result, others);
      auto own =
          std::find_if(all.begin(), all.end(), [&](const support::Series& one) { return one.name == name; });
      if (own == all.end()) own = all.insert(own, {name, {}, style});
      if (const auto at = place(result)) own->points.push_back({at->first, at->second, tooltip(result)});
    }
    for (support::Series& one : all) {
      std::sort(one.points.begin(), one.points.end(), [](const auto& a, const auto& b) { return a.x < b.x; });
    }
    return all;
  }

  const std::vector<Result>& results_;
  std::vector<std::string> options_;
  std::string area_label_;
};

std::string advice_markup(const Report& report, const Analysis& analysis) {
  if (analysis.empty()) return "";
  const std::vector<std::string> lines = analysis.advice(report.results);
  std::string markup = html::answer(lines[0]);
  for (std::size_t i = 1; i < lines.size(); ++i) markup += html::paragraph(lines[i]);
  return markup;
}

std::string points_markup(const Report& report) {
  Report with_commands = report;
  std::string failures;
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    const Result& result = report.results[i];
    with_commands.rows[i].emplace_back("Command", result.point.gen_command());
    if (!result.failed()) continue;
    failures += html::details(fmt::format("Point {} failed: {}", i + 1, result.error),
                              html::code(result.log.empty() ? result.error : result.log));
  }
  return html::heading("Points") + with_commands.table().html() + failures;
}

}  // namespace

std::map<std::string, std::string> sweep_page(const Report& report, const Analysis& analysis) {
  std::map<std::string, std::string> files;
  std::vector<std::string> figures;
  const auto add = [&](const std::string& name, const std::string& svg) {
    figures.push_back(files[name] = svg);
  };
  const Plots plots(report);
  add("area-scale-bits.svg", plots.area_by_scale_bits());
  add("area-delay.svg", plots.area_by_delay());
  if (analysis.covers(false)) add("error-weights.svg", plots.error_by_area(analysis, false));
  if (analysis.covers(true)) add("error-activations.svg", plots.error_by_area(analysis, true));
  add("parts.svg", plots.parts());

  const std::string body = advice_markup(report, analysis) + html::paragraph(report.provenance.sentence()) +
                           html::paragraph("Point at a mark for the command that generates its design.") +
                           html::figures(figures) + points_markup(report);
  files["sweep.html"] =
      html::page(fmt::format("Sweep of {}", unit_name(report.results.at(0).point.unit)), body);
  return files;
}

}  // namespace mxhw::synth
