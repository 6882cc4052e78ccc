#include "explore/json.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace mxhw::explore {
namespace {

using synth::or_null;

constexpr std::array quality_figures{std::pair{"reference_perplexity", &Quality::reference_perplexity},
                                     std::pair{"perplexity", &Quality::perplexity},
                                     std::pair{"perplexity_error", &Quality::perplexity_error},
                                     std::pair{"kl", &Quality::kl},
                                     std::pair{"bits_per_weight", &Quality::bits_per_weight},
                                     std::pair{"untuned_perplexity", &Quality::untuned_perplexity},
                                     std::pair{"untuned_kl", &Quality::untuned_kl}};

}  // namespace

void to_json(Json& json, const Request& request) {
  synth::to_json(json, request);
  if (!request.label.empty()) json["label"] = request.label;
}

void from_json(const Json& json, Request& request) {
  synth::from_json(json, request);
  request.label = json.value("label", "");
}

void to_json(Json& json, const Workload& workload) {
  json = {{"model", workload.model},
          {"text", workload.text},
          {"tokens", workload.tokens},
          {"context", workload.context},
          {"revision", workload.revision}};
  if (!workload.tuning_text.empty())
    json.update({{"tuning_text", workload.tuning_text}, {"tuning_tokens", workload.tuning_tokens}});
  if (!workload.serving) return;
  const Serving& serving = *workload.serving;
  json.update({{"prompt_tokens", serving.usage.prompt_tokens},
               {"reply_tokens", serving.reply_tokens},
               {"latency", serving.usage.latency},
               {"memory_pj_per_bit", serving.system.memory_pj_per_bit},
               {"host_gops", serving.system.host_gops}});
}

void from_json(const Json& json, Workload& workload) {
  workload = {json.at("model"),
              json.at("text"),
              json.at("tokens"),
              json.at("context"),
              json.value("revision", ""),
              json.value("tuning_text", ""),
              json.value("tuning_tokens", 0)};
  if (!json.contains("reply_tokens")) return;
  workload.serving = {{0, json.at("prompt_tokens"), json.at("latency")},
                      json.at("reply_tokens"),
                      {json.at("memory_pj_per_bit"), json.at("host_gops")},
                      json.at("trace")};
}

void to_json(Json& json, const Quality& quality) {
  json = {{"error", quality.error},
          {"tokens", quality.tokens},
          {"revision", quality.revision},
          {"warnings", quality.warnings}};
  for (const auto& [key, figure] : quality_figures) json[key] = or_null(quality.*figure);
}

void from_json(const Json& json, Quality& quality) {
  quality = {.tokens = json.value("tokens", 0),
             .revision = json.value("revision", ""),
             .warnings = json.value("warnings", std::vector<std::string>()),
             .error = json.at("error")};
  for (const auto& [key, figure] : quality_figures) {
    if (!json.value(key, Json()).is_null()) quality.*figure = json.at(key).get<double>();
  }
}

void to_json(Json& json, const Result& result) {
  synth::to_json(json, result);
  if (!result.label.empty()) json["label"] = result.label;
  if (result.failed()) return;
  if (!result.warnings.empty()) json["warnings"] = result.warnings;
  if (result.quality) {
    for (const Metric& one : quality_metrics()) {
      if (one.of(result) || !one.key.starts_with("untuned_"))
        json[std::string(one.key)] = or_null(one.of(result));
    }
    json["arithmetic"] = arithmetic_of(result.point).value_or("");
  }
  if (result.service) {
    for (const Metric& one : service_metrics()) json[std::string(one.key)] = or_null(one.of(result));
    json["compile_command"] = result.service->command;
  }
  for (const auto& entry : result.derived) {
    std::visit([&](const auto& value) { json[entry.first] = value; }, entry.second);
  }
}

std::string Report::json() const {
  Json json = provenance;
  if (workload) json["workload"] = *workload;
  for (const Result& result : results) {
    if (result.quality)
      json["workload"]["reference_perplexity"] = or_null(result.quality->reference_perplexity);
  }
  json["points"] = results;
  json["notes"] = notes;
  return json_text(json);
}

}  // namespace mxhw::explore
