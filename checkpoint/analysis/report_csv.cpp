// One row for each tensor and block size, and then one for each tensor left out.
#include <fmt/format.h>

#include "checkpoint/analysis/findings.hpp"

namespace mxhw::analysis {
namespace {

using support::Cell;

constexpr int digits = 9;

std::vector<Cell> header(bool with_errors) {
  std::vector<Cell> names{
      "content", "format", "block_size", "name", "axis", "blocks", "zero_blocks", "non_finite_blocks",
      "R",       "S",      "b_min",      "lo",   "hi",   "median", "tail",        "histogram"};
  for (int scale_bits = 1; with_errors && scale_bits <= e8m0_bits; ++scale_bits) {
    for (const char* name : {"truncated", "differing_values", "sqnr_db", "max_error"}) {
      names.emplace_back(fmt::format("{}_{}", name, scale_bits));
    }
  }
  names.emplace_back("left_out");
  return names;
}

std::vector<Cell> row(const Survey& survey, const Result& result, std::size_t tensor) {
  const ScaleStatistics& scales = result.tensors[tensor].scales;
  const std::optional<double> real_span = scales.real_span();
  std::vector<Cell> cells{content_name(survey),
                          result.config.format.name,
                          result.config.block_size,
                          survey.name(tensor),
                          survey.selection.taken[tensor].axis,
                          scales.blocks(),
                          scales.zero_blocks(),
                          scales.non_finite_blocks(),
                          real_span ? Cell::general(*real_span, digits) : Cell(),
                          result.span(tensor),
                          result.b_min(tensor),
                          scales.span().lo(),
                          scales.span().hi(),
                          scales.median(),
                          scales.longer_tail(),
                          fmt::to_string(fmt::join(scales.histogram(), " "))};
  int scale_bits = 0;
  for (const WidthError& error : result.tensors[tensor].errors) {
    const Distortion& distortion = error.distortion;
    cells.insert(cells.end(),
                 {scales.truncated(with_scale_bits(result.config, ++scale_bits)), error.differing_values,
                  distortion.noise == 0 ? Cell() : Cell::general(distortion.sqnr_db(), digits),
                  Cell::general(distortion.max_error, digits)});
  }
  cells.emplace_back();
  return cells;
}

std::vector<Cell> left_out_row(const Survey& survey, const io::LeftOut& tensor, std::size_t columns) {
  std::vector<Cell> cells{content_name(survey), Cell(), Cell(), tensor.name};
  cells.resize(columns - 1);
  cells.emplace_back(tensor.reason);
  return cells;
}

}  // namespace

void write_csv(const Report& report, const Writer& write) {
  const std::vector<Cell> names = header(report.surveys.front().options.with_errors);
  write(support::csv_line(names));
  for (const Survey& survey : report.surveys) {
    for (const Result& result : survey.results) {
      for (std::size_t tensor = 0; tensor < result.tensors.size(); ++tensor) {
        write(support::csv_line(row(survey, result, tensor)));
      }
    }
    for (const io::LeftOut& tensor : survey.selection.left_out) {
      write(support::csv_line(left_out_row(survey, tensor, names.size())));
    }
  }
}

}  // namespace mxhw::analysis
