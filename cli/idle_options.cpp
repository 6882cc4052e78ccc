#include "cli/idle_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <optional>

#include "explore/sweep/axes.hpp"
#include "model/spec/accumulator.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "model/spec/unit_info.hpp"

namespace mxhw::cli {
namespace {

// A unit that the options reach. It has no configuration where the command line alone does not settle it.
struct Consumer {
  Unit unit;
  std::optional<Config> config;
  bool is_model = false;  // the model does its work, on floats of any type
};

// Encoding a tensor chooses a base as scale-span does, and then quantises.
void add_encoder(std::vector<Consumer>& consumers, const Config& config) {
  consumers.push_back({Unit::quant, config, true});
  consumers.push_back({Unit::scale_span, config, true});
}

void add_encoders_of_data(std::vector<Consumer>& consumers, const Arguments& arguments,
                          const Config& config) {
  if (!arguments.has("weights") && !arguments.has("energy") && !arguments.has("model")) return;
  add_encoder(consumers, config);
  add_encoder(consumers, config.operand_b());
  if (arguments.has("model")) consumers.push_back({Unit::adjust, config});  // it reads --in-type
}

std::vector<Consumer> swept_consumers(const Arguments& arguments) {
  if (arguments.has("file")) {
    if (!arguments.has("model")) return {{arguments.unit(), {}}};
    return {
        {arguments.unit(), {}}, {Unit::quant, {}, true}, {Unit::scale_span, {}, true}, {Unit::adjust, {}}};
  }
  explore::Axes axes;
  for (const auto& [name, last] : arguments.config_text()) {
    axes[name] = explore::parse_values(name, fmt::to_string(fmt::join(arguments.all(name), ",")));
  }
  std::vector<Consumer> consumers;
  for (const explore::Request& request : explore::expand(arguments.unit(), axes)) {
    consumers.push_back({request.point.unit, request.point.config});
    add_encoders_of_data(consumers, arguments, request.point.config);
  }
  return consumers;
}

std::vector<Consumer> consumers_of(const Command& command, const Arguments& arguments) {
  std::vector<Consumer> consumers;
  if (command.name == "encode" && !arguments.has("bases")) add_encoder(consumers, arguments.config());
  if (command.name == "compile") {
    const Config config = arguments.config();
    return {{Unit::engine, config}, {Unit::quant, config, true}, {Unit::scale_span, config, true}};
  }
  if (!arguments.has("UNIT")) return consumers;
  if (command.name == "sweep") return swept_consumers(arguments);
  if (command.name == "compare") {
    for (const std::string& name : arguments.all("UNIT")) consumers.push_back({parse_unit(name), {}});
    return consumers;
  }
  const Config config = arguments.config();
  validate(arguments.unit(), config);
  consumers.push_back({arguments.unit(), config});
  if (arguments.has("from-quant") || detail::unit_info(arguments.unit()).has_bus)
    consumers.push_back({Unit::quant, config.operand_b(), !arguments.has("from-quant")});
  add_encoders_of_data(consumers, arguments, config);
  return consumers;
}

// What else an option of this unit needs in order to matter; empty if it has that.
std::string_view unmet_need(std::string_view option, const Consumer& consumer, const Config& config) {
  const Unit unit = consumer.unit;
  const detail::ScaleSpec scale = detail::scale_of(config);
  const bool has_base = scale.has_base() ||
                        (detail::unit_info(unit).accumulates() && detail::operand_b(config).scale.has_base());
  // Even at 8 bits, scale-span's b_min counts the field that NaN would take.
  const bool counts_nan = unit == Unit::scale_span && !consumer.is_model;
  const bool needs_base =
      option == "anchor" || option == "scale-adapter" || (option == "scale-nan" && !counts_nan);
  if (needs_base && !has_base) return "where scales have no base; --scale-bits below 8 gives them one";
  if (option == "max-blocks" && !detail::accumulator_of(config).limits_runs()) return "without --acc exact";
  if ((option == "reset" || option == "handshake" || option == "clock-gating" || option == "idle-gating") &&
      config.stages == 0)
    return "with --stages 0, which has no clock";
  if (option == "handshake" && (detail::unit_info(unit).has_bus || consumer.is_model))
    return "on engine, whose pipelines never stall";
  if (option == "ports" && detail::unit_info(unit).has_bus && config.ports > 1) {
    Config fewest = config;
    fewest.ports = 1;
    if (detail::engine_tile(fewest).ports == detail::engine_tile(config).ports)
      return "on this engine, which already takes as many results a clock, or all that it can";
  }
  if (option == "double-buffer" && detail::result_beats(unit, config) == 1)
    return "where all results leave in one beat";
  const auto is_plain = [](const Format& format) { return format.specials == Specials::none; };
  if (option == "overflow" && std::ranges::all_of(detail::operand_a(config).formats(), is_plain)) {
    return "on a format with no NaN or infinity";
  }
  if (option == "scale-rule" && scale.kind == detail::ScaleKind::floating) return "on nvfp4";
  return "";
}

// Empty if the option matters to one of them.
std::string why_idle(const detail::OptionInfo& option, const std::vector<Consumer>& consumers) {
  std::string reason;
  for (const Consumer& consumer : consumers) {
    if (!option.applies_to(consumer.unit) || (consumer.is_model && option.name == "in-type")) continue;
    reason = consumer.config ? unmet_need(option.name, consumer, *consumer.config) : "";
    if (reason.empty()) return "";
  }
  if (!reason.empty()) return reason;
  std::vector<std::string_view> names;
  for (const Unit unit : option.units) {
    if (names.empty() || !detail::unit_info(unit).has_bus)
      names.push_back(unit_name(unit));  // it holds the others
  }
  return fmt::format("on {}; it is for {}", unit_name(consumers.front().unit), fmt::join(names, ", "));
}

}  // namespace

std::vector<std::string> idle_options(const Command& command, const Arguments& arguments) {
  std::vector<Consumer> consumers;
  try {
    consumers = consumers_of(command, arguments);
  } catch (const Error&) {
    return {};
  }
  std::vector<std::string> sentences;
  const auto add = [&](std::string_view option, const std::string& reason) {
    if (!reason.empty()) sentences.push_back(fmt::format("--{} has no effect {}", option, reason));
  };
  for (const detail::OptionInfo& option : detail::options()) {
    if (!consumers.empty() && arguments.was_typed(std::string(option.name)))
      add(option.name, why_idle(option, consumers));
  }
  const auto has_memories = [](const Consumer& consumer) { return detail::unit_info(consumer.unit).has_bus; };
  for (const Parameter& parameter : command.parameters) {
    if (parameter.name == "sram" && arguments.has("sram") && std::ranges::none_of(consumers, has_memories))
      add("sram", "on a unit; it is for engine");
    if (parameter.group == Group::engine && !parameter.is_configuration && arguments.has(parameter.name) &&
        arguments.text("UNIT") != "engine")
      add(parameter.name, "on a unit; it is for engine");
    if (parameter.companion.empty() || !arguments.has(parameter.name)) continue;
    if (!arguments.has(parameter.companion)) add(parameter.name, "without --" + parameter.companion);
  }
  return sentences;
}

}  // namespace mxhw::cli
