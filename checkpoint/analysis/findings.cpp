#include "checkpoint/analysis/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mxhw::analysis {
namespace {

using support::Cell;
using support::grouped;
using support::Table;

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(static_cast<std::int64_t>(count)), noun, count == 1 ? "" : "s");
}

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

Cell saving(const Result& result, int scale_bits) {
  const std::uint64_t wide = result.bytes(e8m0_bits);
  return Cell::fixed(wide == 0 ? 0 : 100 - percent(result.bytes(scale_bits), wide), 2, "%");
}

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

std::string setters(const Survey& survey, const Result& result, std::size_t most_named) {
  const std::vector<std::size_t> tensors = result.setting_b_min();
  const std::size_t named = std::min(most_named, tensors.size());
  std::string text;
  for (std::size_t i = 0; i < named; ++i)
    text += fmt::format("{}{}", i > 0 ? ", " : "", survey.name(tensors[i]));
  return named == tensors.size() ? text : fmt::format("{} and {} more", text, tensors.size() - named);
}

std::string sqnr_change(const Result& result, int scale_bits) {
  const Distortion wide = result.error(e8m0_bits).distortion;
  const Distortion narrow = result.error(scale_bits).distortion;
  if (wide.noise == 0) return fmt::format("SQNR would be {:.2f} dB, where E8M0 is exact", narrow.sqnr_db());
  return fmt::format("SQNR would go from {:.3f} to {:.3f} dB, and the worst tensor would lose {:.3f} dB",
                     wide.sqnr_db(), narrow.sqnr_db(), result.worst_loss_db(scale_bits));
}

std::string one_bit_fewer(const Survey& survey, const Result& result) {
  const int scale_bits = result.b_min() - 1;
  const std::string start =
      fmt::format("One bit fewer would truncate {} of {}", grouped(result.truncated(scale_bits)),
                  counted(result.pooled().blocks(), "block"));
  if (!survey.options.with_errors) return start + "; --errors shows what that costs.";
  const WidthError error = result.error(scale_bits);
  if (error.differing_values == 0) return start + ", yet change no value.";
  return fmt::format("{} and change {}; {}.", start, counted(error.differing_values, "value"),
                     sqnr_change(result, scale_bits));
}

std::string design_options(const Config& weights, const Config& activations) {
  std::string options = fmt::format("--format {}", weights.format.name);
  if (activations.format != weights.format) options += fmt::format(" --format-b {}", activations.format.name);
  options += fmt::format(" --block-size {} --scale-bits {} --scale-bits-b {}", weights.block_size,
                         weights.scale_bits, activations.scale_bits);
  return weights.scale_nan ? options + " --scale-nan" : options;
}

}  // namespace

std::string_view content_name(const Survey& survey) {
  return survey.options.is_activations ? "activations" : "weights";
}

std::string title(const Survey& survey) {
  return fmt::format("{}: {}", survey.options.is_activations ? "Activations" : "Weights", survey.path);
}

std::string setting_note(const Survey& survey) {
  const Config config = survey.options.operand();
  std::string note =
      fmt::format("Format {}, scale rule {}{}.", config.format.name, get_option(config, "scale-rule"),
                  config.scale_nan ? ", with a scale field kept for NaN" : "");
  const auto& taken = survey.selection.taken;
  const auto encoded =
      std::count_if(taken.begin(), taken.end(), [](const auto& tensor) { return tensor.encoding; });
  if (encoded == 0) return note;
  return fmt::format(
      "{} MX already: {}. At the stored format and block size the stored scales are analysed, and otherwise "
      "the decoded values.",
      note, counted(encoded, "tensor"));
}

std::vector<std::string> verdict(const Survey& survey) {
  const Result& result = survey.main_result();
  std::vector<std::string> sentences{
      fmt::format("At K={} the {} need {}{}: then no block is truncated, and every value equals E8M0's.",
                  result.config.block_size, content_name(survey),
                  survey.options.is_activations ? "at least " : "", counted(result.b_min(), "scale bit")),
      fmt::format("That is set by {}.", setters(survey, result, 3))};
  if (result.b_min() > 1) sentences.push_back(one_bit_fewer(survey, result));
  if (const std::uint64_t non_finite = result.pooled().non_finite_blocks(); non_finite > 0) {
    sentences.push_back(
        fmt::format("Left out for holding a NaN or an infinity: {}.{}", counted(non_finite, "block"),
                    result.config.scale_nan
                        ? ""
                        : " A narrow scale cannot store those without --scale-nan: run again with it."));
  }
  if (survey.selection.misses_most_values()) {
    sentences.emplace_back(
        "This covers the smaller part of the file: more was left out for its type or its rank. --include "
        "takes floats of any rank.");
  }
  return sentences;
}

std::vector<std::string> tail_and_growth_notes(const Survey& survey) {
  const Result& result = survey.main_result();
  const std::vector<std::size_t> tensors = result.setting_b_min();
  const auto with_longer = [&](std::string_view tail) {
    return std::count_if(tensors.begin(), tensors.end(), [&](std::size_t tensor) {
      return result.tensors[tensor].scales.longer_tail() == tail;
    });
  };
  const ScaleStatistics& widest = result.tensors[tensors.front()].scales;
  const int spare_codes = with_scale_bits(result.config, result.b_min()).scale_codes() - widest.span().size();
  return {
      fmt::format("The widest layer, {}, reaches {} below its median and {} above.",
                  survey.name(tensors.front()), counted(widest.bottom_tail(), "code"), widest.top_tail()),
      fmt::format("Of the {} at b_min, the bottom tail (blocks near zero) is the longer in {}, and the top "
                  "tail (outliers) in {}.",
                  counted(tensors.size(), "layer"), with_longer("bottom"), with_longer("top")),
      fmt::format("Each span is a lower bound, from {}: more text can only widen it. At b_min the widest has "
                  "{} to spare.",
                  counted(survey.token_counts().back(), "token"), counted(spare_codes, "code"))};
}

Table summary_table(const Survey& survey) {
  Table table({"K", "b_min", "Widest S", "Blocks", "Bytes at b_min", "Bytes at 8 bits", "Saved", "Set by"});
  for (const Result& result : survey.results) {
    table.add_row({result.config.block_size, result.b_min(), result.span(result.widest_first().front()),
                   result.pooled().blocks(), result.bytes(result.b_min()), result.bytes(e8m0_bits),
                   saving(result, result.b_min()), setters(survey, result, 1)});
  }
  return table;
}

Table tensor_table(const Survey& survey, const Result& result, std::span<const std::size_t> tensors) {
  std::vector<std::string> header{"Tensor", "Axis", "Blocks", "Zero", "R", "S", "b_min", "lo", "hi"};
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
    if (survey.options.is_activations) row.insert(row.end(), {scales.median(), scales.longer_tail()});
    row.emplace_back(sparkline(scales.histogram()));
    table.add_row(std::move(row));
  }
  return table;
}

Table width_table(const Result& result) {
  Table table({"Scale bits", "Truncated blocks", "Values unlike E8M0", "SQNR, dB", "Worst tensor's loss, dB",
               "Largest error", "Bytes", "Saved", ""});
  for (int scale_bits = 1; scale_bits <= e8m0_bits; ++scale_bits) {
    const WidthError error = result.error(scale_bits);
    const Distortion& distortion = error.distortion;
    table.add_row({scale_bits, result.truncated(scale_bits), error.differing_values,
                   distortion.noise == 0 ? "exact" : Cell::fixed(distortion.sqnr_db(), 3),
                   Cell::fixed(result.worst_loss_db(scale_bits), 3), Cell::general(distortion.max_error, 4),
                   result.bytes(scale_bits), saving(result, scale_bits),
                   scale_bits == result.b_min() ? "b_min" : ""});
  }
  return table;
}

Table growth_table(const Survey& survey) {
  const Result& result = survey.main_result();
  Table table({"First tokens", "Mean S", "Widest S", "b_min"});
  for (const std::uint64_t tokens : survey.token_counts()) {
    const Span widest = result.widest_of_first(tokens);
    table.add_row({tokens, Cell::fixed(result.mean_span_of_first(tokens), 2), widest.size(),
                   widest.b_min(result.config)});
  }
  return table;
}

NextSteps next_steps(const Report& report) {
  const auto found_in = [](const Survey& survey) {
    return with_scale_bits(survey.main_result().config, survey.main_result().b_min());
  };
  Config weights = found_in(report.surveys.front());
  Config activations = found_in(report.surveys.back());
  std::string reason = "--scale-bits-b comes from the activations, and is a lower bound.";
  if (report.activations() == nullptr) {
    activations = with_scale_bits(weights.operand_b(), e8m0_bits);
    reason =
        "--scale-bits-b is 8 because weights say nothing about activations, which often need more bits. To "
        "measure them, add --activations FILE.";
  } else if (report.weights() == nullptr) {
    weights.format = report.activations()->options.config.format;
    weights.scale_bits = e8m0_bits;
    reason += " --scale-bits is 8 because no weights were analysed.";
  }
  const std::string options = design_options(weights, activations);
  return {reason,
          {fmt::format("mxhw gen mac {} --name mx_mac -o mx_mac", options), "mxhw compare " + options}};
}

}  // namespace mxhw::analysis
