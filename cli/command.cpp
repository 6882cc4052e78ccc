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

Group group_of(const detail::OptionInfo& info) {
  if (info.is_common) return Group::main;
  if (info.units == std::vector{Unit::engine}) return Group::engine;
  switch (info.role) {
    case detail::Role::storage:
    case detail::Role::storage_b:
      return Group::storage;
    case detail::Role::encoder:
    case detail::Role::input:
    case detail::Role::accumulator:
      return Group::arithmetic;
    case detail::Role::port_type:
    case detail::Role::hardware:
      break;
  }
  return Group::hardware;
}

void add_config_option(Command& command, const detail::OptionInfo& info) {
  const std::string name(info.name);
  Parameter& parameter = add(command, info.is_switch ? Kind::flag : Kind::option, name, info.help);
  parameter.is_configuration = true;
  parameter.group = group_of(info);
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
  return positional("UNIT", "One of " + names + "; by default, the preset's").required(false);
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

void Command::put_first(const std::vector<std::string>& words) {
  for (const std::string& word : words)
    std::ranges::find(parameters, word, &Parameter::name)->group = Group::main;
}

void Command::config_options() {
  std::vector<std::string_view> all;
  for (const detail::OptionInfo& info : detail::options()) all.push_back(info.name);
  config_options(all);
}

void Command::config_options(const std::vector<std::string_view>& words) {
  option("preset", "NAME",
         "A design's options by one name, as listed below; typed ones override them, and --SWITCH=false "
         "turns one off")
      .group = Group::main;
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
