#include "synth/gates/function.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

namespace mxhw::synth::gates {
namespace {

constexpr std::size_t longest_expression = 2000;  // which bounds the depth of recursion

// A name or a constant, or one of ! ^ & | with its operands.
struct Term {
  char symbol = '\0';
  std::string_view name = {};
  std::vector<Term> operands = {};
};

// Inversion binds tightest, then ^, then AND (also written as a space), then OR.
class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : rest_(text) {}

  std::optional<Term> whole() {
    if (rest_.size() > longest_expression) return std::nullopt;
    const Term term = chain(0);
    return is_sound_ && next() == '\0' ? std::optional(term) : std::nullopt;
  }

 private:
  static bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

  char next() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool takes(std::string_view symbols) {
    if (symbols.find(next()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Term chain(std::size_t level) {
    static constexpr std::array<std::string_view, 3> spellings{"|+", "&*", "^"};
    if (level == spellings.size()) return inversion();
    Term term{spellings[level][0]};
    do {
      term.operands.push_back(chain(level + 1));
    } while (takes(spellings[level]) ||
             (term.symbol == '&' && (is_in_name(next()) || next() == '(' || next() == '!')));
    return std::move(term.operands.size() == 1 ? term.operands[0] : term);
  }

  static Term inverse(Term term) {
    if (term.symbol == '!') return std::move(term.operands[0]);
    Term inverted{'!'};
    inverted.operands.push_back(std::move(term));
    return inverted;
  }

  Term inversion() {
    Term term = takes("!") ? inverse(inversion()) : operand();
    while (takes("'")) term = inverse(std::move(term));
    return term;
  }

  Term operand() {
    if (takes("(")) {
      Term term = chain(0);
      is_sound_ = takes(")") && is_sound_;
      return term;
    }
    Term term{.name = rest_.substr(0, std::ranges::find_if_not(rest_, is_in_name) - rest_.begin())};
    rest_.remove_prefix(term.name.size());
    is_sound_ = is_sound_ && !term.name.empty();
    return term;
  }

  std::string_view rest_;
  bool is_sound_ = true;
};

std::string text_of(const Term& term) {
  if (term.operands.empty()) return std::string(term.name);
  if (term.symbol == '!') return '!' + text_of(term.operands[0]);
  std::string text;
  for (const Term& operand : term.operands) text += (text.empty() ? '(' : term.symbol) + text_of(operand);
  return text + ')';
}

std::optional<Function> table_of(const Term& term, const Variables& variables) {
  if (term.name == "0" || term.name == "1") return term.name == "1" ? ~Function() : Function();
  if (term.operands.empty()) {
    const auto found = variables.find(term.name);
    return found == variables.end() ? std::nullopt : std::optional(found->second);
  }
  Function value = term.symbol == '&' || term.symbol == '!' ? ~Function() : Function();
  for (const Term& operand : term.operands) {
    const std::optional<Function> next = table_of(operand, variables);
    if (!next) return std::nullopt;
    value = term.symbol == '&' ? value & *next : term.symbol == '|' ? value | *next : value ^ *next;
  }
  return value;
}

}  // namespace

const Function& variable(int index) {
  static const auto all = [] {
    std::array<Function, most_variables> functions;
    for (std::size_t bit = 0; bit < functions.size(); ++bit) {
      for (std::size_t entry = 0; entry < Function().size(); ++entry)
        functions[bit][entry] = (entry >> bit & 1) != 0;
    }
    return functions;
  }();
  return all.at(index);
}

std::optional<Function> parse_function(std::string_view text, const Variables& variables) {
  const std::optional<Term> term = ExpressionParser(text).whole();
  return term ? table_of(*term, variables) : std::nullopt;
}

std::string parenthesised(std::string_view text) {
  const std::optional<Term> term = ExpressionParser(text).whole();
  return term ? text_of(*term) : std::string(text);
}

}  // namespace mxhw::synth::gates
