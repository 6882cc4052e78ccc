#include "gen/verilog/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace mxhw::gen {
namespace {

constexpr std::size_t page_width = 100;

class ExpressionPrinter {
 public:
  ExpressionPrinter(const WireSpeller& spell, Constants& constants) : spell_(spell), constants_(constants) {}

  std::string text(const Expr& x) const {
    const std::vector<Expr>& operands = x->operands;
    switch (x->op) {
      case Op::constant:
        return constants_.operand(x);
      case Op::wire:
        return spell_(static_cast<int>(x->value), x->lsb, x.width());
      case Op::concat:
        return concatenation(operands);
      case Op::repeat:
        return fmt::format("{{{}{{{}}}}}", x.width(), text(operands[0]));
      case Op::invert:
        if (operands[0]->op == Op::equal)
          return term(operands[0]->operands[0]) + " != " + term(operands[0]->operands[1]);
        return "~" + primary(operands[0]);
      case Op::any:
        return "|" + primary(operands[0]);
      case Op::all:
        return "&" + primary(operands[0]);
      case Op::bit_and:
        return infix(x, "&");
      case Op::bit_or:
        return infix(x, "|");
      case Op::bit_xor:
        return infix(x, "^");
      case Op::add:
      case Op::subtract:
        return sum(x);
      case Op::equal:
        return term(operands[0]) + " == " + term(operands[1]);
      case Op::less:
        return operands[0]->op == Op::constant ? comparison(operands[1], ">", operands[0])
                                               : comparison(operands[0], "<", operands[1]);
      case Op::mux:
        return fmt::format("{} ? {} : {}", term(operands[0]), term(operands[1]),
                           operands[2]->op == Op::mux ? text(operands[2]) : term(operands[2]));
    }
    return {};
  }

 private:
  std::string primary(const Expr& x) const {
    const bool stands_alone =
        x->op == Op::constant || x->op == Op::wire || x->op == Op::concat || x->op == Op::repeat;
    return stands_alone ? text(x) : "(" + text(x) + ")";
  }

  std::string term(const Expr& x) const {
    return x->op == Op::invert && x->operands[0]->op != Op::equal ? text(x) : primary(x);
  }

  std::string infix(const Expr& x, const char* symbol) const {
    const Expr& left = x->operands[0];
    return fmt::format("{} {} {}", left->op == x->op ? text(left) : term(left), symbol, term(x->operands[1]));
  }

  // A named constant is added or subtracted as its meaning says, so it may be negative.
  std::string sum(const Expr& x) const {
    const Expr& right = x->operands[1];
    const bool subtracts = x->op == Op::subtract;
    if (right->op != Op::constant || !right->label) return infix(x, subtracts ? "-" : "+");
    const bool is_subtracted = right->label->is_subtracted;
    const std::string left = term(x->operands[0]);
    return fmt::format("{} {} {}", left, is_subtracted ? "-" : "+",
                       constants_.operand(right, is_subtracted != subtracts));
  }

  std::string comparison(const Expr& a, const char* symbol, const Expr& b) const {
    if (!a.is_signed() && !b.is_signed()) return fmt::format("{} {} {}", term(a), symbol, term(b));
    return fmt::format("$signed({}) {} $signed({})", text(a), symbol, text(b));
  }

  std::string concatenation(const std::vector<Expr>& parts) const {
    std::string list;
    for (const Expr& part : parts) list += (list.empty() ? "" : ", ") + text(part);
    return "{" + list + "}";
  }

  const WireSpeller& spell_;
  Constants& constants_;
};

// The last space that fits, or else the first.
std::size_t prose_break(std::string_view text, std::size_t room) {
  const std::size_t space = text.rfind(' ', room);
  return space == std::string_view::npos ? text.find(' ') : space;
}

// After the comma or operator that is inside the fewest brackets, unless that leaves a stub of a line.
std::size_t code_break(std::string_view text, std::size_t room) {
  std::size_t best = prose_break(text, room);
  int least_depth = std::numeric_limits<int>::max();
  int depth = 0;
  for (std::size_t i = 1; i <= room; ++i) {
    const char before = text[i - 1];
    depth += (before == '(' || before == '{' ? 2 : 0) - (before == ')' || before == '}' ? 2 : 0);
    if (text[i] != ' ' || i < room / 3 || std::string_view(",|&^+-?:").find(before) == std::string_view::npos)
      continue;
    const int rank = depth - (before == ',' ? 1 : 0);
    if (rank > least_depth) continue;
    least_depth = rank;
    best = i;
  }
  return best;
}

std::string wrap(std::string prefix, const std::string& continuation, std::string_view text,
                 std::size_t (*choose_break)(std::string_view, std::size_t)) {
  std::string lines;
  while (prefix.size() + text.size() > page_width) {
    const std::size_t space = choose_break(text, page_width - prefix.size());
    if (space == std::string_view::npos) break;
    lines += fmt::format("{}{}\n", prefix, text.substr(0, space));
    text.remove_prefix(space + 1);
    prefix = continuation;
  }
  return fmt::format("{}{}{}\n", lines, prefix, text);
}

std::string indent(int depth) { return fmt::format("{:{}}", "", 2 * depth); }

}  // namespace

std::string expression_text(const Expr& x, const WireSpeller& spell, Constants& constants) {
  return ExpressionPrinter(spell, constants).text(x);
}

std::string range_text(int width, int lsb) {
  return width == 1 && lsb == 0 ? "" : fmt::format("[{}:{}] ", lsb + width - 1, lsb);
}

std::string code_line(int depth, const std::string& text) {
  return wrap(indent(depth), indent(depth + 2), text, code_break);
}

std::string comment_line(int depth, const std::string& text) {
  return wrap(indent(depth) + "// ", indent(depth) + "// ", text, prose_break);
}

std::string remarked_lines(const std::vector<Remarked>& lines) {
  std::size_t width = 0;
  for (const Remarked& line : lines) width = std::max(width, line.code.size());
  std::string text;
  for (const auto& [code, remark] : lines) {
    const std::string more = fmt::format("  {:{}}  // ", "", width);
    text += remark.empty() ? code_line(1, code)
                           : wrap(fmt::format("  {:{}}  // ", code, width), more, remark, prose_break);
  }
  return text;
}

}  // namespace mxhw::gen
