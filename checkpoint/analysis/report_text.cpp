// The terminal's report. The details come first, so that the answer is what stays on the screen.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "checkpoint/analysis/findings.hpp"
#include "checkpoint/analysis/next_steps.hpp"
#include "checkpoint/analysis/tables.hpp"

namespace mxhw::analysis {
namespace {

void write_lines(const std::vector<std::string>& lines, const Writer& write) {
  for (const std::string& line : lines) write(support::printable(line) + '\n');
}

void write_table(const std::string& caption, const support::Table& table, const Writer& write) {
  write(fmt::format("\n{}\n{}", caption, table.terminal()));
}

// A table is laid out in memory, so a long one comes in pages.
void write_tensor_table(const Survey& survey, const Result& result, const Writer& write) {
  constexpr std::size_t page_size = 10'000;
  for (std::size_t first = 0; first < result.tensors.size(); first += page_size) {
    std::vector<std::size_t> page(std::min(page_size, result.tensors.size() - first));
    std::iota(page.begin(), page.end(), first);
    write_table(fmt::format("Tensors at K={}. {}", result.config.block_size, tensor_table_key(result)),
                tensor_table(survey, result, page), write);
  }
}

void write_survey(const Survey& survey, const Writer& write) {
  write_lines({title(survey), setting_note(survey)}, write);
  std::istringstream selection(io::describe(survey.selection));
  for (std::string line; std::getline(selection, line);) write_lines({line}, write);

  for (const Result& result : survey.results) {
    write_tensor_table(survey, result, write);
    if (!survey.options.with_errors) continue;
    if (result.widths().size() > 1) write_table(width_caption(result), width_table(result), write);
    write_table(split_caption(result), split_table(survey, result), write);
  }
  if (!survey.token_counts().empty()) {
    write_table(fmt::format("Growth with the sample at K={}", survey.main_result().config.block_size),
                growth_table(survey), write);
  }
  if (survey.options.is_activations) write_lines(tail_and_growth_notes(survey), write);
  write_table(fmt::format("All the {}", content_name(survey)), summary_table(survey), write);
  write("\n");
}

void write_answer(const Report& report, const Writer& write) {
  for (const Survey& survey : report.surveys) {
    write_lines(verdict(survey), write);
    write("\n");
  }
  const NextSteps steps = next_steps(report);
  write_lines(steps.reasons, write);
  for (const std::string& command : steps.commands) write(fmt::format("  {}\n", command));
}

}  // namespace

void write_text(Reports reports, const Writer& write) {
  for (const Report& report : reports) {
    for (const Survey& survey : report.surveys) write_survey(survey, write);
  }
  if (reports.size() == 1) return write_answer(reports.front(), write);
  for (const Report& report : reports) {
    write(fmt::format("In {}\n", report.format().name));
    write_answer(report, write);
    write("\n");
  }
  write("The formats side by side\n" + format_table(reports).terminal());
}

}  // namespace mxhw::analysis
