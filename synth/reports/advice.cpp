#include "synth/reports/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <nlohmann/json.hpp>

#include "support/cache.hpp"

namespace mxhw::synth {
namespace {

void add_survey(std::vector<Analysed>& all, const nlohmann::json& survey) {
  const bool is_activations = survey.at("content") == "activations";
  const Format format = parse_format(survey.at("format").get<std::string>());
  for (const nlohmann::json& result : survey.at("results")) {
    Analysed analysed{is_activations, format, survey.at("scale_rule"), result.at("block_size"), {}, {}};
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

void add_file(std::vector<Analysed>& all, const std::string& file) {
  constexpr std::size_t most_mebibytes = 128;
  const std::string text = support::read_text(file, most_mebibytes);
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    add_survey(all, json);
    if (!json.at("activations").is_null()) add_survey(all, json.at("activations"));
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} is not the output of mxhw analyze --json: {:.200}", file, error.what()));
  }
}

// A unit with one operand would have to carry both kinds of data.
Config operand(const Point& point, bool activations) {
  const bool has_two = point.unit == Unit::dot || point.unit == Unit::mac || point.unit == Unit::array;
  return activations && has_two ? point.config.operand_b() : point.config;
}

bool accumulates(const Point& point, Accumulator acc) {
  return (point.unit == Unit::mac || point.unit == Unit::array) && point.config.acc == acc;
}

}  // namespace

Analysis::Analysis(const std::vector<std::string>& files) {
  for (const std::string& file : files) add_file(analysed_, file);
}

bool Analysis::covers(bool activations) const {
  return std::any_of(analysed_.begin(), analysed_.end(),
                     [&](const Analysed& analysed) { return analysed.is_activations == activations; });
}

// With several models, the tensors of all count, and the worst SQNR.
std::optional<Loss> Analysis::loss(const Point& point, bool activations) const {
  const Config config = operand(point, activations);
  std::optional<Loss> loss;
  for (const Analysed& analysed : analysed_) {
    if (analysed.is_activations != activations) continue;
    if (analysed.format != config.format || analysed.block_size != config.block_size) continue;
    if (point.unit == Unit::quant && analysed.scale_rule != get_option(config, "scale-rule")) continue;
    if (!loss) loss.emplace();
    for (const AnalysedTensor& tensor : analysed.tensors) {
      const bool loses_nan = tensor.has_non_finite_block && config.is_narrow() && !config.scale_nan;
      if (tensor.span > config.scale_codes() || loses_nan) ++loss->truncated_tensors;
      loss->has_too_long_row |= accumulates(point, Accumulator::exact) &&
                                tensor.row_length > std::int64_t{config.max_blocks} * config.block_size;
    }
    if (const auto found = analysed.sqnr_db.find(config.scale_bits); found != analysed.sqnr_db.end()) {
      loss->sqnr_db = std::min(loss->sqnr_db.value_or(found->second), found->second);
    }
  }
  return loss;
}

// Empty if the analysis cannot tell.
std::optional<bool> Analysis::is_lossless(const Point& point) const {
  bool lossless = !accumulates(point, Accumulator::truncate);
  for (const bool activations : {false, true}) {
    if (!covers(activations)) continue;
    const std::optional<Loss> lost = loss(point, activations);
    if (!lost) return std::nullopt;
    lossless = lossless && lost->truncated_tensors == 0 && !lost->has_too_long_row;
  }
  return lossless;
}

const Result* Analysis::cheapest_lossless(const std::vector<Result>& results) const {
  const Result* best = nullptr;
  for (const Result& result : results) {
    if (result.failed() || !is_lossless(result.point).value_or(false)) continue;
    if (best == nullptr || result.figures.area < best->figures.area) best = &result;
  }
  return best;
}

std::vector<std::string> Analysis::advice(const std::vector<Result>& results) const {
  const char* data = !covers(true) ? "weights" : covers(false) ? "weights and activations" : "activations";
  const Result* best = cheapest_lossless(results);
  std::vector<std::string> lines;
  if (best == nullptr) {
    lines.push_back(
        fmt::format("No design of this sweep is known to lose nothing on the {} analysed.", data));
  } else {
    lines.push_back(fmt::format("The cheapest design that loses nothing on the {} analysed is point {}: {}",
                                data, best - results.data() + 1, best->point.gen_command()));
  }
  if (!covers(true)) {
    lines.emplace_back(
        "No activations were analysed, and they may need more bits than weights: analyse some, or add "
        "--scale-bits-b 8.");
  }
  if (!covers(false)) lines.emplace_back("No weights were analysed.");

  const auto count = [&](const auto& holds) { return std::count_if(results.begin(), results.end(), holds); };
  if (const auto unknown = count([&](const Result& result) { return !is_lossless(result.point); });
      unknown > 0) {
    lines.push_back(fmt::format(
        "Left out, as their format, scale rule or block size was not analysed: {} of the points.", unknown));
  }
  const auto is_too_short = [&](const Result& result) {
    return loss(result.point, !covers(false)).value_or(Loss{}).has_too_long_row;
  };
  if (const auto short_ones = count(is_too_short); short_ones > 0) {
    lines.push_back(
        fmt::format("Left out, as a row has more blocks than --max-blocks: {} of the points.", short_ones));
  }
  if (count([](const Result& result) { return accumulates(result.point, Accumulator::truncate); }) > 0) {
    lines.emplace_back(
        "The truncating accumulator drops low bits of its sum, so it never counts as losing nothing.");
  }
  return lines;
}

}  // namespace mxhw::synth
