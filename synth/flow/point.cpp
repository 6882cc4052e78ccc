#include "synth/flow/point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/spec/options.hpp"
#include "support/cache.hpp"

namespace mxhw::synth {
namespace {

constexpr std::size_t longest_name = 64;  // that the generator takes

// What stands before an option's value in a name.
std::string label(const detail::OptionInfo& option) {
  static const std::map<std::string_view, std::string> short_labels = {
      {"format-b", "by_"}, {"block-size", "k"}, {"scale-bits", "s"}, {"scale-bits-b", "by_s"}};
  if (const auto found = short_labels.find(option.name); found != short_labels.end()) return found->second;
  if (option.name.ends_with("-type")) return fmt::format("{}_", option.name);
  return option.is_number ? std::string(option.name) : "";
}

}  // namespace

std::string Point::arguments() const {
  const std::string options = detail::option_string(unit, config);
  return fmt::format("{}{}{}", unit_name(unit), options.empty() ? "" : " ", options);
}

std::string Point::name() const {
  Config defaults;
  defaults.format = config.format;  // the -b options default to these
  defaults.scale_bits = config.scale_bits;
  std::string name(unit_name(unit));
  for (const detail::OptionInfo& option : detail::options()) {
    const std::string value = get_option(config, option.name);
    const bool always_named = option.name == "format" || option.name == "scale-bits" || option.name == "acc";
    if (!option.applies_to(unit) || (!always_named && value == get_option(defaults, option.name))) continue;
    if (option.name == "stages" && config.stages == 0) {
      name += "_comb";
    } else {
      name += fmt::format("_{}{}", label(option), option.is_switch ? option.name : std::string_view(value));
    }
  }
  std::replace(name.begin(), name.end(), '-', '_');
  if (name.size() <= longest_name) return name;
  // The hash's first digits do not depend on the name's last characters.
  return fmt::format("{:.{}}_{}", name, longest_name - 9, support::content_hash({name}).substr(24));
}

std::string Point::gen_command() const {
  return fmt::format("mxhw gen {0} --name {1} -o {1}", arguments(), name());
}

int storage_bits(const Point& point) {
  const Config& config = point.config;
  const int scale_bits = config.scale_adapter == ScaleAdapter::narrow ? 8 : config.scale_bits;
  return config.block_size * config.format.bits + scale_bits;
}

}  // namespace mxhw::synth
