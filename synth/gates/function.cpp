#include "synth/gates/function.hpp"

#include <array>
#include <cctype>

namespace mxhw::synth::gates {
namespace {

constexpr std::size_t longest_expression = 10000;  // which bounds the depth of recursion

// Inversion binds tightest, then ^, then AND (also written as a space), then OR.
class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, const Variables& variables) : rest_(text), variables_(variables) {}

  std::optional<Function> whole() {
    const Function value = sum();
    return is_sound_ && next() == '\0' ? std::optional(value) : std::nullopt;
  }

 private:
  static bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

  char next() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\\\""), rest_.size()));
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool takes(std::string_view symbols) {
    if (symbols.find(next()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Function sum() {
    Function value = product();
    while (takes("|+")) value |= product();
    return value;
  }

  Function product() {
    Function value = parity();
    while (takes("&*") || is_in_name(next()) || next() == '(' || next() == '!') value &= parity();
    return value;
  }

  Function parity() {
    Function value = inversion();
    while (takes("^")) value ^= inversion();
    return value;
  }

  Function inversion() {
    Function value = takes("!") ? ~inversion() : operand();
    while (takes("'")) value.flip();
    return value;
  }

  Function operand() {
    if (takes("(")) {
      const Function value = sum();
      is_sound_ = takes(")") && is_sound_;
      return value;
    }
    std::size_t length = 0;
    while (length < rest_.size() && is_in_name(rest_[length])) ++length;
    const std::string_view name = rest_.substr(0, length);
    rest_.remove_prefix(length);
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    is_sound_ = is_sound_ && (name == "0" || name == "1");
    return name == "1" ? ~Function() : Function();
  }

  std::string_view rest_;
  const Variables& variables_;
  bool is_sound_ = true;
};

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
  return text.size() > longest_expression ? std::nullopt : ExpressionParser(text, variables).whole();
}

}  // namespace mxhw::synth::gates
