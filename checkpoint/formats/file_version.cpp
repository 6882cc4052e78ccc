#include "checkpoint/formats/file_version.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "checkpoint/formats/json.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "support/config_json.hpp"

namespace mxhw::io {
namespace {

// Released versions are frozen, so a new option needs a new version, and must be left out of these.
std::vector<std::string_view> stored_options(int version) {
  if (version == 1) return encoding_options({"scale-mantissa", "rotate"});
  return version == 2 ? encoding_options({"rotate"}) : encoding_options();
}

}  // namespace

int version_for(const Config& config) {
  if (config.rotate) return 3;
  switch (detail::scale_of(config).kind) {
    case detail::ScaleKind::e8m0:
    case detail::ScaleKind::narrow:
      return 1;
    case detail::ScaleKind::mantissa:
    case detail::ScaleKind::floating:
      break;
  }
  return 2;
}

std::vector<std::string_view> encoding_options(std::initializer_list<std::string_view> but) {
  std::vector<std::string_view> names = detail::options_with({detail::Role::storage, detail::Role::encoder});
  for (const std::string_view name : but) std::erase(names, name);
  return names;
}

Json stored_config(const Config& config) {
  return support::config_to_json(stored_options(version_for(config)), config, support::Spelling::options);
}

Config read_stored_config(const Json& options, int version, const std::string& place) {
  try {
    nlohmann::ordered_json known;
    for (const std::string_view option : stored_options(version)) {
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
