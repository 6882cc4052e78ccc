#include "explore/sweep/sweep_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "explore/sweep/choice.hpp"
#include "model/spec/options.hpp"

namespace mxhw::explore {
namespace {

std::string value_of(const Result& result, const std::string& option) {
  if (option != "clock-mhz") return get_option(result.point.config, option);
  return result.clock_mhz ? fmt::format("{:g}", *result.clock_mhz) : "";
}

void add_equals(Row& row, Result& result, const std::vector<Result>& all) {
  std::vector<int> numbers;
  std::string text;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (&all[i] == &result || !within_noise(result, all[i])) continue;
    numbers.push_back(static_cast<int>(i + 1));
    text += fmt::format("{}{}", text.empty() ? "" : ", ", i + 1);
  }
  result.derived["no_difference_from"] = numbers;
  row.emplace_back("No difference from", text);
}

std::string name_among(const Result& result, const std::vector<std::string>& options) {
  std::string text = result.label;
  for (const std::string& option : options) {
    const bool speaks_for_itself = option == "format" || option == "acc" || option == "scale-rule";
    if (!text.empty()) text += ", ";
    if (!speaks_for_itself) text += option + ' ';
    text += value_of(result, option);
  }
  return text.empty() ? std::string(unit_name(result.point.unit)) : text;
}

void note_idle_options(Report& report, const std::vector<std::string>& swept) {
  const Unit unit = report.results.at(0).point.unit;
  for (const detail::OptionInfo& option : detail::options()) {
    const bool changes_quality = report.workload && option.decides_results();
    if (option.applies_to(unit) || changes_quality || std::ranges::count(swept, option.name) == 0) continue;
    report.notes.push_back(fmt::format("--{} does not change {}.", option.name, unit_name(unit)));
  }
}

}  // namespace

std::vector<std::string> swept_options(const std::vector<Result>& results) {
  std::vector<std::string> names;
  for (const detail::OptionInfo& option : detail::options()) names.emplace_back(option.name);
  names.emplace_back("clock-mhz");
  std::erase_if(names, [&](const std::string& name) {
    const auto is_as_first = [&](const Result& result) {
      return value_of(result, name) == value_of(results[0], name);
    };
    const auto is_as_a = [&](const Result& result) {
      return value_of(result, name) == value_of(result, name.substr(0, name.size() - 2));
    };
    return std::ranges::all_of(results, is_as_first) ||
           (name.ends_with("-b") && std::ranges::all_of(results, is_as_a));
  });
  return names;
}

std::vector<std::string> point_names(const std::vector<Result>& results,
                                     const std::vector<std::string>& ignored) {
  std::vector<std::string> names;
  for (auto first = results.begin(); first != results.end();) {
    const auto end =
        std::find_if(first, results.end(), [&](const Result& one) { return one.label != first->label; });
    std::vector<std::string> options = swept_options({first, end});
    for (const std::string& option : ignored) std::erase(options, option);
    for (; first != end; ++first) names.push_back(name_among(*first, options));
  }
  return names;
}

std::string points_where(const std::vector<Result>& results,
                         const std::function<bool(const Result&)>& holds) {
  constexpr std::size_t most_named = 12;
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (holds(results[i])) numbers.push_back(std::to_string(i + 1));
  }
  if (numbers.size() == 1) return "point " + numbers[0];
  const std::string last =
      numbers.size() > most_named ? fmt::format("{} more", numbers.size() - most_named + 1) : numbers.back();
  numbers.resize(std::min(numbers.size(), most_named) - 1);
  return fmt::format("points {} and {}", fmt::join(numbers, ", "), last);
}

std::string in_mode(const Result& result) {
  const std::string mode = result.point.mode();
  return mode.empty() || result.service ? "" : fmt::format(" in its {} mode", mode);
}

void tabulate_sweep(Report& report) {
  const std::vector<std::string> options = swept_options(report.results);
  const std::vector<std::string> names = point_names(report.results);
  const std::vector<const Result*> by_delay = pareto_front(report.results);
  const std::vector<const Result*> front = report.workload ? quality_front(report.results) : by_delay;
  note_idle_options(report, options);
  for (Result& result : report.results) {
    const std::size_t number = report.rows.size() + 1;
    Row& row = report.rows.emplace_back(Row{{"Point", number}});
    if (result.label.empty()) {
      for (const std::string& option : options) row.emplace_back(option, value_of(result, option));
    } else {
      row.emplace_back("Design", names[number - 1]);
    }
    if (result.clock_mhz && (!result.label.empty() || std::ranges::count(options, "stages") == 0)) {
      row.emplace_back("stages", result.point.config.stages);
    }
    if (!in_mode(result).empty()) row.emplace_back("Mode", result.point.mode());
    for (const std::vector<Metric>* group : {&quality_metrics(), &service_metrics()}) {
      for (const Metric& one : *group) {
        if (const auto value = one.of(result)) row.emplace_back(one.heading, one.cell(*value));
      }
    }
    add_figures(row, result);
    if (result.failed()) {
      report.notes.push_back(
          fmt::format("Point {} ({}) failed: {}", number, result.point.arguments(), result.error));
      continue;
    }
    result.derived["pareto"] = std::ranges::count(by_delay, &result) > 0;
    row.emplace_back("Pareto", std::ranges::count(front, &result) > 0 ? "yes" : "");
    row.emplace_back("Vectors", result.vectors);
    add_metrics(row, result, synth::Metric::Group::work);
    add_metrics(row, result, synth::Metric::Group::power);
    add_extras(row, result);
    if (!result.noise.empty()) add_equals(row, result, report.results);
  }
  for (const Result& result : report.results) {
    for (const std::string& sentence : work_sentences(result)) {
      if (!result.failed() && report.legend.find(sentence) == std::string::npos)
        report.legend += sentence + ' ';
    }
  }
  report.legend += fmt::format(
      "Pareto marks the designs that no other beats in both {}.",
      report.workload ? fmt::format("loss and {}", work_metric(report.results).heading) : "area and delay");
  if (std::ranges::any_of(report.results, [](const Result& one) { return !in_mode(one).empty(); })) {
    report.legend +=
        " A design with a list of formats is judged in the mode shown, the first of its list: to judge it in "
        "another, put that first.";
  }
}

}  // namespace mxhw::explore
