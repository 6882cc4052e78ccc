#include "synth/gates/liberty.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <mxhw/error.hpp>
#include <set>
#include <utility>

#include "synth/gates/liberty_lexer.hpp"

namespace mxhw::synth::liberty {
namespace {

using Kind = Statement::Kind;
using Numbers = std::map<std::string, double, std::less<>>;

constexpr int deepest_nesting = 32;

bool is_table_part(std::string_view name) { return name == "values" || name.starts_with("index_"); }

bool is_needed(const Statement& statement) {
  static const std::set<std::string_view> groups{"library",
                                                 "operating_conditions",
                                                 "wire_load",
                                                 "wire_load_selection",
                                                 "cell",
                                                 "lu_table_template",
                                                 "pg_pin",
                                                 "power_lut_template",
                                                 "pin",
                                                 "bus",
                                                 "bundle",
                                                 "ff",
                                                 "latch",
                                                 "statetable",
                                                 "type",
                                                 "memory",
                                                 "memory_read",
                                                 "memory_write",
                                                 "timing",
                                                 "leakage_power",
                                                 "cell_rise",
                                                 "cell_fall",
                                                 "rise_transition",
                                                 "fall_transition",
                                                 "rise_constraint",
                                                 "fall_constraint",
                                                 "internal_power",
                                                 "power",
                                                 "rise_power",
                                                 "fall_power"};
  const std::string& name = statement.name;
  if (statement.kind == Kind::group) return groups.contains(name);
  return statement.kind == Kind::simple || is_table_part(name) || name.ends_with("_capacitance_range") ||
         name == "capacitive_load_unit" || name == "fanout_length" || name == "wire_load_from_area";
}

// Numbers and variables under + - * / and parentheses.
class Arithmetic {
 public:
  Arithmetic(std::string text, const Numbers& variables) : text_(std::move(text)), variables_(variables) {
    std::erase(text_, ' ');
  }

  std::optional<double> whole() {
    constexpr std::size_t longest = 1000;  // which bounds the depth of recursion
    const double value = text_.size() < longest ? sum() : 0;
    return is_sound_ && at_ == text_.size() ? std::optional(value) : std::nullopt;
  }

 private:
  bool takes(char symbol) { return text_[at_] == symbol && ++at_ > 0; }

  double sum() {
    double value = product();
    while (text_[at_] == '+' || text_[at_] == '-') value += product();
    return value;
  }

  double product() {
    double value = factor();
    while (text_[at_] == '*' || text_[at_] == '/')
      value = text_[at_++] == '*' ? value * factor() : value / factor();
    return value;
  }

  double factor() {
    if (takes('-')) return -factor();
    if (takes('+')) return factor();
    double value = 0;
    if (takes('(')) {
      value = sum();
      is_sound_ = takes(')') && is_sound_;
    } else if (std::isdigit(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '.') {
      at_ = std::from_chars(&text_[at_], text_.data() + text_.size(), value).ptr - text_.data();
    } else {
      const std::size_t start =
          std::exchange(at_, std::min(text_.find_first_of("+-*/()", at_), text_.size()));
      const auto found = variables_.find(text_.substr(start, at_ - start));
      is_sound_ = is_sound_ && found != variables_.end();
      value = is_sound_ ? found->second : 0;
    }
    return value;
  }

  std::string text_;
  const Numbers& variables_;
  std::size_t at_ = 0;
  bool is_sound_ = true;
};

class Parser {
 public:
  Parser(std::string_view text, const std::filesystem::path& file, const Reader& read, Numbers& variables)
      : tokens_(text, file.string()), file_(file), read_(read), variables_(variables) {}

  // To the end of the text, or with `is_in_braces` of the group.
  void read_members(std::vector<Statement>& members, int depth, bool is_in_braces) {
    if (depth > deepest_nesting) tokens_.refuse("groups or included files nest too deep");
    while (is_in_braces ? !tokens_.takes('}') : !tokens_.is_at_end()) {
      if (is_at_statement()) {
        read_statement(members, depth);
      } else if (const Token stray = tokens_.take(); depth > 0 && stray.symbol != ';') {
        tokens_.refuse(fmt::format("'{:.40}' starts no attribute or group", stray.text));
      }
    }
  }

 private:
  bool is_at_statement() {
    const char second = tokens_.peek(1).symbol;
    return is_identifier(tokens_.peek().text) && (second == ':' || second == '(' || second == '=');
  }

  void read_statement(std::vector<Statement>& members, int depth) {
    Statement found{tokens_.take().text};
    const char symbol = tokens_.take().symbol;
    found.values = symbol == '(' ? arguments() : std::vector{value()};
    if (symbol == '=') {
      if (const auto number = as_number(found.word())) variables_[found.name] = *number;
      return;
    }
    if (symbol == '(') found.kind = tokens_.takes('{') ? Kind::group : Kind::complex;
    if (found.kind == Kind::group) read_members(found.members, depth + 1, true);
    if (found.name == "include_file") {
      const std::filesystem::path name = fmt::format("{}", fmt::join(found.values, " "));
      const std::filesystem::path beside = file_.parent_path() / name;
      const std::filesystem::path path = std::filesystem::exists(beside) ? beside : name;
      const std::string text = read_(path);
      Parser(text, path, read_, variables_).read_members(members, depth + 1, false);
    } else if (is_needed(found)) {
      members.push_back(std::move(found));
    }
  }

  // Neither a semicolon nor a line's end is needed, so a value runs until the next statement starts.
  std::string value() {
    std::string text;
    bool is_bare = true;
    const auto awaits_operand = [&] {
      return is_bare &&
             (text.empty() || std::string_view("+-*/&|^!(:").find(text.back()) != std::string::npos);
    };
    while (tokens_.peek().symbol != ';' && tokens_.peek().symbol != '}' && !tokens_.is_at_end() &&
           (awaits_operand() || !is_at_statement())) {
      const Token token = tokens_.take();
      if (token.symbol == '{' || (!is_bare && token.symbol == Token::word))
        tokens_.refuse(fmt::format("'{:.40}' follows a value", token.text));
      text += (token.follows_blank && !text.empty() ? " " : "") + token.text;
      is_bare = is_bare && token.symbol != Token::string;
    }
    const bool may_be_sum = is_bare && !text.empty() && !as_number(text);
    const auto number = may_be_sum ? Arithmetic(text, variables_).whole() : std::nullopt;
    return number ? fmt::format("{:.10g}", *number) : text;
  }

  // Commas or blanks part them.
  std::vector<std::string> arguments() {
    std::vector<std::string> values;
    bool is_open = false;
    for (int depth = 0; depth > 0 || !tokens_.takes(')');) {
      Token token = tokens_.take();
      if (token.symbol == '{' || token.symbol == '}') tokens_.refuse("a parenthesis is not closed");
      depth += token.symbol == '(' ? 1 : token.symbol == ')' ? -1 : 0;
      const bool is_string = token.symbol == Token::string;
      if (is_open && !token.follows_blank && !is_string && token.symbol != ',') {
        values.back() += token.text;
      } else if (token.symbol != ',') {
        values.push_back(std::move(token.text));
      }
      is_open = token.symbol != ',' && !is_string;
    }
    return values;
  }

  Lexer tokens_;
  const std::filesystem::path& file_;
  const Reader& read_;
  Numbers& variables_;
};

// ABC looks for comments and braces inside strings too.
std::string spelled(std::string value, bool is_always_quoted) {
  if (!is_always_quoted && (is_identifier(value) || as_number(value))) return value;
  for (std::size_t at = 0; (at = value.find_first_of("{};/", at)) != std::string::npos; ++at) {
    if (value[at] != '/' || value[at + 1] == '/' || value[at + 1] == '*') value[at] = '_';
  }
  return fmt::format("\"{}\"", value);
}

void print_to(std::string& text, const Statement& statement, int depth) {
  // Of the simple attributes, OpenSTA takes a function only as a string.
  const bool is_always_quoted = is_table_part(statement.name) || statement.name == "function";
  text.append(depth, ' ').append(statement.name).append(statement.kind == Kind::simple ? " : " : " (");
  for (const std::string& value : statement.values)
    text.append(&value == statement.values.data() ? "" : ", ").append(spelled(value, is_always_quoted));
  text += statement.kind == Kind::simple ? ";\n" : statement.kind == Kind::complex ? ");\n" : ") {\n";
  for (const Statement& member : statement.members) print_to(text, member, depth + 1);
  if (statement.kind == Kind::group) text.append(depth, ' ').append("}\n");
}

}  // namespace

std::string Statement::word(std::string_view member) const {
  const Statement* found = find(member);
  return found == nullptr ? "" : found->word();
}

double Statement::number(std::string_view member, double otherwise) const {
  return as_number(word(member)).value_or(otherwise);
}

const Statement* Statement::find(std::string_view member) const {
  const auto found = std::ranges::find(members, member, &Statement::name);
  return found == members.end() ? nullptr : &*found;
}

Statement* Statement::find(std::string_view member) {
  const auto found = std::ranges::find(members, member, &Statement::name);
  return found == members.end() ? nullptr : &*found;
}

std::vector<const Statement*> Statement::all(std::string_view member) const {
  std::vector<const Statement*> found;
  for (const Statement& one : members) {
    if (one.name == member) found.push_back(&one);
  }
  return found;
}

void Statement::set(const std::string& member, std::string value) {
  if (find(member) == nullptr) members.insert(members.begin(), {member});
  find(member)->values = {std::move(value)};
}

Statement parse_library(std::string_view text, const std::filesystem::path& file, const Reader& read) {
  std::vector<Statement> all;
  Numbers variables;
  if (text.find('\0') == std::string_view::npos)
    Parser(text, file, read, variables).read_members(all, 0, false);
  if (std::ranges::count(all, "cell", &Statement::name) > 0)
    throw Error(
        fmt::format("{} has cells outside a library: name it in a library's include_file", file.string()));
  std::erase_if(all, [](const Statement& one) { return one.name != "library" || one.kind != Kind::group; });
  if (all.empty()) {
    throw Error(
        fmt::format("{} is no liberty file: it has no library (unpack it, unless it is plain text or gzip)",
                    file.string()));
  }
  if (all.size() > 1) {
    throw Error(fmt::format(
        "{} holds {} libraries: keep them in separate files, and give the others with --add-liberty",
        file.string(), all.size()));
  }
  return std::move(all.front());
}

std::string print(const Statement& statement) {
  std::string text;
  print_to(text, statement, 0);
  return text;
}

std::optional<double> as_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

bool is_identifier(std::string_view word) {
  return !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) == 0 &&
         std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::vector<std::string_view> items_of(const Statement& statement) {
  std::vector<std::string_view> items;
  for (const std::string_view list : statement.values) {
    for (std::size_t start = 0, end = 0;
         (start = list.find_first_not_of(", ", end)) != std::string_view::npos;) {
      end = list.find_first_of(", ", start);
      items.push_back(list.substr(start, end - start));
    }
  }
  return items;
}

}  // namespace mxhw::synth::liberty
