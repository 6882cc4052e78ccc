// A configuration as JSON, for manifests, reports and the files that mxhw stores.
#pragma once

#include <mxhw/unit.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

namespace mxhw::support {

enum class Spelling {
  typed,    // "block_size": 32, in manifests and reports
  options,  // "block-size": "32", in packed files and bases files
};

nlohmann::ordered_json config_to_json(const std::vector<std::string_view>& names, const Config& config,
                                      Spelling spelling);

// The options that apply to the unit, typed.
nlohmann::ordered_json config_to_json(Unit unit, const Config& config);

// Reads either spelling. The result is not validated.
Config config_from_json(const nlohmann::ordered_json& values);

}  // namespace mxhw::support
