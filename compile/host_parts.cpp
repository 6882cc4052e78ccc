#include "compile/host_parts.hpp"

#include <nlohmann/json.hpp>

#include "compile/torch.hpp"

namespace mxhw::compile {

HostParts::HostParts(const std::filesystem::path& tuned, const Trace& trace) {
  std::vector<std::string> layers;
  for (const TracedStep& step : trace.steps) {
    for (const TracedProduct& product : step.products) {
      if (step.on_engine) layers.push_back(product.layer);
    }
  }
  const nlohmann::json json = nlohmann::json::parse(ask_torch({{"action", "export"},
                                                               {"tuned", tuned.string()},
                                                               {"folder", scratch_.path().string()},
                                                               {"layers", layers}}));
  for (const nlohmann::json& tensor : json.at("tensors"))
    tensors.push_back({tensor.at("name"), tensor.at("type"), tensor.at("shape"),
                       scratch_.path() / std::to_string(tensors.size())});
  for (const auto& setting : json.at("settings").items()) {
    if (setting.value().is_string()) settings[setting.key()] = setting.value().get<std::string>();
    if (setting.value().is_number()) settings[setting.key()] = setting.value().get<double>();
  }
  for (const auto& operand : json.at("attention").items()) {
    const nlohmann::json& found = operand.value();
    attention[operand.key()] = {parse_config(found.at("options").get<std::string>()), found.at("base"),
                                found.at("global_scale")};
  }
  calibration = {json.at("calibration").at("path"), json.at("calibration").at("tokens")};
}

std::vector<program::Region> HostParts::regions() const {
  std::vector<program::Region> all;
  all.reserve(tensors.size());
  for (const HostTensor& tensor : tensors)
    all.push_back({"host's " + tensor.name, std::filesystem::file_size(tensor.file)});
  return all;
}

}  // namespace mxhw::compile
