#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "checkpoint/analysis/findings.hpp"
#include "checkpoint/analysis/next_steps.hpp"

namespace mxhw::analysis {
namespace {

using Json = nlohmann::ordered_json;

// A path need not be UTF-8.
std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// Writes the object with one more member, a list whose items are written one by one, and leaves it open.
void open_with_list(const Json& object, const char* key, std::size_t count,
                    const std::function<void(std::size_t)>& write_item, const Writer& write) {
  const std::string members = text_of(object);
  write(members.substr(0, members.size() - 1) + "," + text_of(key) + ":[");
  for (std::size_t i = 0; i < count; ++i) {
    write(i > 0 ? ",\n" : "\n");
    write_item(i);
  }
  write("]");
}

// JSON has no infinity, so an exact result's SQNR comes out as null.
Json width_json(int scale_bits, std::uint64_t truncated, const TrialError& error) {
  return {{"scale_bits", scale_bits},
          {"truncated", truncated},
          {"differing_values", error.differing_values},
          {"sqnr_db", error.distortion.sqnr_db()},
          {"max_error", error.distortion.max_error}};
}

Json split_json(const Result& result, const Config& scale) {
  const Distortion distortion = result.error(scale).distortion;
  return {{"scale", scale_name(scale)},
          {"format", scale.format.name},
          {"block_size", scale.block_size},
          {"scale_bits", scale.scale_bits},
          {"scale_mantissa", scale.scale_mantissa},
          {"bits_per_value", bits_per_value(scale)},
          {"truncated", result.truncated(scale)},
          {"sqnr_db", distortion.sqnr_db()},
          {"max_error", distortion.max_error},
          {"worst_loss_db", result.worst_loss_to_e8m0_db(scale)}};
}

Json growth_json(const Survey& survey, std::uint64_t rows, const Config& config,
                 const std::function<Span(std::uint64_t)>& span_of_first) {
  Json growth = Json::array();
  for (const std::uint64_t tokens : survey.token_counts()) {
    const Span span = span_of_first(tokens);
    growth.push_back(
        {{"tokens", std::min(tokens, rows)}, {"S", span.size()}, {"b_min", b_min(span, config)}});
    if (tokens >= rows) break;
  }
  return growth;
}

Json tensor_json(const Survey& survey, const Result& result, std::size_t index) {
  const io::BlockedTensor& source = survey.selection.taken[index];
  const TensorResult& tensor = result.tensors[index];
  const ScaleStatistics& scales = tensor.scales;
  const std::optional<double> real_span = scales.real_span();
  Json json{{"name", source.name},
            {"shape", source.shape},
            {"axis", source.axis},
            {"stored_scales", tensor.has_stored_scales},
            {"blocks", scales.blocks()},
            {"zero_blocks", scales.zero_blocks()},
            {"non_finite_blocks", scales.non_finite_blocks()},
            {"R", real_span ? Json(*real_span) : Json()},
            {"S", result.span(index)},
            {"b_min", result.b_min(index)},
            {"lo", scales.span().lo()},
            {"hi", scales.span().hi()},
            {"median", scales.median()},
            {"tail", scales.longer_tail()},
            {"histogram", scales.histogram()}};
  if (result.is_nvfp4()) {
    json["global_scale"] = tensor.global_scale;
    json["subnormal_scales"] = scales.blocks_below(least_normal_code(result.config));
    json["clamped"] = tensor.clamped;
  }
  if (survey.has_row_a_token(index)) {
    json["growth"] = growth_json(survey, source.rows(), result.config,
                                 [&](std::uint64_t tokens) { return tensor.growth.of_first(tokens); });
  }
  if (!survey.options.with_errors) return json;
  for (const Config& scale : result.widths()) {
    json["widths"].push_back(
        width_json(scale.scale_bits, result.truncated(scale, index), result.error(scale, index)));
  }
  for (std::size_t trial = 0; trial < tensor.splits.size(); ++trial) {
    json["sqnr_db"][scale_name(trial_config(result.config, trial))] =
        tensor.splits[trial].distortion.sqnr_db();
  }
  return json;
}

void write_result(const Survey& survey, const Result& result, const Writer& write) {
  Json json{{"block_size", result.config.block_size},
            {"b_min", result.b_min()},
            {"blocks", result.pooled().blocks()},
            {"non_finite_blocks", result.pooled().non_finite_blocks()},
            {"bytes", result.bytes(result.fitted())},
            {"bytes_e8m0", result.bytes(trial_config(result.config, e8m0_trial))}};
  for (const std::size_t tensor : result.setting_b_min()) json["set_by"].push_back(survey.name(tensor));
  if (survey.options.is_activations) {
    json["growth"] = growth_json(survey, std::numeric_limits<std::uint64_t>::max(), result.config,
                                 [&](std::uint64_t tokens) { return result.widest_of_first(tokens); });
  }
  if (survey.options.with_errors) {
    for (const Config& scale : result.widths()) {
      Json width = width_json(scale.scale_bits, result.truncated(scale), result.error(scale));
      width["worst_loss_db"] = result.worst_loss_db(scale);
      width["bytes"] = result.bytes(scale);
      json["widths"].push_back(width);
    }
    for (std::size_t trial = 0; trial < trial_count; ++trial)
      json["splits"].push_back(split_json(result, trial_config(result.config, trial)));
  }
  const auto write_tensor = [&](std::size_t i) { write(text_of(tensor_json(survey, result, i))); };
  open_with_list(json, "tensors", result.tensors.size(), write_tensor, write);
  write("}");
}

void open_survey(const Survey& survey, const Writer& write) {
  const Config config = survey.options.operand();
  Json json{{"input", survey.path},
            {"content", content_name(survey)},
            {"format", config.format.name},
            {"scale_rule", get_option(config, "scale-rule")},
            {"scale_nan", config.scale_nan},
            {"scale_mantissa", config.scale_mantissa},
            {"caveats", caveats(survey)},
            {"axis_note", survey.selection.axis_note},
            {"input_note", survey.selection.input_note},
            {"left_out", Json::array()}};
  for (const io::LeftOut& tensor : survey.selection.left_out) {
    json["left_out"].push_back({{"name", tensor.name}, {"reason", tensor.reason}});
  }
  const auto write_one = [&](std::size_t i) { write_result(survey, survey.results[i], write); };
  open_with_list(json, "results", survey.results.size(), write_one, write);
}

void write_report(const Report& report, const Writer& write) {
  open_survey(report.surveys.front(), write);
  write(",\n\"activations\":");
  if (report.surveys.size() > 1) {
    open_survey(report.surveys.back(), write);
    write("}");
  } else {
    write("null");
  }
  write(",\n\"commands\":" + text_of(next_steps(report).commands) + "}");
}

}  // namespace

void write_json(Reports reports, const Writer& write) {
  const bool is_list = reports.size() > 1;
  if (is_list) write("{\"formats\":[\n");
  for (const Report& report : reports) {
    if (&report != &reports.front()) write(",\n");
    write_report(report, write);
  }
  write(is_list ? "]}\n" : "\n");
}

}  // namespace mxhw::analysis
