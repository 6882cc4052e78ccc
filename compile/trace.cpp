#include "compile/trace.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compile/torch.hpp"

namespace mxhw::compile {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedProduct, name, layer, parameter, rows, rule)

const KindName& name_of(LayerKind kind) { return *std::ranges::find(kind_names, kind, &KindName::kind); }

Trace::Trace(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  json.at("model").get_to(model);
  json.at("revision").get_to(revision);
  json.at("head").get_to(head);
  json.at("limit").get_to(limit);
  json.at("idle").get_to(idle);
  json.at("host_operations_for_a_pass").get_to(host_operations_for_a_pass);
  json.at("host_operations_for_a_token").get_to(host_operations_for_a_token);
  for (const nlohmann::json& step : json.at("steps")) {
    const auto is_named = [&](const KindName& one) { return step.at("kind") == one.key; };
    steps.push_back({kind_names.at(std::ranges::find_if(kind_names, is_named) - kind_names.begin()).kind,
                     step.at("on_engine"), step.at("products"), step.at("depth"), step.at("heads"),
                     step.at("cache_heads"), step.at("picks"), step.at("among"), step.at("index")});
  }
}

std::string trace_text(const std::string& model, const std::vector<std::string>& rules,
                       const std::vector<std::string>& exclude) {
  return ask_torch({{"action", "trace"}, {"model", model}, {"rules", rules}, {"exclude", exclude}});
}

}  // namespace mxhw::compile
