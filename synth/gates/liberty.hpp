// The syntax of a liberty file. Changes are made to its own text, so whatever we do not understand reaches
// the tools as it was written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mxhw::synth::liberty {

// `name : value;`, `name (value);` or the group `name (value) { body }`. Its views are of the parsed text.
struct Statement {
  std::string_view name;
  std::string_view value;
  std::string_view body = {};
  std::string_view whole = {};
  bool is_group = false;
  std::vector<Statement> members = {};

  // The value without blanks or quotes.
  std::string word() const;
  // That of the first member of this name, or "".
  std::string word(std::string_view member) const;
  const Statement* find(std::string_view member) const;
};

// The group `library`, which has at least one cell. Errors name `file`.
Statement parse_library(std::string_view text, const std::string& file);

// The text with each number in it multiplied.
std::string scaled(std::string_view numbers, double factor);

// Changes to parts of one text, which must not overlap.
class Edits {
 public:
  explicit Edits(std::string_view text) : text_(text) {}

  void replace(std::string_view part, std::string with) { edits_.emplace_back(part, std::move(with)); }
  void prepend(const Statement& group, std::string members);
  void append(const Statement& group, std::string members);

  std::string result();

 private:
  std::string_view text_;
  std::vector<std::pair<std::string_view, std::string>> edits_;
};

}  // namespace mxhw::synth::liberty
