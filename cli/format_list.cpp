#include "cli/format_list.hpp"

#include <algorithm>

#include "model/spec/operand.hpp"

namespace mxhw::cli {

std::vector<Config> listed_configs(const std::vector<std::string>& formats, detail::TypedOptions typed,
                                   const Config& start) {
  std::erase_if(typed, [](const auto& option) { return option.first == "format"; });
  const auto configured = [&](const detail::TypedOptions& options) {
    Config config = detail::configure(options, start);
    detail::validate_one_pair(config);
    return config;
  };
  if (formats.empty()) return {configured(typed)};

  const auto is_nvfp4 = [](const std::string& name) {
    return detail::with_options({{"format", name}}).format.has_float_scale();
  };
  const bool has_mx = !std::ranges::all_of(formats, is_nvfp4);
  std::vector<Config> configs;
  for (const std::string& name : formats) {
    detail::TypedOptions own = typed;
    if (has_mx && is_nvfp4(name)) {
      std::erase_if(own, [](const auto& option) {
        return option.first == "scale-bits" || option.first == "scale-mantissa" ||
               option.first == "scale-rule";
      });
    }
    own.emplace_back("format", name);
    configs.push_back(configured(own));
  }
  return configs;
}

}  // namespace mxhw::cli
