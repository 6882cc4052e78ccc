#include "gen/units/format_choice.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "gen/arith/shifter.hpp"

namespace mxhw::gen {

FormatChoice::FormatChoice(Module& top, const detail::OperandSpec& operand, const std::string& prefix)
    : formats_(operand.formats()), one_hot_(1) {
  if (is_fixed()) return;
  const Expr index = top.top_input(prefix + "format");
  const int last = operand.format_count() - 1;
  std::vector<Expr> top_down{index.width() == 1 ? index : less(last - 1, index)};
  for (int each = last - 1; each >= 0; --each) top_down.push_back(equal(index, each));
  top.comment("An index past the list chooses the last format.");
  one_hot_ =
      top.wire(prefix + "format_one_hot",
               described(concat(top_down), "bit n: the format is the nth of " + operand.format_names()));
}

FormatChoice FormatChoice::inside(Module& child) const {
  FormatChoice choice = *this;
  choice.one_hot_ = child.input("format_one_hot", one_hot_);
  return choice;
}

Expr FormatChoice::is(const Format& format) const {
  const auto found = std::ranges::find(formats_, format);
  return found == formats_.end() ? Expr(0) : one_hot_[static_cast<int>(found - formats_.begin())];
}

Expr FormatChoice::pick(const std::function<Expr(const Format&)>& value) const {
  if (is_fixed()) return value(formats_[0]);
  // Formats that give the same value share a term.
  std::vector<std::pair<Expr, Expr>> terms;
  Range range{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()};
  int width = 1;
  for (const Format& format : formats_) {
    const Expr own = value(format);
    range = {std::min(range.lo, own.range().lo), std::max(range.hi, own.range().hi)};
    width = std::max({width, own.width(), width_of(range)});
    const auto known = std::ranges::find_if(terms, [&](const auto& term) {
      return same(term.first, own) && term.first.range().lo == own.range().lo;
    });
    if (known == terms.end()) {
      terms.emplace_back(own, is(format));
    } else {
      known->second = known->second | is(format);
    }
  }
  if (terms.size() == 1) return terms[0].first;
  std::vector<Expr> masked;
  for (const auto& [own, is_chosen] : terms) {
    if (!own.is_zero()) masked.push_back(resize(own, width) & is_chosen);
  }
  return with_range(resize(or_tree(masked), width), range);
}

std::string FormatChoice::name_for(const std::string& name, const Format& format) const {
  std::string own = is_fixed() ? name : name + "_" + std::string(format.name);
  for (char& letter : own) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return own;
}

Expr FormatChoice::constant(const std::string& name, const std::function<std::int64_t(const Format&)>& value,
                            const std::string& meaning) const {
  return pick([&](const Format& format) { return named(name_for(name, format), value(format), meaning); });
}

Expr FormatChoice::unit_offset(const std::string& name) const {
  const int least = least_unit_exponent(formats_);
  return constant(
      name, [&](const Format& format) { return format.unit_exponent() - least; },
      "the exponent of its smallest value, over the least of all");
}

int greatest_of(const std::vector<Format>& formats, const std::function<int(const Format&)>& number) {
  return number(std::ranges::max(formats, {}, number));
}

int least_unit_exponent(const std::vector<Format>& formats) {
  return std::ranges::min(formats, {}, &Format::unit_exponent).unit_exponent();
}

}  // namespace mxhw::gen
