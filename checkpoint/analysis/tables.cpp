#include "checkpoint/analysis/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "checkpoint/analysis/findings.hpp"
#include "model/spec/operand.hpp"

namespace mxhw::analysis {
namespace {

using support::Cell;
using support::Table;

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

Cell saving(const Result& result, const Config& scale) {
  const std::uint64_t wide = result.bytes(result.config);
  return Cell::fixed(wide == 0 ? 0 : 100 - percent(result.bytes(scale), wide), 2, "%");
}

Cell sqnr_cell(const Distortion& distortion) {
  return distortion.noise == 0 ? "exact" : Cell::fixed(distortion.sqnr_db(), 3);
}

Cell gain_cell(double loss_db) { return std::isfinite(loss_db) ? Cell::fixed(0 - loss_db, 3) : "-"; }

// One bar a code. Heights are logarithmic, since a single block in a tail sets the span.
std::string sparkline(const std::vector<std::uint64_t>& counts) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (counts.empty()) return "";
  const double full = std::log1p(*std::max_element(counts.begin(), counts.end()));
  std::string line;
  for (const std::uint64_t count : counts) {
    line +=
        count == 0 ? "·" : bars.at(static_cast<std::size_t>(std::log1p(count) / full * (bars.size() - 1)));
  }
  return line;
}

}  // namespace

Table summary_table(const Survey& survey) {
  Table table({"K", "b_min", "Widest S", "Blocks", "Bytes at b_min", "Bytes at 8 bits", "Saved", "Set by"});
  for (const Result& result : survey.results) {
    table.add_row({result.config.block_size, result.b_min(), result.span(result.widest_first().front()),
                   result.pooled().blocks(), result.bytes(result.fitted()), result.bytes(result.config),
                   saving(result, result.fitted()), setters(survey, result, 1)});
  }
  return table;
}

Table tensor_table(const Survey& survey, const Result& result, std::span<const std::size_t> tensors) {
  std::vector<std::string> header{"Tensor", "Axis", "Blocks", "Zero", "R", "S", "b_min", "lo", "hi"};
  if (result.is_nvfp4()) header.insert(header.end(), {"g", "Subnormal", "Clamped"});
  if (survey.options.is_activations) header.insert(header.end(), {"Median", "Longer tail"});
  header.emplace_back("Blocks by code (log)");
  Table table(header);
  for (const std::size_t tensor : tensors) {
    const ScaleStatistics& scales = result.tensors[tensor].scales;
    const std::optional<double> real_span = scales.real_span();
    std::vector<Cell> row{survey.name(tensor),
                          survey.selection.taken[tensor].axis,
                          scales.blocks(),
                          scales.zero_blocks(),
                          real_span ? Cell::fixed(*real_span, 2) : "-",
                          result.span(tensor),
                          result.b_min(tensor),
                          scales.span().lo(),
                          scales.span().hi()};
    if (result.is_nvfp4()) {
      row.insert(row.end(),
                 {Cell::general(result.tensors[tensor].global_scale, 4),
                  scales.blocks_below(least_normal_code(result.config)), result.tensors[tensor].clamped});
    }
    if (survey.options.is_activations) row.insert(row.end(), {scales.median(), scales.longer_tail()});
    row.emplace_back(sparkline(scales.histogram()));
    table.add_row(std::move(row));
  }
  return table;
}

Table width_table(const Result& result) {
  Table table({"Scale bits", "Truncated blocks", "Values unlike " + scale_name(result.config), "SQNR, dB",
               "Worst tensor's loss, dB", "Largest error", "Bytes", "Saved", ""});
  for (const Config& scale : result.widths()) {
    const TrialError& error = result.error(scale);
    table.add_row({scale.scale_bits, result.truncated(scale), error.differing_values,
                   sqnr_cell(error.distortion), Cell::fixed(result.worst_loss_db(scale), 3),
                   Cell::general(error.distortion.max_error, 4), result.bytes(scale), saving(result, scale),
                   scale.scale_bits == result.b_min() ? "b_min" : ""});
  }
  return table;
}

Table split_table(const Survey& survey, const Result& result) {
  Table table({"Scale", "K", fmt::format("Bits a {}", value_name(survey)), "Truncated blocks", "SQNR, dB",
               "Gain over E8M0, dB", "Worst tensor's gain, dB", "Largest error", ""});
  const Config e8m0 = trial_config(result.config, e8m0_trial);
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    const Config scale = trial_config(result.config, trial);
    const Distortion distortion = result.error(scale).distortion;
    const std::optional<Config> best = result.best_split(scale.scale_bits);
    table.add_row({scale_name(scale), scale.block_size, Cell::fixed(bits_per_value(scale), 3),
                   result.truncated(scale), sqnr_cell(distortion),
                   gain_cell(distortion.loss_db(result.error(e8m0).distortion)),
                   gain_cell(result.worst_loss_to_e8m0_db(scale)), Cell::general(distortion.max_error, 4),
                   best && trial_of(*best) == trial ? "best of " + counted(scale.scale_bits, "bit") : ""});
  }
  return table;
}

Table growth_table(const Survey& survey) {
  const Result& result = survey.main_result();
  Table table({"First tokens", "Mean S", "Widest S", "b_min"});
  for (const std::uint64_t tokens : survey.token_counts()) {
    const Span widest = result.widest_of_first(tokens);
    table.add_row({tokens, Cell::fixed(result.mean_span_of_first(tokens), 2), widest.size(),
                   b_min(widest, result.config)});
  }
  return table;
}

Table format_table(Reports reports) {
  const bool with_errors = reports.front().surveys.front().options.with_errors;
  std::vector<std::string> header{"Content", "Format", "K", "b_min", "Scale", "Bits a value", "Bytes"};
  if (with_errors) header.emplace_back("SQNR, dB");
  Table table(header);
  for (std::size_t content = 0; content < reports.front().surveys.size(); ++content) {
    for (const Report& report : reports) {
      const Survey& survey = report.surveys[content];
      for (const Result& result : survey.results) {
        const Config scale = result.fitted();
        std::vector<Cell> row{content_name(survey),
                              scale.format.name,
                              scale.block_size,
                              result.b_min(),
                              detail::scale_of(scale).name(),
                              Cell::fixed(bits_per_value(scale), 3),
                              result.bytes(scale)};
        if (with_errors) row.push_back(sqnr_cell(result.error(scale).distortion));
        table.add_row(std::move(row));
      }
    }
  }
  return table;
}

std::string_view tensor_table_key(const Result& result) {
  return result.is_nvfp4()
             ? "R is log2(greatest amax / least amax), and S the number of codes from lo to hi. A code is "
               "the "
               "exponent + 127 of a block's scale, without g."
             : "R is log2(greatest amax / least amax), and S the number of E8M0 codes from lo to hi.";
}

std::string width_caption(const Result& result) {
  return fmt::format("What each width costs at K={}", result.config.block_size);
}

std::string split_caption(const Result& result) {
  return fmt::format("Each split of the scale into exponent and fraction at K={}, and {}",
                     result.config.block_size, scale_name(trial_config(result.config, nvfp4_trial)));
}

}  // namespace mxhw::analysis
