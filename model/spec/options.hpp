// The table of configuration options, for the command line, sweeps, manifests and file headers.
#pragma once

#include <mxhw/unit.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mxhw::detail {

struct OptionInfo {
  std::string_view name;  // without the dashes
  std::string help;       // with the allowed values
  bool is_switch = false;
  bool is_number = false;
  std::vector<Unit> units;  // those whose hardware it changes
  bool is_feature = false;  // it adds to a unit, and a summary names it only when it is used

  bool applies_to(Unit unit) const;
};

const std::vector<OptionInfo>& options();

// Options by name, without the dashes, and their values as text. A switch reads "true" or "false".
using TypedOptions = std::vector<std::pair<std::string, std::string>>;

// Splits text such as "--format mxfp8 --scale-nan". Throws Error for an unknown name or a missing value.
TypedOptions split_options(std::string_view text);

// `start` with these options set. A block size that nobody chose follows the formats: 16 if either is NVFP4.
Config with_options(const TypedOptions& typed, Config start = {});

// The same, but throws Error for a value out of range or a combination that means nothing.
Config configure(const TypedOptions& typed, const Config& start = {});

// The options that apply to the unit and differ from their defaults, as parse_config reads them.
std::string option_string(Unit unit, const Config& config);

}  // namespace mxhw::detail
