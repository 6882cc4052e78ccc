#include <nlohmann/json.hpp>

#include "checkpoint/analysis/findings.hpp"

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
Json width_json(int scale_bits, std::uint64_t truncated, const WidthError& error) {
  return {{"scale_bits", scale_bits},
          {"truncated", truncated},
          {"differing_values", error.differing_values},
          {"sqnr_db", error.distortion.sqnr_db()},
          {"max_error", error.distortion.max_error}};
}

Json growth_json(const Survey& survey, std::uint64_t rows, const Config& config,
                 const std::function<Span(std::uint64_t)>& span_of_first) {
  Json growth = Json::array();
  for (const std::uint64_t tokens : survey.token_counts()) {
    const Span span = span_of_first(tokens);
    growth.push_back({{"tokens", std::min(tokens, rows)}, {"S", span.size()}, {"b_min", span.b_min(config)}});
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
  if (survey.options.is_activations) {
    json["growth"] = growth_json(survey, source.rows(), result.config,
                                 [&](std::uint64_t tokens) { return tensor.growth.of_first(tokens); });
  }
  int scale_bits = 0;
  for (const WidthError& error : tensor.errors) {
    const Config config = with_scale_bits(result.config, ++scale_bits);
    json["widths"].push_back(width_json(scale_bits, scales.truncated(config), error));
  }
  return json;
}

void write_result(const Survey& survey, const Result& result, const Writer& write) {
  Json json{{"block_size", result.config.block_size},
            {"b_min", result.b_min()},
            {"blocks", result.pooled().blocks()},
            {"bytes", result.bytes(result.b_min())},
            {"bytes_e8m0", result.bytes(e8m0_bits)}};
  for (const std::size_t tensor : result.setting_b_min()) json["set_by"].push_back(survey.name(tensor));
  if (survey.options.is_activations) {
    json["growth"] = growth_json(survey, survey.token_counts().back(), result.config,
                                 [&](std::uint64_t tokens) { return result.widest_of_first(tokens); });
  }
  for (int scale_bits = 1; survey.options.with_errors && scale_bits <= e8m0_bits; ++scale_bits) {
    Json width = width_json(scale_bits, result.truncated(scale_bits), result.error(scale_bits));
    width["worst_loss_db"] = result.worst_loss_db(scale_bits);
    width["bytes"] = result.bytes(scale_bits);
    json["widths"].push_back(width);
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
            {"axis_note", survey.selection.axis_note},
            {"input_note", survey.selection.input_note},
            {"left_out", Json::array()}};
  for (const io::LeftOut& tensor : survey.selection.left_out) {
    json["left_out"].push_back({{"name", tensor.name}, {"reason", tensor.reason}});
  }
  const auto write_one = [&](std::size_t i) { write_result(survey, survey.results[i], write); };
  open_with_list(json, "results", survey.results.size(), write_one, write);
}

}  // namespace

void write_json(const Report& report, const Writer& write) {
  open_survey(report.surveys.front(), write);
  write(",\n\"activations\":");
  if (report.surveys.size() > 1) {
    open_survey(report.surveys.back(), write);
    write("}");
  } else {
    write("null");
  }
  write(",\n\"commands\":" + text_of(next_steps(report).commands) + "}\n");
}

}  // namespace mxhw::analysis
