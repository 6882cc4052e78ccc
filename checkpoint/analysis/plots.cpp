#include "checkpoint/analysis/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/plot.hpp"
#include "support/table.hpp"

namespace mxhw::analysis {
namespace {

using support::Axis;
using support::grouped;
using support::Plot;
using support::Point;
using support::Series;
using support::Style;

template <class X, class Y>
Point point(X x, Y y, std::string tooltip = "") {
  return {static_cast<double>(x), static_cast<double>(y), std::move(tooltip)};
}

Axis counting(std::string label) {
  return {.label = std::move(label), .from_zero = true, .whole_numbers = true};
}
Axis doubling(std::string label) { return {.label = std::move(label), .logarithmic = true}; }

std::string at_main_size(const Survey& survey, std::string_view title) {
  return fmt::format("{}, K={}", title, survey.main_result().config.block_size);
}

std::vector<std::size_t> widest(const Result& result, std::size_t count) {
  std::vector<std::size_t> tensors = result.widest_first();
  tensors.resize(std::min(count, tensors.size()));
  return tensors;
}

// The greatest span that a width holds.
template <class X>
Series span_limit(const Result& result, int scale_bits, X left, X right) {
  const int least_bits = result.widths().front().scale_bits;
  const Config scale = with_scale_bits(result.config, std::clamp(scale_bits, least_bits, e8m0_bits));
  const int codes = codes_held(scale);
  return {fmt::format("{} holds {}", scale_name(scale), codes),
          {point(left, codes), point(right, codes)},
          Style::guide};
}

// What follows the last number in a name: "mlp.c_fc.weight" of "h.7.mlp.c_fc.weight".
std::string kind_of(const std::string& name) {
  for (std::size_t dot = name.rfind('.'); dot != std::string::npos && dot > 0;
       dot = name.rfind('.', dot - 1)) {
    const std::size_t start = name.find_last_not_of("0123456789", dot - 1);
    if (start == std::string::npos || name[start] == '.') return name.substr(dot + 1);
  }
  return name;
}

struct Measure {
  double value;
  std::string text;
};

// A line for each block size.
std::string plot_by_width(const Survey& survey, std::string title, std::string label,
                          Measure (*measure)(const Result&, const Config& scale)) {
  Plot plot{std::move(title),
            {.label = "Scale bits", .whole_numbers = true},
            {.label = std::move(label), .from_zero = true}};
  for (const Result& result : survey.results) {
    Series& series = plot.series.emplace_back(Series{fmt::format("K={}", result.config.block_size)});
    for (const Config& scale : result.widths()) {
      const int scale_bits = scale.scale_bits;
      const Measure measured = measure(result, scale);
      series.points.push_back(
          point(scale_bits, measured.value,
                fmt::format("{}, {}-bit scales\n{}", series.name, scale_bits, measured.text)));
    }
  }
  return plot.svg();
}

}  // namespace

std::string plot_b_min_by_block_size(const Survey& survey) {
  Series series;
  for (const Result& result : survey.results) {
    const std::size_t tensor = result.widest_first().front();
    series.points.push_back(point(result.config.block_size, result.b_min(),
                                  fmt::format("K={}: b_min {}\n{} has S={}", result.config.block_size,
                                              result.b_min(), survey.name(tensor), result.span(tensor))));
  }
  std::sort(series.points.begin(), series.points.end(),
            [](const Point& a, const Point& b) { return a.x < b.x; });
  const Series e8m0{"E8M0", {point(1, e8m0_bits), point(max_block_size, e8m0_bits)}, Style::guide};
  return Plot{"b_min against block size", doubling("Block size K"), counting("Scale bits"), {series, e8m0}}
      .svg();
}

std::string plot_span_by_layer(const Survey& survey, std::span<const std::size_t> tensors) {
  constexpr std::size_t most_kinds = 9;  // more would repeat a colour
  const Result& result = survey.main_result();
  std::map<std::string, std::vector<Point>> by_kind;
  for (const std::size_t tensor : tensors) {
    by_kind[kind_of(survey.name(tensor))].push_back(point(
        tensor, result.span(tensor),
        fmt::format("{}\nS={}, b_min {}", survey.name(tensor), result.span(tensor), result.b_min(tensor))));
  }
  Plot plot{at_main_size(survey, "Span by layer"), counting("Tensor, in order of name"),
            counting("Span S, in codes")};
  for (const auto& [kind, points] : by_kind) {
    if (by_kind.size() <= most_kinds) {
      plot.series.push_back({kind, points, Style::scatter});
    } else {
      plot.series.resize(1, {"", {}, Style::scatter});
      plot.series[0].points.insert(plot.series[0].points.end(), points.begin(), points.end());
    }
  }
  plot.series.push_back(span_limit(result, result.b_min() - 1, std::size_t{0}, result.tensors.size()));
  return plot.svg();
}

std::string plot_histograms(const Survey& survey) {
  const Result& result = survey.main_result();
  Plot plot{at_main_size(survey, "Scale codes of all tensors, and of the widest"),
            {.label = "Code: the scale's exponent + 127", .whole_numbers = true},
            doubling("Blocks")};
  const auto add = [&](const std::string& name, const ScaleStatistics& scales) {
    Series& series = plot.series.emplace_back(Series{name});
    for (int code = scales.span().lo(); code <= scales.span().hi(); ++code) {
      const std::uint64_t blocks = scales.blocks_at(code);
      series.points.push_back(point(
          code, blocks,
          fmt::format("{}\ncode {} (2^{}), blocks: {}", name, code, code - e8m0_bias, grouped(blocks))));
    }
  };
  add("all tensors", result.pooled());
  for (const std::size_t tensor : widest(result, 3)) add(survey.name(tensor), result.tensors[tensor].scales);
  return plot.svg();
}

std::string plot_sqnr_by_width(const Survey& survey) {
  const Result& main = survey.main_result();
  const bool is_exact = main.error(main.config).distortion.noise == 0;
  return plot_by_width(survey, is_exact ? "Error against width, where there is any" : "Error against width",
                       "SQNR, dB", [](const Result& result, const Config& scale) {
                         const Distortion distortion = result.error(scale).distortion;
                         return Measure{distortion.sqnr_db(),
                                        fmt::format("SQNR {:.3f} dB, largest error {:.4g}",
                                                    distortion.sqnr_db(), distortion.max_error)};
                       });
}

std::string plot_sqnr_by_split(const Survey& survey) {
  const Result& result = survey.main_result();
  Plot plot{at_main_size(survey, "Error of each split of the scale"),
            {.label = "Bits a value"},
            {.label = "SQNR, dB"}};
  const auto add = [&](std::size_t trial) {
    const Config scale = trial_config(result.config, trial);
    const double bits = bits_per_value(scale);
    const double sqnr = result.error(scale).distortion.sqnr_db();
    plot.series.back().points.push_back(point(
        bits, sqnr,
        fmt::format("{}, K={}: {:g} bits a value\nSQNR {:.3f} dB, truncated blocks: {}", scale_name(scale),
                    scale.block_size, bits, sqnr, grouped(result.truncated(scale)))));
  };
  for (int exponent_bits = 1; exponent_bits <= e8m0_bits; ++exponent_bits) {
    plot.series.push_back({fmt::format("E{}", exponent_bits)});
    for (int scale_bits = exponent_bits; scale_bits <= e8m0_bits; ++scale_bits)
      add(split_trial(scale_bits, scale_bits - exponent_bits));
  }
  plot.series.push_back({scale_name(trial_config(result.config, nvfp4_trial)), {}, Style::scatter});
  add(nvfp4_trial);
  return plot.svg();
}

std::string plot_worst_loss_by_width(const Survey& survey) {
  return plot_by_width(survey, "The worst tensor's loss against width", "SQNR below E8M0's, dB",
                       [](const Result& result, const Config& scale) {
                         const double loss = result.worst_loss_db(scale);
                         return Measure{loss, fmt::format("{:.3f} dB lost", loss)};
                       });
}

std::string plot_truncation_by_width(const Survey& survey) {
  return plot_by_width(survey, "Truncated blocks against width", "Blocks truncated, %",
                       [](const Result& result, const Config& scale) {
                         const std::uint64_t blocks = result.pooled().blocks();
                         const std::uint64_t truncated = result.truncated(scale);
                         return Measure{
                             100 * static_cast<double>(truncated) / static_cast<double>(blocks),
                             fmt::format("{} of {} truncated", grouped(truncated), grouped(blocks))};
                       });
}

std::string plot_tails(const Survey& survey) {
  const Result& result = survey.main_result();
  support::BarPlot plot{at_main_size(survey, "Tails of the widest layers"),
                        "Codes from the median block's",
                        {"bottom tail", "top tail"}};
  for (const std::size_t tensor : widest(result, 11)) {
    const ScaleStatistics& scales = result.tensors[tensor].scales;
    plot.bars.push_back({survey.name(tensor),
                         {static_cast<double>(scales.bottom_tail()), static_cast<double>(scales.top_tail())},
                         fmt::format("S={}", result.span(tensor))});
  }
  return plot.svg();
}

std::string plot_growth(const Survey& survey) {
  const Result& result = survey.main_result();
  const std::vector<std::uint64_t> counts = survey.token_counts();
  Series series{"widest layer"};
  Series mean{"mean of the layers"};
  for (const std::uint64_t tokens : counts) {
    const double mean_span = result.mean_span_of_first(tokens);
    mean.points.push_back(
        point(tokens, mean_span, fmt::format("first tokens: {}\nmean S={:.2f}", grouped(tokens), mean_span)));
    const Span span = result.widest_of_first(tokens);
    series.points.push_back(point(tokens, span.size(),
                                  fmt::format("first tokens: {}\nS={}, b_min {}", grouped(tokens),
                                              span.size(), b_min(span, result.config))));
  }
  return Plot{at_main_size(survey, "Span against the sample"),
              doubling("Tokens"),
              counting("Span S, in codes"),
              {series, mean, span_limit(result, result.b_min(), counts.front(), counts.back())}}
      .svg();
}

}  // namespace mxhw::analysis
