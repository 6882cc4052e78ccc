#include "checkpoint/analysis/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/table.hpp"

namespace mxhw::analysis {
namespace {

using support::grouped;

std::string sqnr_change(const Result& result, const Config& scale) {
  const Distortion wide = result.error(result.config).distortion;
  const Distortion narrow = result.error(scale).distortion;
  if (wide.noise == 0) {
    return fmt::format("SQNR would be {:.2f} dB, where {} is exact", narrow.sqnr_db(),
                       scale_name(result.config));
  }
  const std::string before = fmt::format("{:.3f}", wide.sqnr_db());
  const std::string after = fmt::format("{:.3f}", narrow.sqnr_db());
  const std::string change = before == after ? "stay at " + after : "go from " + before + " to " + after;
  return fmt::format("SQNR would {} dB, and the worst tensor would lose {:.3f} dB", change,
                     result.worst_loss_db(scale));
}

std::string share_truncated(const Result& result, const Config& scale) {
  return fmt::format("{} of {}", grouped(result.truncated(scale)),
                     counted(result.pooled().blocks(), "block"));
}

std::string one_bit_fewer(const Survey& survey, const Result& result) {
  const Config scale = with_scale_bits(result.config, result.b_min() - 1);
  const std::string start = "One bit fewer would truncate " + share_truncated(result, scale);
  if (!survey.options.with_errors) return start + "; --errors shows what that costs.";
  const TrialError& error = result.error(scale);
  if (error.differing_values == 0) return start + ", yet change no value.";
  return fmt::format("{} and change {}; {}.", start, counted(error.differing_values, "value"),
                     sqnr_change(result, scale));
}

std::vector<std::string> width_verdict(const Survey& survey, const Result& result) {
  const int fraction = result.config.scale_mantissa;
  std::string need =
      fmt::format("At K={} the {} need {}{}", result.config.block_size, content_name(survey),
                  survey.options.is_activations ? "at least " : "", counted(result.b_min(), "scale bit"));
  if (fraction == 0) {
    need += ": then no block is truncated, and every value equals E8M0's.";
  } else if (result.b_min() <= e8m0_bits) {
    need += fmt::format(", {} of them for the fraction: then, as {}, no block is truncated.", fraction,
                        scale_name(result.fitted()));
  } else {
    need += fmt::format(
        ", {} of them for the fraction, but a scale has at most 8: {} truncates {}. A shorter fraction "
        "leaves "
        "more bits for the exponent.",
        fraction, scale_name(result.config), share_truncated(result, result.config));
  }
  std::vector<std::string> sentences{need, fmt::format("That is set by {}.", setters(survey, result, 3))};
  if (result.b_min() > fraction + 1 && result.b_min() <= e8m0_bits)
    sentences.push_back(one_bit_fewer(survey, result));
  return sentences;
}

std::vector<std::string> nvfp4_verdict(const Survey& survey, const Result& result) {
  const std::size_t widest = result.widest_first().front();
  const ScaleStatistics all = result.pooled();
  return {
      fmt::format("At K={} the {} use {}{} of the {} octaves of {}'s scale, which is always a byte.",
                  result.config.block_size, content_name(survey),
                  survey.options.is_activations ? "at least " : "", result.span(widest),
                  codes_held(result.config), scale_name(result.config)),
      fmt::format("That is set by {}.", survey.name(widest)),
      fmt::format("Of {}, those with a subnormal scale, which is coarser: {}; those clamped: {}.",
                  counted(all.blocks(), "block"), grouped(all.blocks_below(least_normal_code(result.config))),
                  grouped(result.truncated(result.config)))};
}

// Empty where the values are exact already, as a checkpoint's own are.
std::string spending_the_byte(const Survey& survey, const Result& result) {
  const Config e8m0 = trial_config(result.config, e8m0_trial);
  if (result.error(e8m0).distortion.noise == 0 || result.error(result.config).distortion.noise == 0)
    return "";
  const auto figures = [&](const Config& scale) {
    return fmt::format("{:.2f} dB", result.error(scale).distortion.sqnr_db());
  };
  const Config best = result.best_split(e8m0_bits).value_or(e8m0);
  std::string text =
      best.scale_mantissa == 0
          ? fmt::format("No split of the scale's byte that truncates nothing beats E8M0's SQNR of {}",
                        figures(e8m0))
          : fmt::format(
                "The best split of the scale's byte that truncates nothing is {} (--scale-mantissa{} {}), "
                "with an "
                "SQNR of {} against E8M0's {}",
                scale_name(best), survey.options.is_activations ? "-b" : "", best.scale_mantissa,
                figures(best), figures(e8m0));
  const Config peer = trial_config(result.config, nvfp4_trial);
  return fmt::format("{}, at {:g} bits a {}. {} gives {} at {:g}.", text, bits_per_value(e8m0),
                     value_name(survey), scale_name(peer), figures(peer), bits_per_value(peer));
}

std::vector<std::string> omissions(const Survey& survey) {
  const Result& result = survey.main_result();
  std::vector<std::string> sentences;
  if (const std::uint64_t non_finite = result.pooled().non_finite_blocks(); non_finite > 0) {
    sentences.push_back(
        fmt::format("Left out for holding a NaN or an infinity: {}.{}", counted(non_finite, "block"),
                    result.config.scale_nan || result.is_nvfp4()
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

std::string lower_bound_note(const Survey& survey) {
  const std::vector<std::uint64_t> tokens = survey.token_counts();
  return fmt::format("Each span is a lower bound, from {}: more text can only widen it.",
                     tokens.empty() ? "one sample" : counted(tokens.back(), "token"));
}

}  // namespace

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(static_cast<std::int64_t>(count)), noun, count == 1 ? "" : "s");
}

std::string_view value_name(const Survey& survey) {
  return survey.options.is_activations ? "value" : "weight";
}

std::string setters(const Survey& survey, const Result& result, std::size_t most_named) {
  const std::vector<std::size_t> tensors = result.setting_b_min();
  const std::size_t named = std::min(most_named, tensors.size());
  std::string text;
  for (std::size_t i = 0; i < named; ++i)
    text += fmt::format("{}{}", i > 0 ? ", " : "", survey.name(tensors[i]));
  return named == tensors.size() ? text : fmt::format("{} and {} more", text, tensors.size() - named);
}

std::string_view content_name(const Survey& survey) {
  return survey.options.is_activations ? "activations" : "weights";
}

std::string title(const Survey& survey) {
  return fmt::format("{}: {}", survey.options.is_activations ? "Activations" : "Weights", survey.path);
}

std::string setting_note(const Survey& survey) {
  const Config config = survey.options.operand();
  std::string note = fmt::format("Format {}", config.format.name);
  if (!config.format.has_float_scale()) {
    note += ", scale rule " + get_option(config, "scale-rule");
    if (config.scale_mantissa > 0)
      note += fmt::format(", with a {}-bit fraction in the scale", config.scale_mantissa);
    if (config.scale_nan) note += ", with a scale field kept for NaN";
  }
  note += '.';
  const auto& taken = survey.selection.taken;
  const auto encoded =
      std::count_if(taken.begin(), taken.end(), [](const auto& tensor) { return tensor.encoding; });
  if (encoded == 0) return note;
  return fmt::format(
      "{} MX or NVFP4 already: {}. At the stored format and block size the stored scales are analysed, and "
      "otherwise "
      "the decoded values.",
      note, counted(encoded, "tensor"));
}

std::vector<std::string> verdict(const Survey& survey) {
  const Result& result = survey.main_result();
  std::vector<std::string> sentences =
      result.is_nvfp4() ? nvfp4_verdict(survey, result) : width_verdict(survey, result);
  if (survey.options.with_errors) sentences.push_back(spending_the_byte(survey, result));
  std::erase(sentences, "");
  for (std::string& sentence : omissions(survey)) sentences.push_back(std::move(sentence));
  return sentences;
}

std::vector<std::string> caveats(const Survey& survey) {
  std::vector<std::string> sentences = omissions(survey);
  if (survey.options.is_activations) sentences.push_back(lower_bound_note(survey));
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
  const int spare_codes = codes_held(with_scale_bits(result.config, result.b_min())) - widest.span().size();
  return {
      fmt::format("The widest layer, {}, reaches {} below its median and {} above.",
                  survey.name(tensors.front()), counted(widest.bottom_tail(), "code"), widest.top_tail()),
      fmt::format("Of the {} at b_min, the bottom tail (blocks near zero) is the longer in {}, and the top "
                  "tail (outliers) in {}.",
                  counted(tensors.size(), "layer"), with_longer("bottom"), with_longer("top")),
      fmt::format("{} At b_min the widest has {} to spare.", lower_bound_note(survey),
                  counted(spare_codes, "code"))};
}

}  // namespace mxhw::analysis
