#include "cli/command.hpp"

#include <algorithm>

#include "model/spec/options.hpp"

namespace mxhw::cli {
namespace {

using Kind = Parameter::Kind;

std::vector<void (*)(Command&)>& declarations() {
  static std::vector<void (*)(Command&)> all;
  return all;
}

Parameter& add(Command& command, Kind kind, const std::string& name, const std::string& help) {
  Parameter& parameter = command.parameters.emplace_back();
  parameter.kind = kind;
  parameter.name = name;
  parameter.help = help;
  return parameter;
}

void add_config_option(Command& command, const detail::OptionInfo& info) {
  const std::string name(info.name);
  Parameter& parameter = add(command, info.is_switch ? Kind::flag : Kind::option, name, info.help);
  parameter.is_configuration = true;
  if (info.is_switch) return;
  parameter.placeholder = info.is_number ? "N" : "WORD";
  const bool follows_operand_a = name.ends_with("-b");
  if (!follows_operand_a) parameter.default_value = get_option({}, name);
}

}  // namespace

Parameter& Command::positional(const std::string& word, const std::string& help) {
  return add(*this, Kind::positional, word, help).required();
}

Parameter& Command::positionals(const std::string& word, const std::string& help) {
  return add(*this, Kind::positionals, word, help).required();
}

Parameter& Command::unit() {
  std::string names;
  for (const Unit known : units()) names += (names.empty() ? "" : ", ") + std::string(unit_name(known));
  return positional("UNIT", "One of " + names);
}

Parameter& Command::option(const std::string& word, const std::string& placeholder, const std::string& help,
                           const std::string& default_value) {
  Parameter& parameter = add(*this, Kind::option, word, help);
  parameter.placeholder = placeholder;
  parameter.default_value = default_value;
  parameter.is_output = word == "output";
  return parameter;
}

void Command::flag(const std::string& word, const std::string& help) { add(*this, Kind::flag, word, help); }

void Command::only_with(const std::string& word, const std::string& companion) {
  std::ranges::find(parameters, word, &Parameter::name)->companion = companion;
}

void Command::json() { flag("json", "Print the result as JSON"); }

void Command::config_options() {
  for (const detail::OptionInfo& info : detail::options()) add_config_option(*this, info);
}

void Command::config_options(const std::vector<std::string_view>& words) {
  for (const detail::OptionInfo& info : detail::options()) {
    if (std::ranges::find(words, info.name) != words.end()) add_config_option(*this, info);
  }
}

Registration::Registration(void (*declare)(Command&)) { declarations().push_back(declare); }

std::vector<Command> commands() {
  std::vector<Command> all;
  for (const auto declare : declarations()) declare(all.emplace_back());
  std::ranges::sort(all, {}, &Command::name);
  return all;
}

}  // namespace mxhw::cli
