// The syntax of a liberty file. Yosys, ABC and OpenSTA each read a different part of the language, so they
// never see a user's text: it is parsed here, and printed again in one plain spelling.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mxhw::synth::liberty {

// `name : value;`, `name (values);` or `name (values) { members }`.
struct Statement {
  enum class Kind { simple, complex, group };

  std::string name;
  std::vector<std::string> values = {};  // without their quotes
  Kind kind = Kind::simple;
  std::vector<Statement> members = {};

  // The first value, or "".
  std::string word() const { return values.empty() ? "" : values[0]; }
  // These are of the first member of that name.
  std::string word(std::string_view member) const;
  double number(std::string_view member, double otherwise = 0) const;
  const Statement* find(std::string_view member) const;
  Statement* find(std::string_view member);

  std::vector<const Statement*> all(std::string_view member) const;
  // Adds a simple attribute, or changes it.
  void set(const std::string& member, std::string value);
};

// Gives the text of a file that `include_file` names.
using Reader = std::function<std::string(const std::filesystem::path&)>;

// The group `library`, without the statements that no figure depends on, such as noise and current models.
// Errors name the file and the line.
Statement parse_library(std::string_view text, const std::filesystem::path& file, const Reader& read);

std::string print(const Statement& statement);

// Empty unless the whole word is a number.
std::optional<double> as_number(std::string_view word);
bool is_identifier(std::string_view word);

// The items of lists such as "1, 2", "3 4".
std::vector<std::string_view> items_of(const Statement& statement);

}  // namespace mxhw::synth::liberty
