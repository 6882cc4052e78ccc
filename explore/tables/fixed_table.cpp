#include "explore/tables/fixed_table.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mxhw/error.hpp>

#include "explore/tables/tuning.hpp"
#include "model/spec/presets.hpp"

namespace mxhw::explore {
namespace {

const std::map<std::string, std::string_view>& table_texts() {
  static const std::map<std::string, std::string_view> texts = {
#include "tables.inc"
  };
  return texts;
}

Json ready_rows() {
  Json rows;
  for (const detail::Preset& preset : detail::presets()) {
    if (!preset.is_ready_made) continue;
    rows.push_back({{"Unit", preset.name},
                    {"Purpose", preset.purpose},
                    {"unit", unit_name(preset.unit)},
                    {"options", preset.options}});
  }
  return Json::array({rows});
}

std::vector<Json> crossed(const std::vector<Json>& rows, const Json& parts) {
  std::vector<Json> all;
  for (const Json& row : rows) {
    for (const Json& part : parts) {
      all.emplace_back(row).update(part);
      all.back()["options"] = row.value("options", "") + " " + part.value("options", "");
    }
  }
  return all;
}

bool has_labels(const Json& row, const Json& labels) {
  Json relabelled = row;
  relabelled.update(labels);
  return relabelled == row;
}

// Any metric, and what only these tables show.
Metric::Value quantity_of(const Result& result, const std::string& name) {
  if (result.failed()) return {};
  const Config& config = result.point.config;
  if (name == "abc_delay_ns") return result.figures.abc_delay_ns;
  if (name == "whole_mhz") return std::floor(1000 / result.figures.path.delay_ns);
  if (name == "area_per_product") return result.figures.area / config.block_size;
  if (name == "clocks_per_run") return clocks_per_run(config);
  if (name == "area_times_us") return area_times_us(config, result.figures);
  if (name == "gigaproducts_per_mm2") return metric("gops_per_mm2").of(result).value_or(0) / 2;
  return metric(name).of(result);
}

}  // namespace

std::vector<std::string> FixedTable::names() {
  std::vector<std::string> all;
  for (const auto& entry : table_texts()) all.push_back(entry.first);
  return all;
}

FixedTable::FixedTable(const std::string& name)
    : table_(Json::parse(table_texts().at(name), nullptr, true, /*ignore_comments=*/true)),
      rows_(1, table_.value("all", Json::object())) {
  for (const Json& parts : table_.at("rows") == "ready" ? ready_rows() : table_["rows"])
    rows_ = crossed(rows_, parts);
}

bool FixedTable::searches(Mapping mapping) const {
  return mapping == Mapping::area && rows_[0].contains("tuning");
}

std::vector<Point> FixedTable::points(Mapping mapping) const {
  std::vector<Point> all;
  for (const Json& row : rows_) {
    Config config = parse_config(row.at("options").get<std::string>());
    config.mapping = mapping;
    all.push_back({parse_unit(row.at("unit").get<std::string>()),
                   row.contains("tuning") ? with_known_setting(config) : config});
  }
  const std::string quoted = table_.value("/quoted_for/mapping"_json_pointer, "");
  if (!quoted.empty() && quoted != get_option(all[0].config, "mapping"))
    throw Error(fmt::format("this table quotes figures of --mapping {}, so it takes no other", quoted));
  return all;
}

Report FixedTable::measure(const Flow& flow, Mapping mapping, const Study& study, int jobs) const {
  std::vector<Point> designs = points(mapping);
  if (searches(mapping)) {
    std::vector<bool> borrows(rows_.size());
    std::transform(rows_.begin(), rows_.end(), borrows.begin(),
                   [](const Json& row) { return row.at("tuning") == "borrowed"; });
    tune(designs, borrows, flow, jobs);
  }
  std::vector<Request> requests;
  for (std::size_t i = 0; i < rows_.size(); ++i)
    requests.push_back({{designs[i]}, "", rows_[i].value("by_module", false)});
  Report report{Provenance::of(flow), evaluate_all(flow, requests, study, jobs)};
  tabulate(report);
  return report;
}

std::optional<std::size_t> FixedTable::rival(std::size_t row, const Json& labels) const {
  Json wanted;
  for (const std::string label : table_.at("labels"))
    wanted[label] = labels.value(label, rows_[row].at(label));
  const auto found =
      std::ranges::find_if(rows_, [&](const Json& other) { return has_labels(other, wanted); });
  return found == rows_.end() ? std::optional<std::size_t>() : found - rows_.begin();
}

Metric::Value FixedTable::value(const Report& report, std::size_t row, const Json& column) const {
  const auto quantity = [&](std::size_t index, const std::string& name) {
    if (const Json quoted = rows_[index].value("quoted", Json::object()); quoted.contains(name))
      return table_.at("quoted_for").at("library") == report.provenance.library ? quoted[name].get<double>()
                                                                                : Metric::Value();
    Result result = report.results[index];
    result.run_length = column.value("run_length", result.run_length);
    return quantity_of(result, name);
  };
  const Metric::Value own = quantity(row, column.at("of"));
  if (!own || !column.contains("over")) return own;
  Metric::Value divisor;
  if (column["over"].is_string()) {
    divisor = quantity(row, column["over"]);
  } else if (const auto other = rival(row, column["over"])) {
    divisor = quantity(*other, column["of"]);
  }
  return divisor ? *own / *divisor : Metric::Value();
}

// Empty where the note does not apply, or its figures are missing.
std::optional<std::string> FixedTable::sentence(const Report& report, const Json& note) const {
  if (note.contains("mapping") && note["mapping"] != get_option(report.results[0].point.config, "mapping"))
    return {};
  const std::string text = note.at("text");
  if (!note.contains("row")) return text;
  const auto is_meant = [&](std::size_t row) {
    if (!has_labels(rows_[row], note["row"]) || !note.contains("below_one"))
      return has_labels(rows_[row], note["row"]);
    const auto ratio = report.results[row].derived.find(note["below_one"]);
    return ratio != report.results[row].derived.end() && std::get<double>(ratio->second) < 1;
  };
  std::size_t row = 0;
  while (row < rows_.size() && !is_meant(row)) ++row;
  if (row == rows_.size()) return {};

  fmt::dynamic_format_arg_store<fmt::format_context> values;
  for (std::size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at + 1)) {
    const std::string name = text.substr(at + 1, text.find_first_of(":}", at) - at - 1);
    if (rows_[row].contains(name)) {
      values.push_back(fmt::arg(name.c_str(), rows_[row][name].get<std::string>()));
    } else if (const auto ratio = value(report, row, {{"of", name}, {"over", note.at("over")}})) {
      values.push_back(fmt::arg(name.c_str(), *ratio));
    } else {
      return {};
    }
  }
  return fmt::vformat(text, values);
}

void FixedTable::tabulate(Report& report) const {
  const Json label_keys = table_.value("label_keys", Json::object());
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Result& result = report.results[i];
    const Config& config = result.point.config;
    Row& row = report.rows.emplace_back();
    for (const std::string label : table_.at("labels")) {
      const Json& cell = rows_[i].at(label);
      row.emplace_back(label, cell.is_number() ? support::Cell(cell.get<int>()) : cell.get<std::string>());
      if (label_keys.contains(label)) result.derived[label_keys[label]] = row.back().second.shown;
    }
    if (rows_[i].contains("tuning"))
      row.insert(row.end(),
                 {{"Stages", config.stages}, {"Interleave", config.interleave}, {"Ports", config.ports}});
    add_figures(row, result);
    for (const Json& column : table_.at("columns")) {
      const Metric::Value number = value(report, i, column);
      if (!number) continue;
      row.emplace_back(column.at("heading"), support::Cell::fixed(*number, column.value("decimals", 3)));
      if (column.contains("key")) result.derived[column["key"]] = *number;
    }
    add_extras(row, result);
  }
  for (const Json& note : table_.value("notes", Json::array())) {
    if (const auto text = sentence(report, note)) report.notes.push_back(*text);
  }
  const std::string library = table_.value("/quoted_for/library"_json_pointer, "");
  if (library.empty()) return;
  report.notes.push_back(fmt::format("The quoted figures are for the library {}{}", library,
                                     library == report.provenance.library
                                         ? "."
                                         : ", so they are left out here: give that library with --liberty."));
}

}  // namespace mxhw::explore
