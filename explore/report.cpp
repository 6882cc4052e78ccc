#include "explore/report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mxhw::explore {
namespace {

using support::Cell;

// A heading that is new goes after the one before it in its row.
std::vector<std::string> headings_of(const std::vector<Row>& rows) {
  std::vector<std::string> headings;
  for (const Row& row : rows) {
    auto next = headings.begin();
    for (const auto& [heading, cell] : row) {
      auto place = std::find(headings.begin(), headings.end(), heading);
      if (place == headings.end()) place = headings.insert(next, heading);
      next = place + 1;
    }
  }
  return headings;
}

support::Table table_of(const std::vector<Row>& rows) {
  const std::vector<std::string> headings = headings_of(rows);
  support::Table table(headings);
  for (const Row& row : rows) {
    std::vector<Cell> cells(headings.size());
    for (const auto& [heading, cell] : row) {
      cells[std::find(headings.begin(), headings.end(), heading) - headings.begin()] = cell;
    }
    table.add_row(std::move(cells));
  }
  return table;
}

std::vector<std::string> closing_lines(const Report& report) {
  std::vector<std::string> lines;
  if (!report.legend.empty()) lines.push_back(report.legend);
  const auto measured =
      std::ranges::find_if(report.results, [](const Result& result) { return result.energy.has_value(); });
  if (measured != report.results.end()) lines.push_back(energy_sentence(*measured->energy));
  const auto is_timed = [](const Result& result) { return result.point.config.mapping == Mapping::timing; };
  if (std::ranges::any_of(report.results, is_timed))
    lines.emplace_back("With --mapping timing, the area includes every buffer.");
  lines.push_back(report.provenance.sentence());
  return lines;
}

}  // namespace

bool Report::any_failed() const {
  return std::any_of(results.begin(), results.end(), [](const Result& result) { return result.failed(); });
}

support::Table Report::table() const { return table_of(rows); }

std::string Report::terminal() const {
  std::string text = table().terminal() + '\n';
  for (const std::string& note : notes) text += support::printable(note) + '\n';
  for (const std::string& line : closing_lines(*this)) text += line + '\n';
  return text;
}

std::string Report::markdown() const {
  std::string text = table().markdown() + '\n';
  for (const std::string& note : notes) text += fmt::format("- {}\n", support::printable(note));
  for (const std::string& line : closing_lines(*this)) text += fmt::format("- {}\n", line);
  return text;
}

std::string Report::csv() const {
  std::vector<Row> full = rows;
  for (std::size_t i = 0; i < full.size(); ++i) {
    if (results[i].parts) {
      for (const auto& [name, area] : named_parts(*results[i].parts))
        full[i].emplace_back(name, metric("area").cell(area));
    }
    full[i].insert(full[i].end(), {{"Command", results[i].command()},
                                   {"Error", results[i].error},
                                   {"Library", provenance.library},
                                   {"Yosys", provenance.yosys},
                                   {"OpenSTA", provenance.opensta}});
  }
  return table_of(full).csv();
}

}  // namespace mxhw::explore
