#include "compile/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>

#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"

namespace mxhw::compile {
namespace {

std::optional<int> index_in(const detail::OperandSpec& operand, const Format& format) {
  const std::vector<Format> listed = operand.formats();
  const auto found = std::ranges::find(listed, format);
  return found == listed.end() ? std::nullopt : std::optional(static_cast<int>(found - listed.begin()));
}

int required_index(const detail::OperandSpec& operand, const std::string& option, const std::string& name) {
  if (const auto index = index_in(operand, parse_format(name))) return *index;
  throw Error(
      fmt::format("the engine lacks {1}; give it --{0} {2}+{1}", option, name, operand.format_names()));
}

int widest_of(const detail::OperandSpec& operand) {
  const std::vector<Format> listed = operand.formats();
  return static_cast<int>(std::ranges::max_element(listed, {}, &Format::bits) - listed.begin());
}

}  // namespace

Formats::Formats(const Config& engine, const std::vector<std::string>& rules) : engine_(engine) {
  for (const std::string& rule : rules) {
    const std::size_t equals = rule.find('=');
    const std::size_t start = rule.find_first_not_of(' ');
    if (equals == std::string::npos || start == equals || rule[start] == '-')
      throw Error(fmt::format("--layer takes PATTERN=OPTIONS, such as 'mlp=--format mxfp8', not '{}'", rule));
    patterns_.push_back(rule.substr(start, rule.find_last_not_of(' ', equals - 1) + 1 - start));
    try {
      chosen_.push_back(read_rule(rule.substr(equals + 1)));
    } catch (const Error& error) {
      throw Error(fmt::format("in --layer '{}': {}", rule, error.what()));
    }
  }
}

FormatPair Formats::read_rule(const std::string& options) const {
  int weights = 0;
  std::optional<int> tokens;
  for (const auto& [name, value] : detail::split_options(options)) {
    if (name == "format") {
      weights = required_index(detail::operand_a(engine_), name, value);
    } else if (name == "format-b") {
      tokens = required_index(detail::operand_b(engine_), name, value);
    } else if (value != get_option(engine_, name)) {
      throw Error(fmt::format("an engine has one --{} for all its formats", name));
    }
  }
  // As everywhere, the tokens follow the weights unless they have a format of their own.
  return {weights, tokens.value_or(engine_.format_b ? 0 : weights)};
}

FormatPair Formats::widest() const {
  return {widest_of(detail::operand_a(engine_)), widest_of(detail::operand_b(engine_))};
}

FormatPair Formats::of(const TracedStep& step, const TracedProduct& product) const {
  if (product.rule >= 0) return chosen_.at(product.rule);
  return step.is_attention() || step.kind == LayerKind::head ? widest() : FormatPair{};
}

Config Formats::config(FormatPair pair) const {
  return detail::chosen_formats(engine_, pair.weights, pair.tokens);
}

FormatPair Formats::as_tuned(const Config& tuned, const std::string& name) const {
  using detail::Role;
  const FormatPair pair{index_in(detail::operand_a(engine_), tuned.format).value_or(0),
                        index_in(detail::operand_b(engine_), tuned.operand_b().format).value_or(0)};
  for (const std::string_view option : detail::options_with({Role::storage, Role::storage_b, Role::input})) {
    if (get_option(config(pair), option) == get_option(tuned, option)) continue;
    throw Error(
        fmt::format("{} was tuned for --{} {}, and the engine has {}; change the engine, or tune again", name,
                    option, get_option(tuned, option), get_option(engine_, option)));
  }
  return pair;
}

}  // namespace mxhw::compile
