// How a subcommand declares itself. Only parser.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <map>
#include <mxhw/unit.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_check_failed = 1;
inline constexpr int exit_bad_usage = 2;

// What the user typed, by each parameter's name without dashes: "UNIT", "output", "scale-bits".
// The accessors throw Error, naming the option, for a value of the wrong kind.
class Arguments {
 public:
  enum class Source { by_default, preset, typed };
  void set(const std::string& name, std::vector<std::string> values, Source source);

  // Sets those that the user has not given, as a preset does.
  void assume(const std::vector<std::pair<std::string, std::string>>& options);

  // Whether the user gave it, by typing it or through --preset. This is how a flag is read.
  bool has(const std::string& name) const;
  bool was_typed(const std::string& name) const;

  // The last value typed, or else the default, or else "".
  std::string text(const std::string& name) const;
  // Every value of a variadic positional or a repeated option.
  std::vector<std::string> all(const std::string& name) const;
  std::int64_t integer(const std::string& name, std::int64_t least, std::int64_t greatest) const;
  double positive(const std::string& name) const;
  double at_least_zero(const std::string& name) const;

  // Throws Error if one of these options was typed: "--trace cannot be used " and then `mode`.
  void refuse(const std::string& mode, const std::vector<std::string>& options) const;

  Unit unit() const;

  // `start` with the typed configuration options applied, validated.
  Config config(Config start = {}) const;
  // The typed configuration options as raw text, in the table's order. A switch reads "true".
  std::vector<std::pair<std::string, std::string>> config_text() const;

 private:
  struct Value {
    std::vector<std::string> words;
    Source source = Source::by_default;
  };
  std::map<std::string, Value> values_;
};

// The sections of --help, in their order.
enum class Group { main, more, storage, arithmetic, hardware, engine };

struct Parameter {
  enum class Kind { positional, positionals, option, flag };

  Kind kind = Kind::option;
  std::string name;
  std::string placeholder;
  std::string help;
  std::string default_value;
  bool is_required = false;
  bool is_configuration = false;
  bool is_output = false;
  Group group = Group::more;
  std::string companion;  // an option without which this one does nothing, and so gets a warning

  // Marks a path that the command writes, as -o always is. Any other FILE, PATH or IN counts as read, and no
  // output may replace it.
  Parameter& writes() {
    is_output = true;
    return *this;
  }

  Parameter& required(bool value = true) {
    is_required = value;
    return *this;
  }
};

struct Command {
  std::string name;
  std::string summary;                     // one line
  std::string example;                     // one whole command a line
  int (*run)(const Arguments&) = nullptr;  // returns the exit status
  std::vector<Parameter> parameters;

  // Positionals are required, unless followed by .required(false).
  Parameter& positional(const std::string& word, const std::string& help);
  Parameter& positionals(const std::string& word, const std::string& help);
  Parameter& unit();  // the positional UNIT, which a preset may give

  // `word` has no dashes. The option "output" is also -o, and "jobs" is also -j.
  Parameter& option(const std::string& word, const std::string& placeholder, const std::string& help,
                    const std::string& default_value = "");
  void flag(const std::string& word, const std::string& help);
  // Has a warning printed when the option `word` is typed without `companion`.
  void only_with(const std::string& word, const std::string& companion);
  void json();  // the flag --json

  // Lists these under the main options of --help, beside those that are required.
  void put_first(const std::vector<std::string>& words);

  // --preset, and options of model/spec/options.hpp: all of them, or those named.
  void config_options();
  void config_options(const std::vector<std::string_view>& words);
};

// One of these at namespace scope in cli/NAME.cpp adds the subcommand that `declare` fills in.
struct Registration {
  explicit Registration(void (*declare)(Command&));
};

// Every subcommand, by name.
std::vector<Command> commands();

}  // namespace mxhw::cli
