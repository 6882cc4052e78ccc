#include "support/config_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/spec/options.hpp"

namespace mxhw::support {

using Json = nlohmann::ordered_json;

Json config_to_json(const std::vector<std::string_view>& names, const Config& config, Spelling spelling) {
  const bool is_typed = spelling == Spelling::typed;
  Json values = Json::object();
  for (const detail::OptionInfo& option : detail::options()) {
    if (std::find(names.begin(), names.end(), option.name) == names.end()) continue;
    std::string key(option.name);
    if (is_typed) std::replace(key.begin(), key.end(), '-', '_');
    const std::string text = get_option(config, option.name);
    values[key] = is_typed && (option.is_switch || option.is_number) ? Json::parse(text) : Json(text);
  }
  return values;
}

Json config_to_json(Unit unit, const Config& config) {
  std::vector<std::string_view> names;
  for (const detail::OptionInfo& option : detail::options()) {
    if (option.applies_to(unit)) names.push_back(option.name);
  }
  return config_to_json(names, config, Spelling::typed);
}

Config config_from_json(const Json& values) {
  Config config;
  for (const auto& entry : values.items()) {
    std::string name = entry.key();
    std::replace(name.begin(), name.end(), '_', '-');
    const Json& value = entry.value();
    set_option(config, name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return config;
}

}  // namespace mxhw::support
