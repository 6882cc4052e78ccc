#include "cli/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <mxhw/error.hpp>
#include <mxhw/version.hpp>

#include "model/spec/options.hpp"
#include "model/spec/presets.hpp"

namespace mxhw::cli {
namespace {

using Kind = Parameter::Kind;

// CLI11 takes "-.5" and "-inf" for options, so they pass through it behind this mark.
constexpr char number_mark = '\x01';

bool is_negative_number(const std::string& word) {
  const std::string lower = CLI::detail::to_lower(word);
  return lower.starts_with("-.") || lower.starts_with("-inf") || lower.starts_with("-nan");
}

bool is_positional(const Parameter& parameter) {
  return parameter.kind == Kind::positional || parameter.kind == Kind::positionals;
}

std::string spelling(const Parameter& parameter) {
  return is_positional(parameter) ? parameter.name : "--" + parameter.name;
}

Group section_of(const Parameter& parameter) {
  return parameter.is_required || parameter.name == "output" || is_positional(parameter) ? Group::main
                                                                                         : parameter.group;
}

const char* heading(Group group) {
  switch (group) {
    case Group::main:
      return "Main options";
    case Group::more:
      return "More options";
    case Group::storage:
      return "Formats and scales";
    case Group::arithmetic:
      return "Rounding and sums";
    case Group::hardware:
      return "Hardware";
    case Group::engine:
      break;
  }
  return "Engine";
}

bool takes(const Command& command, const std::string& name) {
  return std::ranges::count(command.parameters, name, &Parameter::name) > 0;
}

std::string preset_list() {
  std::string text = "Presets:\n";
  for (const detail::Preset& preset : detail::presets()) {
    text += "  " + std::string(preset.name) + ": " + std::string(preset.purpose) + "\n      " +
            std::string(unit_name(preset.unit)) + " " + std::string(preset.options) + "\n";
  }
  return text + "\n";
}

void add_parameter(CLI::App& app, const Parameter& parameter) {
  const bool has_letter = parameter.name == "output" || parameter.name == "jobs";
  const std::string names = (has_letter ? "-" + parameter.name.substr(0, 1) + "," : "") + spelling(parameter);
  CLI::Option* option = parameter.kind == Kind::flag ? app.add_flag(names) : app.add_option(names);
  option->description(parameter.help)->required(parameter.is_required);
  option->group(heading(section_of(parameter)));
  // A switch of the configuration also takes =false, and in a sweep =false,true.
  if (parameter.kind == Kind::flag && !parameter.is_configuration) option->disable_flag_override();
  if (parameter.kind == Kind::positionals) option->expected(1, -1)->allow_extra_args();
  if (parameter.kind == Kind::option) {
    option->type_name(parameter.placeholder)->default_str(parameter.default_value)->take_all();
  }
}

void add_command(CLI::App& program, const Command& command) {
  CLI::App* app = program.add_subcommand(command.name, command.summary);
  app->footer((takes(command, "preset") ? preset_list() : "") + "Example:\n  " +
              CLI::detail::fix_newlines("  ", command.example));
  // CLI11 lists the sections in the order in which it meets them.
  app->set_help_flag();
  std::vector<Parameter> parameters = command.parameters;
  std::ranges::stable_sort(parameters, {}, section_of);
  for (const Parameter& parameter : parameters) add_parameter(*app, parameter);
  app->set_help_flag("-h,--help", "Print this help")->group(heading(Group::more));
}

// A command takes from a preset only the options that it has.
void apply_preset(const Command& command, Arguments& arguments) {
  const detail::Preset& preset = detail::find_preset(arguments.text("preset"));
  detail::TypedOptions options = detail::split_options(preset.options);
  options.emplace_back("UNIT", unit_name(preset.unit));
  for (const auto& [name, value] : options) {
    if (takes(command, name) && !arguments.has(name)) arguments.set(name, {value}, Arguments::Source::preset);
  }
}

Arguments collect(const CLI::App& app, const Command& command) {
  Arguments arguments;
  for (const Parameter& parameter : command.parameters) {
    std::vector<std::string> words = app.get_option(spelling(parameter))->results();
    for (std::string& word : words) {
      if (word.starts_with(number_mark)) word.erase(0, 1);
    }
    const bool is_typed = !words.empty();
    if (!is_typed && !parameter.default_value.empty()) words = {parameter.default_value};
    arguments.set(parameter.name, words, is_typed ? Arguments::Source::typed : Arguments::Source::by_default);
  }
  if (arguments.has("preset")) apply_preset(command, arguments);
  return arguments;
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  std::string known;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    known += (known.empty() ? "" : ", ") + command.name;
  }
  throw Error((name.empty() ? "no command given" : "unknown command '" + name + "'") + "; choose from " +
              known + ", or see mxhw --help");
}

}  // namespace

std::optional<Invocation> parse(const std::vector<Command>& commands, std::vector<std::string> words) {
  CLI::App program("Generate, verify and price OCP Microscaling (MX) hardware.", "mxhw");
  program.set_version_flag("--version", std::string("mxhw ") + version());
  program.footer("Example:\n  mxhw gen mac --scale-bits 4 --acc exact --name mac4 -o mac4");
  program.require_subcommand(0, 1);
  program.get_formatter()->column_width(34);
  for (const Command& command : commands) add_command(program, command);

  const std::string first = words.empty() ? "" : words.front();
  for (std::string& word : words) {
    if (is_negative_number(word)) word.insert(word.begin(), number_mark);
  }
  try {
    program.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see mxhw " + find_command(commands, first).name + " --help");
  }
  const Command& command = find_command(commands, first);
  return Invocation{&command, collect(*program.get_subcommand(command.name), command)};
}

}  // namespace mxhw::cli
