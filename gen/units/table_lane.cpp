#include "gen/units/table_lane.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gen/arith/cover.hpp"
#include "gen/arith/shifter.hpp"

namespace mxhw::gen {
namespace {

constexpr int magnitude_bits = 3;
constexpr int magnitudes = 1 << magnitude_bits;

Format format_of(const Config& config, Side side) {
  return (side == Side::a ? detail::operand_a(config) : detail::operand_b(config)).format;
}

int units_of(const Format& format, int code) {
  const int field = code >> format.mantissa_bits;
  const int hidden = 1 << format.mantissa_bits;
  return field == 0 ? code : (hidden + code % hidden) << (field - 1);
}

// Of each bit of the product's magnitude, with A's codes as the rows.
Covers product_covers(const Config& config) {
  std::vector<Table> tables(product_bits(config), Table(magnitudes));
  for (int a = 0; a < magnitudes; ++a) {
    for (int b = 0; b < magnitudes; ++b) {
      const int product = units_of(format_of(config, Side::a), a) * units_of(format_of(config, Side::b), b);
      for (int bit = 0; bit < std::ssize(tables); ++bit) tables[bit][a] |= (product >> bit & 1) << b;
    }
  }
  return cover(tables);
}

std::vector<int> members(const Format& format, Set set) {
  std::vector<int> units;
  for (int code = 0; code < magnitudes; ++code) {
    if ((set >> code & 1) != 0) units.push_back(units_of(format, code));
  }
  return units;
}

std::string set_name(const Format& format, Set set) {
  return fmt::format("is_{}", fmt::join(members(format, set), "_"));
}

Expr is_in(const Expr& code, Set set) {
  if (code.width() == 0) return set;
  const int half = 1 << (code.width() - 1);
  const Expr top = code.top(1);
  const Expr rest = code.low(code.width() - 1);
  const Set upper = set >> half;
  const Set lower = set & ((1U << half) - 1);
  const Expr if_high = is_in(rest, upper);
  Expr if_low = is_in(rest, lower);
  if (upper == lower) return if_low;
  if ((upper ^ lower) == (1U << half) - 1) return top ^ if_low;
  if (if_high.is_ones()) return top | if_low;
  if (if_low.is_ones()) return ~top | if_high;
  return if_high.is_zero() || if_low.is_zero() ? (top & if_high) | (~top & if_low)
                                               : mux(top, if_high, if_low);
}

}  // namespace

Bundle decode_for_table(Module& module, const Config& config, Side side, const Expr& code) {
  const Format format = format_of(config, side);
  const Covers covers = product_covers(config);
  const Expr magnitude = code.low(magnitude_bits);
  const Expr is_nonzero = module.wire("is_nonzero", any(magnitude));
  Bundle decoded{{"is_positive", described(is_nonzero & ~code.top(1), "the element is above zero")},
                 {"is_negative", described(is_nonzero & code.top(1), "it is below zero")},
                 {"nan", 0}};
  for (const Set set : side == Side::a ? covers.row_sets : covers.column_sets) {
    decoded[set_name(format, set)] =
        described(is_in(magnitude, set),
                  fmt::format("its magnitude, in units, is {}", fmt::join(members(format, set), " or ")));
  }
  return decoded;
}

Product multiply_by_table(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  lane.explain(
      "Each bit of the product's magnitude is read from the table of products: a term is a set of A's "
      "magnitudes and a set of B's, of which every pair has that bit. The product is in one's complement, "
      "and "
      "the adder tree completes the negation.");
  const Expr sign = lane.wire(
      "sign", (a.at("is_positive") & b.at("is_negative")) | (a.at("is_negative") & b.at("is_positive")));
  std::vector<Expr> top_down;
  const Covers covers = product_covers(config);
  for (const std::vector<Rectangle>& rectangles : covers.of_table) {
    std::vector<Expr> terms;
    terms.reserve(rectangles.size());
    for (const auto& [rows, columns] : rectangles)
      terms.push_back(a.at(set_name(format_of(config, Side::a), rows)) &
                      b.at(set_name(format_of(config, Side::b), columns)));
    top_down.insert(top_down.begin(), lane.wire(fmt::format("magnitude{}", top_down.size()), or_tree(terms)));
  }
  return ones_complement_product(concat(top_down) ^ sign, sign);
}

}  // namespace mxhw::gen
