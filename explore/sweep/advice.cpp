#include "explore/sweep/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <nlohmann/json.hpp>

#include "explore/sweep/sweep_table.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/unit_info.hpp"
#include "support/cache.hpp"

namespace mxhw::explore {
namespace {

void add_survey(std::vector<Analysed>& all, const nlohmann::json& survey) {
  const bool is_activations = survey.at("content") == "activations";
  const Format format = parse_format(survey.at("format").get<std::string>());
  for (const nlohmann::json& result : survey.at("results")) {
    Analysed analysed{is_activations,
                      format,
                      survey.at("scale_rule"),
                      survey.at("scale_mantissa"),
                      result.at("block_size"),
                      {},
                      {}};
    for (const nlohmann::json& tensor : result.at("tensors")) {
      const std::vector<std::int64_t> shape = tensor.at("shape");
      analysed.tensors.push_back({tensor.at("S"), tensor.at("non_finite_blocks") > 0,
                                  shape.empty() ? 1 : shape.at(tensor.at("axis"))});
    }
    for (const nlohmann::json& width : result.value("widths", nlohmann::json::array())) {
      if (!width.at("sqnr_db").is_null()) analysed.sqnr_db[width.at("scale_bits")] = width.at("sqnr_db");
    }
    all.push_back(std::move(analysed));
  }
}

// A unit with one operand would have to carry both kinds of data.
Config operand(const Point& point, bool activations) {
  const bool has_two = detail::unit_info(point.unit).kind == detail::UnitKind::product;
  return activations && has_two ? point.config.operand_b() : point.config;
}

bool cuts_its_sum(const Point& point) {
  return point.accumulates() && detail::accumulator_of(point.config).window > 0;
}

bool has_mantissa(const Point& point) {
  return !detail::scale_of(operand(point, false)).is_power_of_two() ||
         !detail::scale_of(operand(point, true)).is_power_of_two();
}

}  // namespace

Analysis::Analysis(const std::vector<std::string>& files) {
  for (const std::string& file : files) add_file(file);
}

void Analysis::add_file(const std::string& file) {
  constexpr std::size_t most_mebibytes = 128;
  const std::string text = support::read_text(file, most_mebibytes);
  const auto add = [&](const nlohmann::json& survey) {
    add_survey(analysed_, survey);
    for (const std::string caveat : survey.at("caveats")) {
      std::string line = fmt::format("From the analysis of {}: {}", survey.value("input", file), caveat);
      if (std::ranges::count(caveats_, line) == 0) caveats_.push_back(std::move(line));
    }
  };
  const auto add_format = [&](const nlohmann::json& weights) {
    add(weights);
    if (!weights.at("activations").is_null()) add(weights.at("activations"));
  };
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (!json.contains("formats")) return add_format(json);
    for (const nlohmann::json& format : json["formats"]) add_format(format);
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} is not the output of mxhw analyze --json: {:.200}", file, error.what()));
  }
}

bool Analysis::covers(bool activations) const {
  return std::any_of(analysed_.begin(), analysed_.end(),
                     [&](const Analysed& analysed) { return analysed.is_activations == activations; });
}

// With several models, the tensors of all count, and the worst SQNR.
std::optional<Loss> Analysis::loss(const Point& point, bool activations) const {
  const Config config = operand(point, activations);
  const detail::ScaleSpec scale = detail::scale_of(config);
  std::optional<Loss> loss;
  for (const Analysed& analysed : analysed_) {
    if (analysed.is_activations != activations) continue;
    if (analysed.format != config.format || analysed.block_size != config.block_size) continue;
    if (analysed.scale_mantissa != config.scale_mantissa) continue;
    if (point.unit == Unit::quant && analysed.scale_rule != get_option(config, "scale-rule")) continue;
    if (!loss) loss.emplace();
    for (const AnalysedTensor& tensor : analysed.tensors) {
      const bool loses_nan = tensor.has_non_finite_block && !scale.has_nan;
      if ((scale.has_base() && tensor.span > scale.exponent_fields()) || loses_nan) ++loss->truncated_tensors;
      loss->has_too_long_row |=
          point.accumulates() &&
          detail::accumulator_of(point.config)
              .is_too_long((tensor.row_length + config.block_size - 1) / config.block_size);
    }
    if (const auto found = analysed.sqnr_db.find(config.scale_bits); found != analysed.sqnr_db.end()) {
      loss->sqnr_db = std::min(loss->sqnr_db.value_or(found->second), found->second);
    }
  }
  return loss;
}

// Empty if the analysis cannot tell.
std::optional<bool> Analysis::equals_e8m0(const Point& point) const {
  if (has_mantissa(point)) return false;
  bool is_equal = !cuts_its_sum(point);
  for (const bool activations : {false, true}) {
    if (!covers(activations)) continue;
    const std::optional<Loss> lost = loss(point, activations);
    if (!lost) return std::nullopt;
    is_equal = is_equal && lost->truncated_tensors == 0 && !lost->has_too_long_row;
  }
  return is_equal;
}

const Result* Analysis::best_as_e8m0(const std::vector<Result>& results, const Metric& by) const {
  std::vector<Result> candidates = results;
  for (Result& result : candidates) {
    if (!equals_e8m0(result.point).value_or(false)) result.error = "other values";
  }
  const std::vector<const Result*> best = pareto_front(candidates, by, by);
  return best.empty() ? nullptr : &results[best[0] - candidates.data()];
}

std::vector<std::string> Analysis::advice(const std::vector<Result>& results) const {
  const std::string claim =
      fmt::format("the same values as E8M0 on the {} analysed", !covers(true)   ? "weights"
                                                                : covers(false) ? "weights and activations"
                                                                                : "activations");
  const auto named = [&](const Result* result) {
    return fmt::format("point {}{}: {}", result - results.data() + 1, in_mode(*result),
                       result->point.gen_command());
  };
  const Result* smallest = best_as_e8m0(results, metric("area"));
  const Result* busiest = best_as_e8m0(results, metric("gops_per_mm2"));
  std::vector<std::string> lines;
  if (smallest == nullptr) {
    lines = {fmt::format("No design of this sweep is known to give {}.", claim)};
  } else if (busiest == nullptr || busiest == smallest) {
    lines = {fmt::format("The cheapest design that gives {} is {}", claim, named(smallest))};
  } else {
    lines = {fmt::format("For the work that it does, the cheapest design that gives {} is {}", claim,
                         named(busiest)),
             fmt::format("The smallest that gives them is {}", named(smallest))};
  }
  if (!covers(true)) {
    lines.emplace_back(
        "Warning: No activations were analysed, and they may need more bits than weights: analyse some, or "
        "add --scale-bits-b 8.");
  }
  if (!covers(false)) lines.emplace_back("Warning: No weights were analysed.");
  lines.emplace_back(
      "Those values may themselves cost a model much of its quality: --model and --text measure that.");
  lines.insert(lines.end(), caveats_.begin(), caveats_.end());

  const auto leave_out = [&](std::string_view reason, const auto& holds) {
    const auto is_left_out = [&](const Result& result) { return holds(result.point); };
    if (std::ranges::any_of(results, is_left_out))
      lines.push_back(fmt::format("Left out, as {}: {}.", reason, points_where(results, is_left_out)));
  };
  leave_out("their format, scale rule or block size was not analysed",
            [&](const Point& point) { return !equals_e8m0(point); });
  leave_out("a row has more blocks than --max-blocks", [&](const Point& point) {
    return loss(point, !covers(false)).value_or(Loss{}).has_too_long_row;
  });
  leave_out("a scale with a mantissa gives other values, which may be better", has_mantissa);
  leave_out("their accumulator drops low bits of the sum", cuts_its_sum);
  return lines;
}

}  // namespace mxhw::explore
