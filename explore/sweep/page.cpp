#include "explore/sweep/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "explore/metrics.hpp"
#include "explore/sweep/choice.hpp"
#include "explore/sweep/plots.hpp"
#include "explore/sweep/sweep_table.hpp"
#include "support/html.hpp"

namespace mxhw::explore {
namespace {

namespace html = support::html;

enum class Needs { nothing, workload, energy, workload_and_energy, weights, activations };

struct Figure {
  const char* file;
  Needs needs;
  std::string (*draw)(const Plots&, const Criteria&);

  bool is_drawn(const Analysis& analysis, Measured measured) const {
    if (needs == Needs::weights || needs == Needs::activations)
      return analysis.covers(needs == Needs::activations);
    return (measured.quality || needs == Needs::nothing || needs == Needs::energy) &&
           (measured.energy || needs == Needs::nothing || needs == Needs::workload);
  }
};

const std::vector<Figure>& page_figures() {
  using P = const Plots&;
  using C = const Criteria&;
  static const std::vector<Figure> all = {
      {"quality.svg", Needs::workload, [](P p, C c) { return p.loss_by_work(c.loss_percent); }},
      {"quality-energy.svg", Needs::workload_and_energy, [](P p, C) { return p.loss_by_energy(); }},
      {"energy.svg", Needs::energy, [](P p, C) { return p.energy_by_work(); }},
      {"work.svg", Needs::nothing, [](P p, C) { return p.work(); }},
      {"area-scale-bits.svg", Needs::nothing, [](P p, C) { return p.area_by_scale_bits(); }},
      {"area-delay.svg", Needs::nothing, [](P p, C) { return p.area_by_delay(); }},
      {"error-weights.svg", Needs::weights, [](P p, C c) { return p.error_by_area(c.analysis, false); }},
      {"error-activations.svg", Needs::activations,
       [](P p, C c) { return p.error_by_area(c.analysis, true); }},
      {"parts.svg", Needs::nothing, [](P p, C) { return p.parts(); }}};
  return all;
}

std::vector<std::string> advice_lines(const Report& report, const Criteria& criteria) {
  std::vector<std::string> lines;
  if (report.workload) lines = quality_advice(report, criteria.loss_percent);
  if (criteria.analysis.empty()) return lines;
  for (std::string& line : criteria.analysis.advice(report.results)) lines.push_back(std::move(line));
  return lines;
}

// The answer for every loss that a reader may have in mind.
std::string front_markup(const Report& report) {
  const std::vector<std::string> names = point_names(report.results);
  const Metric& loss = metric("loss_percent");
  const Metric& work = metric("gops_per_mm2");
  support::Table table({"From a loss of", "The cheapest is", "Point", std::string(work.heading), "Command"});
  std::vector<const Result*> front = quality_front(report.results);
  std::ranges::reverse(front);
  for (const Result* result : front) {
    const std::size_t index = result - report.results.data();
    table.add_row({loss.cell(loss.of(*result).value_or(0)), names[index], index + 1,
                   work.cell(work.of(*result).value_or(0)), result->point.gen_command()});
  }
  return front.empty() ? "" : html::heading("The front") + table.html();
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

void add_advice(Report& report, const Criteria& criteria) {
  const auto mark = [&](const char* key, const std::vector<const Result*>& marked) {
    for (Result& result : report.results) result.derived[key] = std::ranges::count(marked, &result) > 0;
  };
  if (report.workload) {
    mark("quality_front", quality_front(report.results));
    mark("cheapest_within_loss", {cheapest_within(report.results, criteria.loss_percent)});
  }
  if (!criteria.analysis.empty()) {
    mark("cheapest_lossless", {criteria.analysis.best_as_e8m0(report.results, metric("area"))});
    mark("most_work_as_e8m0", {criteria.analysis.best_as_e8m0(report.results, metric("gops_per_mm2"))});
  }
  for (std::string& line : advice_lines(report, criteria)) report.notes.push_back(std::move(line));
}

std::map<std::string, std::string> sweep_page(const Report& report, const Criteria& criteria) {
  std::map<std::string, std::string> files;
  std::vector<std::string> drawings;
  const Plots plots(report);
  const bool has_energy =
      std::ranges::any_of(report.results, [](const Result& one) { return one.energy.has_value(); });
  for (const Figure& figure : page_figures()) {
    if (!figure.is_drawn(criteria.analysis, {report.workload.has_value(), has_energy})) continue;
    drawings.push_back(files[figure.file] = figure.draw(plots, criteria));
  }

  std::string body;
  for (const std::string& line : advice_lines(report, criteria)) {
    body += body.empty() ? html::answer(line) : html::paragraph(line);
  }
  body += html::paragraph(fmt::format("{} {} Point at a mark for the command that generates its design.",
                                      work_sentence(report.results.at(0)), report.provenance.sentence()));
  body += html::figures(drawings) + front_markup(report) + points_markup(report);
  files["sweep.html"] =
      html::page(fmt::format("Sweep of {}", unit_name(report.results.at(0).point.unit)), body);
  return files;
}

std::vector<std::string> plot_names(const Analysis& analysis, Measured measured) {
  std::vector<std::string> names;
  for (const Figure& figure : page_figures()) {
    if (figure.is_drawn(analysis, measured)) names.emplace_back(figure.file);
  }
  return names;
}

}  // namespace mxhw::explore
