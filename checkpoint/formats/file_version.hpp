// The versions of the packed file and the bases file, and the configuration that each holds.
#pragma once

#include <initializer_list>
#include <mxhw/config.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::io {

inline constexpr int newest_version = 3;

// The oldest that can hold it, so that older releases read all that they are able to.
int version_for(const Config& config);

// The options that bear on encoding, by their roles.
std::vector<std::string_view> encoding_options(std::initializer_list<std::string_view> but = {});

nlohmann::json stored_config(const Config& config);

// Throws Error, starting with `place`, if an option is missing or wrong.
Config read_stored_config(const nlohmann::json& options, int version, const std::string& place);

}  // namespace mxhw::io
