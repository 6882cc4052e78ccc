#include "explore/sweep/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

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
    if (needs == Needs::workload_and_energy && measured.service) return true;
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
  if (!criteria.analysis.empty())
    std::ranges::move(criteria.analysis.advice(report.results), std::back_inserter(lines));
  const std::vector<std::string> warnings = warnings_of(report);
  lines.insert(lines.begin() + (lines.empty() ? 0 : 1), warnings.begin(), warnings.end());
  return lines;
}

// The answer where nothing was given to choose by.
std::string busiest_sentence(const Report& report) {
  const Metric work = metric("gops_per_mm2");
  const std::vector<const Result*> best = pareto_front(report.results, work, work);
  if (best.empty()) return "No design of this sweep has a rate of work.";
  const std::size_t index = best[0] - report.results.data();
  return fmt::format(
      "The most work for the area, whatever the quality of its results, comes from point {} ({}){}: {}",
      index + 1, point_names(report.results)[index], in_mode(*best[0]), best[0]->point.gen_command());
}

std::string table_markup(const std::vector<Row>& rows, const std::vector<std::string>& headings) {
  Report narrow;
  for (const Row& row : rows) {
    Row& cells = narrow.rows.emplace_back();
    for (const std::string& heading : headings) {
      const auto cell = std::ranges::find(row, heading, &Row::value_type::first);
      if (cell != row.end()) cells.push_back(*cell);
    }
  }
  return html::wrapped(narrow.table().html());
}

std::vector<Row> named_rows(const Report& report) {
  const std::vector<std::string> names = point_names(report.results);
  std::vector<Row> rows = report.rows;
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i].insert(rows[i].end(), {{"Design", names[i]}, {"Command", report.results[i].command()}});
  return rows;
}

// The answer for every loss that a reader may have in mind.
std::string front_markup(const Report& report, const std::vector<Row>& rows) {
  std::vector<Row> front;
  for (const Result* result : quality_front(report.results))
    front.insert(front.begin(), rows[result - report.results.data()]);
  if (front.empty()) return "";
  return html::heading("The Pareto front: the cheapest design for each loss") +
         table_markup(front, {"Point", "Design", "Mode", "Loss", "Its error", "Tokens/s", "Tokens/s/mm2",
                              "mJ/token", "GOPS/mm2", "pJ/product", "Bits/weight"});
}

// Several tables, so that none is wider than the page.
std::string points_markup(const Report& report, const std::vector<Row>& rows) {
  constexpr std::size_t most_columns = 9;
  const std::string work_heading(work_metric(report.results).heading);
  std::vector<std::vector<std::string>> tables = {{"Point", "Design", "Mode", "Loss", "Its error", "Tokens/s",
                                                   "mJ/token", work_heading, "pJ/product", "Area",
                                                   "Delay, ns", "Pareto"}};
  std::set<std::string> placed(tables[0].begin(), tables[0].end());
  placed.insert("Command");
  for (const Row& row : rows) {
    for (const auto& [heading, cell] : row) {
      if (!placed.insert(heading).second) continue;
      if (tables.size() == 1 || tables.back().size() > most_columns) tables.push_back({"Point"});
      tables.back().push_back(heading);
    }
  }
  std::string others;
  for (std::size_t i = 1; i < tables.size(); ++i) others += table_markup(rows, tables[i]);
  std::string markup =
      html::heading("Every design") + table_markup(rows, tables[0]) +
      html::details("Their other figures", others) +
      html::details("The commands that generate them", table_markup(rows, {"Point", "Command"}));
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    const Result& result = report.results[i];
    if (!result.failed()) continue;
    markup += html::details(fmt::format("Point {} failed: {}", i + 1, result.error),
                            html::code(result.log.empty() ? result.error : result.log));
  }
  return markup;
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
    if (!figure.is_drawn(criteria.analysis,
                         {report.workload.has_value(), has_energy, serves_a_model(report.results)}))
      continue;
    drawings.push_back(files[figure.file] = figure.draw(plots, criteria));
  }

  std::vector<std::string> lines = advice_lines(report, criteria);
  if (!report.workload && criteria.analysis.empty()) lines.insert(lines.begin(), busiest_sentence(report));
  std::string answer = html::answer(lines[0]);
  std::string notes;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const bool is_warning = line.starts_with("Warning");
    (is_warning ? answer : notes) += is_warning ? html::warning(line) : html::paragraph(line);
  }
  notes += html::paragraph(report.legend) + html::paragraph(report.provenance.sentence());

  const std::vector<Row> rows = named_rows(report);
  files["sweep.html"] =
      html::page(fmt::format("Sweep of {}{}", unit_name(report.results.at(0).point.unit),
                             report.workload ? " for " + report.workload->model_name() : ""),
                 answer + front_markup(report, rows) + points_markup(report, rows) + html::heading("Plots") +
                     html::paragraph("Point at a mark for the command that generates its design.") +
                     html::figures(drawings) + html::heading("What this rests on") + notes);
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
