// One row for each format, block size and tensor, and then one for each tensor left out.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "checkpoint/analysis/findings.hpp"
#include "support/table.hpp"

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
  // New columns go at the end, for programs that read by position.
  names.insert(names.end(), {"left_out", "scale_mantissa", "global_scale", "subnormal_scales", "clamped"});
  for (std::size_t trial = 0; with_errors && trial < trial_count; ++trial) {
    for (const char* name : {"bits_per_value", "truncated", "sqnr_db", "max_error"}) {
      names.emplace_back(fmt::format("{}_{}", name, scale_name(trial_config({}, trial))));
    }
  }
  return names;
}

Cell sqnr_field(const Distortion& distortion) {
  return distortion.noise == 0 ? Cell() : Cell::general(distortion.sqnr_db(), digits);
}

void add_widths(const Result& result, std::size_t tensor, std::vector<Cell>& cells) {
  constexpr std::size_t cells_a_width = 4;
  const std::vector<Config> widths = result.widths();
  cells.resize(cells.size() + cells_a_width * (e8m0_bits - widths.size()));
  for (const Config& scale : widths) {
    const TrialError& error = result.error(scale, tensor);
    cells.insert(cells.end(),
                 {result.truncated(scale, tensor), error.differing_values, sqnr_field(error.distortion),
                  Cell::general(error.distortion.max_error, digits)});
  }
}

void add_splits(const Result& result, std::size_t tensor, std::vector<Cell>& cells) {
  const std::vector<TrialError>& splits = result.tensors[tensor].splits;
  for (std::size_t trial = 0; trial < splits.size(); ++trial) {
    const Distortion& distortion = splits[trial].distortion;
    cells.insert(cells.end(), {Cell::general(bits_per_value(trial_config(result.config, trial)), digits),
                               splits[trial].truncated, sqnr_field(distortion),
                               Cell::general(distortion.max_error, digits)});
  }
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
  if (survey.options.with_errors) add_widths(result, tensor, cells);
  cells.insert(cells.end(), {Cell(), result.config.scale_mantissa});
  if (result.is_nvfp4()) {
    cells.insert(cells.end(),
                 {Cell::general(result.tensors[tensor].global_scale, digits),
                  scales.blocks_below(least_normal_code(result.config)), result.tensors[tensor].clamped});
  } else {
    cells.resize(cells.size() + 3);
  }
  add_splits(result, tensor, cells);
  return cells;
}

std::vector<Cell> left_out_row(const Survey& survey, const io::LeftOut& tensor,
                               const std::vector<Cell>& names) {
  std::vector<Cell> cells{content_name(survey), Cell(), Cell(), tensor.name};
  cells.resize(names.size());
  cells[std::ranges::find(names, "left_out", &Cell::shown) - names.begin()] = tensor.reason;
  return cells;
}

}  // namespace

void write_csv(Reports reports, const Writer& write) {
  const std::vector<Survey>& contents = reports.front().surveys;
  const std::vector<Cell> names = header(contents.front().options.with_errors);
  write(support::csv_line(names));
  for (std::size_t content = 0; content < contents.size(); ++content) {
    for (const Report& report : reports) {
      const Survey& survey = report.surveys[content];
      for (const Result& result : survey.results) {
        for (std::size_t tensor = 0; tensor < result.tensors.size(); ++tensor) {
          std::vector<Cell> cells = row(survey, result, tensor);
          cells.resize(names.size());
          write(support::csv_line(cells));
        }
      }
    }
    for (const io::LeftOut& tensor : contents[content].selection.left_out) {
      write(support::csv_line(left_out_row(contents[content], tensor, names)));
    }
  }
}

}  // namespace mxhw::analysis
