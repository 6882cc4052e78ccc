#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>

#include "compile/folder.hpp"
#include "synth/reports/json.hpp"

namespace mxhw::compile {
namespace {

using synth::Json;

constexpr int folder_version = 1;

Json json_of(const program::View& view) {
  return {{"addresses", view.addresses},
          {"token_stride", view.token_stride},
          {"value_stride", view.value_stride}};
}

Json json_of(const program::Encoding& encoding) {
  return {{"format", encoding.format}, {"base", encoding.base}, {"global_scale", encoding.global_scale}};
}

Json json_of(const program::List& list) {
  Json patches = Json::array();
  for (const program::Patch& patch : list.patches) {
    patches.push_back({{"address", patch.address},
                       {"count", program::count_names.at(static_cast<std::size_t>(patch.count))},
                       {"constant", patch.constant},
                       {"factor", patch.factor}});
  }
  return {{"address", list.address},
          {"jobs", list.jobs},
          {"patches", patches},
          {"input", json_of(list.input)},
          {"output", json_of(list.output)}};
}

Json step_json(const Compilation& compilation, std::size_t number) {
  const TracedStep& traced = *compilation.sources[number];
  const program::Step& step = compilation.network.steps[number];
  const program::PlannedStep& planned = compilation.program.steps[number];
  Json products;
  for (std::size_t index = 0; index < step.products.size(); ++index) {
    const program::Product& product = step.products[index];
    Json& json = products[index] = {{"name", product.name},
                                    {"layer", traced.products[index].layer},
                                    {"parameter", traced.products[index].parameter},
                                    {"rows", product.rows},
                                    {"options", detail::result_string(compilation.config_of(product))},
                                    {"weights", json_of(product.weights)},
                                    {"tokens", json_of(product.tokens)}};
    if (traced.is_attention()) continue;
    const auto& [weights, bias, offsets, gains] = planned.layers[index];
    json["places"] = {{"weights", weights}, {"bias", bias}, {"offsets", offsets}, {"gains", gains}};
  }
  return {{"kind", name_of(traced.kind).key},
          {"depth", step.depth},
          {"heads", step.heads},
          {"cache_heads", step.cache_heads},
          {"most_tokens", compilation.network.most_tokens_of(step)},
          {"unit", planned.unit},
          {"products", products},
          {"open", json_of(planned.open)},
          {"one", json_of(planned.one)},
          {"many", json_of(planned.many)}};
}

}  // namespace

std::string index_text(const Compilation& compilation, const HostParts& host) {
  Json json{{"version", folder_version},
            {"mxhw", version()},
            {"model", compilation.trace.model},
            {"revision", compilation.trace.revision},
            {"calibration", {{"path", host.calibration.file}, {"tokens", host.calibration.tokens}}},
            {"options", detail::option_string(Unit::engine, compilation.engine)},
            {"arithmetic", detail::result_string(compilation.engine)},
            {"capacity", compilation.network.capacity},
            {"most_tokens", compilation.network.most_tokens},
            {"latency", compilation.usage.latency},
            {"image_bytes", compilation.program.image_bytes()},
            {"memory_bytes", compilation.program.memory_bytes}};
  for (const program::Region& region : compilation.program.regions)
    json["map"].push_back({{"name", region.name}, {"address", region.address}, {"size", region.size}});
  const std::vector<program::Region> regions = host_regions(compilation);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const HostTensor& tensor = host.tensors[index];
    json["tensors"].push_back({{"name", tensor.name},
                               {"type", tensor.type},
                               {"shape", tensor.shape},
                               {"address", regions[index].address}});
  }
  for (std::size_t step = 0; step < compilation.sources.size(); ++step)
    json["steps"].push_back(step_json(compilation, step));
  return synth::json_text(json);
}

}  // namespace mxhw::compile
