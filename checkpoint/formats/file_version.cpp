#include "checkpoint/formats/file_version.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "checkpoint/formats/json.hpp"
#include "model/spec/operand.hpp"
#include "support/config_json.hpp"

namespace mxhw::io {

int version_for(const Config& config) {
  switch (detail::scale_of(config).kind) {
    case detail::ScaleKind::e8m0:
    case detail::ScaleKind::narrow:
      return 1;
    case detail::ScaleKind::mantissa:
    case detail::ScaleKind::e4m3:
      break;
  }
  return 2;
}

std::vector<std::string_view> encoding_options(int version) {
  std::vector<std::string_view> names{"format",     "block-size", "scale-bits", "scale-nan",
                                      "scale-rule", "rounding",   "overflow",   "anchor"};
  if (version >= 2) names.emplace_back("scale-mantissa");
  return names;
}

Json stored_config(const Config& config) {
  return support::config_to_json(encoding_options(version_for(config)), config, support::Spelling::options);
}

Config read_stored_config(const Json& options, int version, const std::string& place) {
  try {
    nlohmann::ordered_json known;
    for (const std::string_view option : encoding_options(version)) {
      const std::string name(option);
      known[name] = text_at(options, name, "configuration");
    }
    const Config config = support::config_from_json(known);
    validate(config);
    if (version_for(config) > version)
      throw Error(fmt::format("version {} cannot hold --format {}", version, config.format.name));
    return config;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace mxhw::io
