#include "synth/flow/point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mxhw/error.hpp>

#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "model/spec/unit_info.hpp"
#include "synth/flow/fingerprint.hpp"

namespace mxhw::synth {
namespace {

// What stands before an option's value in a name.
std::string label(const detail::OptionInfo& option) {
  static const std::map<std::string_view, std::string> short_labels = {
      {"format-b", "by_"},      {"block-size", "k"},     {"scale-bits", "s"},
      {"scale-bits-b", "by_s"}, {"scale-mantissa", "m"}, {"scale-mantissa-b", "by_m"}};
  if (const auto found = short_labels.find(option.name); found != short_labels.end()) return found->second;
  if (option.name.ends_with("-type") || option.name == "reset") return fmt::format("{}_", option.name);
  return option.is_number ? std::string(option.name) : "";
}

}  // namespace

std::string Point::arguments() const {
  const std::string options = detail::option_string(unit, config);
  return fmt::format("{}{}{}", unit_name(unit), options.empty() ? "" : " ", options);
}

std::string Point::name() const {
  // The defaults of the block size and the -b options follow these.
  Config defaults = detail::with_options({{"format", get_option(config, "format")}});
  defaults.scale_bits = config.scale_bits;
  defaults.scale_mantissa = config.scale_mantissa;
  const detail::ScaleSpec scale = detail::scale_of(config);
  std::string name(unit_name(unit));
  for (const detail::OptionInfo& option : detail::options()) {
    const std::string value = get_option(config, option.name);
    const bool always_named = option.name == "format" || option.name == "acc" ||
                              (option.name == "scale-bits" && scale.kind != detail::ScaleKind::floating) ||
                              (option.name == "scale-mantissa" && scale.kind == detail::ScaleKind::mantissa);
    if (!option.applies_to(unit) || (!always_named && value == get_option(defaults, option.name))) continue;
    if (option.name == "stages" && config.stages == 0) {
      name += "_comb";
    } else {
      name += fmt::format("_{}{}", label(option), option.is_switch ? option.name : std::string_view(value));
    }
  }
  std::ranges::replace_if(
      name, [](char letter) { return letter == '-' || letter == '+'; }, '_');
  // The generator takes 64 characters, and an engine's units add to its name.
  const std::size_t longest_name = has_bus() ? 56 : 64;
  if (name.size() <= longest_name) return name;
  // The hash's first digits do not depend on the name's last characters.
  return fmt::format("{:.{}}_{}", name, longest_name - 9, fingerprint(name).substr(24));
}

std::string Point::gen_command() const {
  return fmt::format("mxhw gen {0} --name {1} -o {1}", arguments(), name());
}

std::string Point::mode() const {
  const detail::UnitInfo info = detail::unit_info(unit);
  const detail::OperandSpec a = detail::operand_a(config);
  const detail::OperandSpec b = info.kind == detail::UnitKind::product ? detail::operand_b(config) : a;
  if (!info.has_elements() || a.format_count() * b.format_count() == 1) return "";
  return a.format == b.format ? std::string(a.format.name)
                              : fmt::format("{} by {}", a.format.name, b.format.name);
}

void Point::validate() const { mxhw::validate(unit, detail::configure({}, config)); }

bool Point::is_possible() const {
  try {
    validate();
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool Point::has_bus() const { return detail::unit_info(unit).has_bus; }

bool Point::accumulates() const { return detail::unit_info(unit).accumulates(); }

int storage_bits(const Point& point) {
  const detail::OperandSpec a = detail::operand_a(point.config);
  return a.block_size * a.element_bits() + a.scale_port_bits();
}

}  // namespace mxhw::synth
