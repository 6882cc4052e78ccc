#include "gen/units/multiplier.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/arith/bit_heap.hpp"
#include "gen/arith/booth.hpp"
#include "gen/arith/shifter.hpp"
#include "gen/units/element.hpp"
#include "gen/units/one_hot_lane.hpp"
#include "gen/units/sparse_lane.hpp"
#include "gen/units/table_lane.hpp"
#include "model/spec/accumulator.hpp"

namespace mxhw::gen {
namespace {

// The top bits of a shift choose among whole placements, which is cheaper than two more levels of a shifter.
constexpr int coarse_bits = 2;

enum class LaneKind {
  integers,     // Booth rows, which go straight into the tree
  few_binades,  // a few gates on one-hot exponents are cheaper than an adder
  floats,
  sparse,   // see sparse_lane.hpp
  one_hot,  // see one_hot_lane.hpp
  table,    // see table_lane.hpp
  mixed,    // a list with an integer in it: one Booth multiplier serves the integers and the floats'
            // significands
};

LaneKind lane_kind(const Config& config) {
  if (detail::accumulator_of(config).step.counts_elements()) return LaneKind::floats;
  std::vector<Format> formats = detail::operand_a(config).formats();
  std::ranges::copy(detail::operand_b(config).formats(), std::back_inserter(formats));
  const auto integers = std::ranges::count_if(formats, &Format::is_integer);
  if (formats.size() == 2 && integers == 2) return LaneKind::integers;
  const bool decodes_for_speed = config.mapping == Mapping::timing && std::min(config.rows, config.cols) > 1;
  if (config.zero_gating && formats == std::vector{mxfp4, mxfp4})
    return decodes_for_speed ? LaneKind::one_hot : LaneKind::sparse;
  if (decodes_for_speed && formats.size() == 2 && greatest_of(formats, &Format::bits) == 4)
    return LaneKind::table;
  if (formats.size() > 2 && integers > 0) return LaneKind::mixed;
  return greatest_of(formats, greatest_exponent) <= 3 ? LaneKind::few_binades : LaneKind::floats;
}

// The bits of the greatest product of two significands, over all pairs of formats or only those that shift
// it.
int significand_product_bits(const Config& config, bool only_shifted) {
  const auto greatest = [](const Format& format) {
    return format.is_integer() ? 1 << (format.bits - 1) : (2 << format.mantissa_bits) - 1;
  };
  int product = 0;
  for (const Format& a : detail::operand_a(config).formats()) {
    for (const Format& b : detail::operand_b(config).formats()) {
      if (!only_shifted || !a.is_integer() || !b.is_integer())
        product = std::max(product, greatest(a) * greatest(b));
    }
  }
  return width_of({0, product});
}

Bundle recode_integer(const Expr& code) {
  const BoothDigits digits = booth_digits(code);
  return {{"once", described(digits.once, "bit n: radix-4 Booth digit n is 1 or -1")},
          {"twice", described(digits.twice, "bit n: it is 2 or -2")},
          {"minus", described(digits.minus, "bit n: it is negative")},
          {"nan", 0}};
}

Product multiply_integers(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  const BoothDigits digits{b.at("once"), b.at("twice"),
                           lane.wire("negates", b.at("minus") & sign_counts(config, a, b))};
  Product product;
  for (int digit = 0; digit < digits.once.width(); ++digit) {
    const BoothRow row = booth_row(lane, a.at("value"), digits, digit);
    product.terms.push_back(
        {fmt::format("row{}", digit),
         described(row.word, fmt::format("A times B's digit {}, of weight {}; one short if negated", digit,
                                         1 << 2 * digit)),
         2 * digit});
    product.terms.push_back({fmt::format("carry{}", digit),
                             described(row.carry, "the one that completes that negation"), 2 * digit});
  }
  return product;
}

Expr shift_by_binades(Module& lane, const Expr& magnitude, const Expr& a, const Expr& b, int width) {
  lane.comment("The binades move the product up by 0 to 4 places: by 0 or 1, and then by 0, 2 or 4.");
  const Expr is_odd = lane.wire("is_odd", a[1] ^ b[1]);
  const Expr fine = shift_left(lane, "fine", magnitude, is_odd, 0, 0, magnitude.width() + 1);
  // Verilator 5.006 miscompiles this if it is written as one NOR.
  const Expr at0 = lane.wire("at0", (a[0] | b[0]) & ~(a[2] | b[2]));
  const Expr at4 = lane.wire("at4", a[2] & b[2]);
  const Expr at2 = lane.wire("at2", ~(at0 | at4));
  return lane.wire("shifted", place(fine, {{at0, 0}, {at2, 2}, {at4, 4}}, 0, width));
}

// The product is in one's complement while the word is short, and its sign fills the bits that the shift
// opens on both sides.
Expr shift_by_exponents(Module& lane, const Expr& signed_product, const Expr& sign, const Expr& exponent_sum,
                        int width) {
  const int least = static_cast<int>(exponent_sum.range().lo);
  lane.comment(
      "The binades move the product up: by the low bits of their sum, and then to one of a few places. The "
      "sign fills the bits on both sides.");
  const Expr shift = lane.wire("shift", exponent_sum);
  const int fine_bits = std::max(shift.width() - coarse_bits, 0);
  const Expr flipped = lane.wire("flipped", signed_product);
  const Expr fine = fine_bits == 0 ? flipped
                                   : shift_left(lane, "fine", flipped, shift.low(fine_bits), sign, sign,
                                                flipped.width() + (1 << fine_bits) - 1);
  std::vector<Placement> placements;
  for (int coarse = least >> fine_bits; coarse <= shift.range().hi >> fine_bits; ++coarse) {
    const Expr select =
        lane.wire(fmt::format("at{}", coarse << fine_bits), equal(shift.from(fine_bits), coarse));
    placements.push_back({select, (coarse << fine_bits) - least});
  }
  return place(fine, placements, sign, width);
}

struct Signed {
  Expr word;  // in one's complement
  Expr sign;
};

Signed multiply_magnitudes(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  const int width = product_bits(config);
  const Expr sign = lane.wire("sign", (a.at("sign") ^ b.at("sign")) & sign_counts(config, a, b));
  const Expr magnitude = multiply(lane, "unshifted", a.at("significand"), b.at("significand"));
  if (lane_kind(config) == LaneKind::floats)
    return {shift_by_exponents(lane, magnitude ^ sign, sign, a.at("binade") + b.at("binade"), width), sign};
  const auto has_one_binade = [](const auto& operand) {
    return greatest_of(operand.formats(), greatest_exponent) == 1;
  };
  if (has_one_binade(detail::operand_a(config)) && has_one_binade(detail::operand_b(config)))
    return {magnitude ^ sign, sign};
  return {shift_by_binades(lane, magnitude, a.at("binade_one_hot"), b.at("binade_one_hot"), width) ^ sign,
          sign};
}

Signed multiply_mixed(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  const Expr value = a.at("significand");
  lane.comment("An integer's significand has its own sign. A float's sign negates the Booth digits.");
  const Expr negates = lane.wire("negates", a.at("sign") ^ b.at("sign"));
  const Expr sign =
      lane.wire("sign", (negates ^ value.is_negative() ^ b.at("is_below_zero")) & sign_counts(config, a, b));
  const Expr minus = lane.wire("minus", b.at("minus") ^ negates);
  BitHeap heap(lane, "col", significand_product_bits(config, false));
  explain_heaps(lane, "col");
  for (int digit = 0; digit < minus.width(); ++digit) {
    const Expr chosen = (concat({value.is_negative(), value}) & b.at("once")[digit]) |
                        (concat({value, 0}) & b.at("twice")[digit]);
    const Expr row = lane.wire(fmt::format("row{}", digit), chosen ^ minus[digit]);
    for (int bit = 0; bit < row.width(); ++bit) {
      if (value.is_signed() && bit + 1 == row.width()) {
        heap.subtract(row[bit], 2 * digit + bit);
      } else {
        heap.add(row[bit], 2 * digit + bit);
      }
    }
    if (!value.is_signed()) heap.subtract(minus[digit], 2 * digit + row.width());
    heap.add(minus[digit], 2 * digit);
  }
  heap.subtract(sign, 0);  // which leaves a negative product in one's complement
  const Expr product = lane.wire("unshifted", heap.ripple_sum());
  const int shifted_bits = significand_product_bits(config, true);
  const Expr word = shift_by_exponents(lane, product.low(shifted_bits), sign, a.at("binade") + b.at("binade"),
                                       product_bits(config));
  if (shifted_bits == product.width()) return {word, sign};
  const Expr shifted = lane.wire("shifted", word);
  lane.comment("Only two integers fill the product's top bits, and they are never shifted.");
  const Expr top = lane.wire("top_bits", product.from(shifted_bits) ^ sign);
  return {concat({shifted.from(product.width()), shifted.slice(shifted_bits, top.width()) ^ top,
                  shifted.low(shifted_bits)}),
          sign};
}

}  // namespace

int product_bits(Config config) {
  config.block_size = 1;
  return dot_sum_bits(config) - 1;
}

Product ones_complement_product(const Expr& word, const Expr& sign) {
  return {{{"product", described(word, "the product's magnitude, inverted if negative")},
           {"negative", described(sign, "the product's sign"), 0, word.width()}}};
}

Expr sign_counts(const Config& config, const Bundle& a, const Bundle& b) {
  return config.zero_gating ? ~(a.at("zero") | b.at("zero")) : Expr(1);
}

Expr are_nonzero(const Bundle& elements) {
  return elements.contains("zero") ? ~elements.at("zero") : elements.at("is_nonzero");
}

Product special_product(Module& lane, const Bundle& a, const Bundle& b, const Expr& sign) {
  const Expr is_infinite = lane.wire("is_infinite", a.at("infinite") | b.at("infinite"));
  return {{},
          (a.at("infinite") & b.at("zero")) | (b.at("infinite") & a.at("zero")),
          is_infinite & ~sign,
          is_infinite & sign};
}

Bundle decode_element(Module& module, const Config& config, Side side, const FormatChoice& choice,
                      const Expr& code) {
  const LaneKind kind = lane_kind(config);
  if (kind == LaneKind::sparse) return decode_sparse(code);
  if (kind == LaneKind::one_hot) return decode_one_hot(code);
  if (kind == LaneKind::table) return decode_for_table(module, config, side, code);
  if (kind == LaneKind::integers) {
    if (side == Side::a)
      return {{"value", described(code, "the element, in two's complement")},
              {"zero", described(~any(code), "it is zero")},
              {"nan", 0}};
    Bundle digits = recode_integer(code);
    digits["zero"] = 0;  // its digits already choose nothing
    return digits;
  }
  const Element element = unpack_element(
      module, choice, code, kind == LaneKind::mixed ? Integers::as_they_are : Integers::magnitude);
  const Expr significand =
      choice.is_fixed() ? element.significand : module.wire("chosen_significand", element.significand);
  const Expr& binade = element.exponent;
  Bundle decoded{{"sign", described(element.sign, "the element's sign")},
                 {"nan", described(element.is_nan, "it is NaN")},
                 {"infinite", described(element.is_infinite, "it is infinite")},
                 {"zero", described(~any(significand), "it is zero")}};
  if (kind == LaneKind::mixed && side == Side::b) {
    decoded.merge(recode_integer(significand.is_signed() ? significand : concat({0, significand})));
    decoded["is_below_zero"] = described(significand.is_negative(), "it is a negative integer");
  } else {
    decoded["significand"] =
        described(significand, significand.is_signed() ? "its significand, or an integer in two's complement"
                                                       : "its significand, with the hidden bit");
  }
  if (kind == LaneKind::few_binades) {
    decoded["binade_one_hot"] = described(concat({equal(binade, 3), equal(binade, 2), ~any(binade.from(1))}),
                                          "bit n: its exponent field is n + 1; a subnormal's counts as 1");
  } else {
    decoded["binade"] = described(binade, "its exponent field, or 1 for a subnormal");
  }
  return decoded;
}

Product multiply_elements(Module& lane, const Config& config, const Bundle& a, const Bundle& b) {
  const LaneKind kind = lane_kind(config);
  if (kind == LaneKind::integers) return multiply_integers(lane, config, a, b);
  if (kind == LaneKind::sparse) return multiply_sparse(lane, a, b);
  if (kind == LaneKind::one_hot) return multiply_one_hot(lane, a, b);
  if (kind == LaneKind::table) return multiply_by_table(lane, config, a, b);
  lane.explain(
      "An element is significand * 2^(binade - 1) times its format's smallest value. The product is exact, "
      "in units of the two smallest values, and in one's complement: the adder tree completes the negation.");
  const auto [word, sign] =
      (kind == LaneKind::mixed ? multiply_mixed : multiply_magnitudes)(lane, config, a, b);
  Product product = special_product(lane, a, b, sign);
  product.terms = ones_complement_product(word, sign).terms;
  return product;
}

}  // namespace mxhw::gen
