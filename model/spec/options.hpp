// The table of configuration options, for the command line, sweeps, manifests and file headers.
#pragma once

#include <initializer_list>
#include <mxhw/unit.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mxhw::detail {

// What an option decides. Lists of options follow from these, so none is kept by hand.
enum class Role {
  storage,      // what the weights' stored bits mean, and the activations' unless they have their own
  storage_b,    // the activations' own
  encoder,      // which bits a tensor of floats becomes
  input,        // how activations arrive, which no stored tensor records
  accumulator,  // how products add up
  port_type,    // what a unit's ports carry, where the model's functions take it as it comes
  hardware,     // no result at all
};

std::string_view role_name(Role role);

struct OptionInfo {
  std::string_view name;  // without the dashes
  std::string help;       // with the allowed values
  bool is_switch = false;
  bool is_number = false;
  std::vector<Unit> units;  // those whose hardware it changes
  bool is_feature = false;  // it adds to a unit, and a summary names it only when it is used
  bool is_common = false;   // most people need it, so --help puts it first
  Role role = Role::hardware;

  bool applies_to(Unit unit) const;
  bool decides_results() const { return role != Role::port_type && role != Role::hardware; }
};

const std::vector<OptionInfo>& options();

// The names of those with any of these roles, in the table's order.
std::vector<std::string_view> options_with(std::initializer_list<Role> roles);

// Options by name, without the dashes, and their values as text. A switch reads "true" or "false".
using TypedOptions = std::vector<std::pair<std::string, std::string>>;

// Splits text such as "--format mxfp8 --scale-nan". The options of a "--preset NAME" come first, so that the
// others override them. Throws Error for an unknown name or a missing value.
TypedOptions split_options(std::string_view text);

// `start` with these options set. A block size that nobody chose follows the formats: 16 if either is NVFP4.
Config with_options(const TypedOptions& typed, Config start = {});

// The same, but throws Error for a value out of range or a combination that means nothing.
Config configure(const TypedOptions& typed, const Config& start = {});

// The options that apply to the unit and differ from their defaults, as parse_config reads them.
std::string option_string(Unit unit, const Config& config);

// Those that decide what a model computes: the format, and any other that would not be assumed.
TypedOptions result_options(const Config& config);
std::string result_string(const Config& config);

// option_string() after the unit's name: "mac --scale-bits 4".
std::string design_words(Unit unit, const Config& config);

}  // namespace mxhw::detail
