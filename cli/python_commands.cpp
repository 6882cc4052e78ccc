// Torch runs networks, so these commands hand their arguments to the Python package, which calls the model.
// Each file of python/mxhw/commands declares one, for both sides; python/mxhw/_command.py gives its form.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <mxhw/error.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "model/spec/options.hpp"
#include "support/python.hpp"

namespace mxhw::cli::python_commands {
namespace {

struct Declaration {
  const char* name;
  const char* json;
};

constexpr auto declarations = std::to_array<Declaration>({
#include "python_commands.inc"
});

Command declared(const Declaration& declaration) {
  const nlohmann::json json = nlohmann::json::parse(declaration.json);
  Command command;
  command.name = declaration.name;
  command.summary = json.at("summary");
  command.example = fmt::to_string(fmt::join(json.at("examples").get<std::vector<std::string>>(), "\n"));
  for (const nlohmann::json& each : json.at("parameters")) {
    const std::string name = each.at("name");
    const std::string help = each.at("help");
    if (!name.starts_with("--")) {
      command.positional(name, help);
    } else if (each.contains("takes")) {
      command.option(name.substr(2), each.value("takes", ""), help, each.value("default", ""))
          .required(each.value("required", false));
    } else {
      command.flag(name.substr(2), help);
    }
  }
  if (json.value("takes_config", false)) {
    using detail::Role;
    command.config_options(detail::options_with(
        {Role::storage, Role::storage_b, Role::encoder, Role::input, Role::accumulator}));
  }
  for (const nlohmann::json& word : json.at("main_options")) command.put_first({word.get<std::string>()});
  return command;
}

std::vector<std::string> typed_words(const Command& command, const Arguments& arguments) {
  std::vector<std::string> words;
  std::vector<std::string> positionals{"--"};
  for (const Parameter& parameter : command.parameters) {
    if (!arguments.has(parameter.name) || parameter.name == "preset") continue;
    if (parameter.is_configuration) {
      words.push_back(fmt::format("--{}={}", parameter.name, arguments.text(parameter.name)));
      continue;
    }
    if (parameter.kind == Parameter::Kind::flag) words.push_back("--" + parameter.name);
    if (parameter.kind == Parameter::Kind::positional) positionals.push_back(arguments.text(parameter.name));
    if (parameter.kind != Parameter::Kind::option) continue;
    for (const std::string& value : arguments.all(parameter.name)) {
      words.push_back(fmt::format("--{}={}", parameter.name, value));
    }
  }
  words.insert(words.end(), positionals.begin(), positionals.end());
  return words;
}

int run(const Command& command, const Arguments& arguments) {
  // The package calls the program to read quantised checkpoints, and to simulate an engine.
  ::setenv("MXHW_PROGRAM", support::own_program().c_str(), 1);
  std::vector<std::string> words = support::python_command(command.name);
  std::ranges::move(typed_words(command, arguments), std::back_inserter(words));

  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  ::execvp(pointers.front(), pointers.data());
  const std::string cause = std::generic_category().message(errno);
  throw Error(
      fmt::format("{} cannot run {}: {}; run `make eval-setup` in the checkout, or set MXHW_PYTHON to a "
                  "Python that has torch and transformers",
                  command.name, words.front(), cause));
}

template <std::size_t index>
void declare(Command& command) {
  command = declared(declarations[index]);
  command.run = [](const Arguments& arguments) { return run(declared(declarations[index]), arguments); };
}

const auto registrations = []<std::size_t... index>(std::index_sequence<index...>) {
  return std::array{Registration(declare<index>)...};
}
(std::make_index_sequence<declarations.size()>());

}  // namespace
}  // namespace mxhw::cli::python_commands
