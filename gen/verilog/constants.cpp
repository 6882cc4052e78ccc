#include "gen/verilog/constants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/verilog/text.hpp"

namespace mxhw::gen {
namespace {

bool has_name(const Expr& constant) { return constant->label && !constant->label->name.empty(); }

std::string literal(const Expr& x) {
  if (x.width() == 1) return x.is_zero() ? "1'b0" : "1'b1";
  if (x.is_ones() && x.width() > 16) return fmt::format("{{{}{{1'b1}}}}", x.width());
  const std::int64_t value = x.width() > max_ranged_width ? x->value : as_unsigned(x).range().lo;
  return value < 1024 || has_name(x) ? fmt::format("{}'d{}", x.width(), value)
                                     : fmt::format("{}'h{:x}", x.width(), value);
}

}  // namespace

const Constants::Constant& Constants::declare(const Label& label, int width, const std::string& value) {
  const Constant constant{label.name + (label.name == top_ ? "_" : ""), label.meaning, width, value};
  const auto known = std::ranges::find(constants_, constant.name, &Constant::name);
  if (known == constants_.end()) return constants_.emplace_back(constant);
  expect(known->width != width || known->value == value, "two constants have one name");
  if (known->width < width) *known = constant;
  return *known;
}

std::string Constants::operand(const Expr& constant, bool is_negated) {
  if (!has_name(constant)) return literal(constant);
  const std::string value = constant.is_signed()
                                ? fmt::format("-{}'d{}", constant.width(), -constant.range().lo)
                                : (is_negated ? "-" : "") + literal(constant);
  const Constant& declared = declare(*constant->label, constant.width(), value);
  return declared.width == constant.width() ? declared.name
                                            : fmt::format("{}[{}:0]", declared.name, constant.width() - 1);
}

std::string Constants::count(const Expr& constant) {
  const std::string value = std::to_string(constant.range().lo);
  return has_name(constant) ? declare(*constant->label, 0, value).name : value;
}

std::string Constants::declarations(bool with_comments) const {
  std::vector<Remarked> lines;
  for (const Constant& constant : constants_) {
    const std::string type = constant.width == 0 ? "integer " : fmt::format("[{}:0] ", constant.width - 1);
    lines.push_back({fmt::format("localparam {}{} = {};", type, constant.name, constant.value),
                     with_comments ? constant.meaning : ""});
  }
  return remarked_lines(lines);
}

}  // namespace mxhw::gen
