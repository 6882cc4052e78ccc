#include "gen/units/dot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/arith/bit_heap.hpp"
#include "gen/arith/booth.hpp"
#include "gen/units/counts.hpp"
#include "gen/units/units.hpp"

namespace mxhw::gen {
namespace {

// Narrow products leave most of a wide tree idle, so a second block's take the top columns of the same words.
int second_column(const Config& config) {
  const Config second = second_blocks(config);
  return std::max(product_bits(config) - product_bits(second), dot_sum_bits(second) + 1);
}

// Takes the names with this prefix out of the bundle.
Bundle take_prefixed(Bundle& bundle, const std::string& prefix) {
  Bundle taken;
  for (const auto& [name, value] : bundle) {
    if (name.starts_with(prefix)) taken[name.substr(prefix.size())] = value;
  }
  std::erase_if(bundle, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  return taken;
}

// Every lane's word and sign, for the second blocks.
Bundle multiply_second_blocks(Module& parent, const Config& config, Bundle& a, Bundle& b) {
  Module lane = parent.instantiate("second_lane", "multiplies one pair of the second blocks' MXFP4 elements",
                                   Part::multipliers, block_size(config.block_size));
  const Bundle a_element = input_items(lane, "a_", take_prefixed(a, "second_"));
  const Product product = multiply_elements(lane, second_blocks(config), a_element,
                                            input_items(lane, "b_", take_prefixed(b, "second_")));
  return outputs(lane, {{"product", product.terms[0].word}, {"negative", product.terms[1].word}});
}

// A word in one's complement may be cut in two, each part with the sign. So the upper part can be another
// product.
std::vector<Term> with_second_product(Module& lane, const Config& config, const std::vector<Term>& terms,
                                      const Bundle& second, const Expr& has_two_blocks) {
  const int column = second_column(config);
  const int width = column + second.at("product").width();
  const Expr& sign = terms[1].word;
  const Expr own =
      lane.wire("own_product", concat({repeat(sign, width - terms[0].word.width()), terms[0].word}));
  const Expr word = concat({mux(has_two_blocks, second.at("product"), own.from(column)), own.low(column)});
  return {{"product",
           described(word,
                     "the product's magnitude, inverted if negative; any second product is in the top bits")},
          {"negative", sign, 0, column},
          {"upper_negative",
           described(mux(has_two_blocks, second.at("negative"), sign), "the sign of those top bits"), column,
           width}};
}

// Counting the signs once, and using the count twice, saves a full adder in every lane.
void add_signs(Module& tree, BitHeap& heap, const Term& term, const Expr& signs) {
  BitHeap counter(tree, term.column == 0 ? "signs" : "upper_signs", width_of({0, signs.width()}));
  counter.add(signs, 0);
  tree.comment(
      "Count the negative products. Each lacks a 1 at the bottom and its sign at the top, so the count is "
      "added at the one and subtracted at the other.");
  // A count that is left in two rows is ready several adders sooner.
  for (const Expr& count : counter.rows(tree.target().is_timed() ? 2 : 1)) {
    for (int bit = 0; bit < count.width(); ++bit) {
      heap.add(count[bit], term.column + bit);
      heap.subtract(count[bit], term.negative_column + bit);
    }
  }
}

Expr add_terms(Module& parent, const Config& config, const std::vector<Term>& terms,
               const std::vector<Expr>& lanes, const Expr& has_two_blocks) {
  Module tree = parent.instantiate("tree", "adds a block's products exactly", Part::tree);
  explain_heaps(tree, "col");
  const int second_bits =
      has_two_blocks.is_zero() ? 0 : second_column(config) + dot_sum_bits(second_blocks(config));
  BitHeap heap(tree, "col", std::max(dot_sum_bits(config), second_bits));
  if (!has_two_blocks.is_zero()) {
    tree.explain(
        "Where a beat has two blocks, the second's sum is in the top columns. A one just below them keeps "
        "the first's from borrowing.");
    heap.add(tree.input("has_two_blocks", has_two_blocks), second_column(config) - 1);
  }
  for (std::size_t index = 0; index < terms.size(); ++index) {
    const Term& term = terms[index];
    const Expr words = tree.input(term.name, lanes[index]);
    if (term.negative_column > 0) {
      add_signs(tree, heap, term, words);
      continue;
    }
    for (int bit = 0; bit < term.word.width(); ++bit) {
      const Expr column =
          tree.column(fmt::format("{}_bit{}", term.name, bit), words, block_size(config.block_size), bit);
      if (term.is_in_base_minus_two ? bit % 2 == 1 : term.word.is_signed() && bit + 1 == term.word.width()) {
        heap.subtract(column, term.column + bit);
      } else {
        heap.add(column, term.column + bit);
      }
    }
  }
  return tree.output(
      "sum", described(as_signed(heap.prefix_sum()), "the sum of the block's products, in two's complement"));
}

}  // namespace

Bundle decode_blocks(Module& parent, const Config& config, Side side, const FormatChoice& choice,
                     const Expr& elements, int blocks) {
  const std::string prefix = side == Side::a ? "a_" : "b_";
  Module block =
      blocks == 1 ? parent
                  : parent.instantiate(
                        prefix + "block", "decodes one block's elements, once for all the cells that use it",
                        Part::multipliers, side == Side::a ? row_count(blocks) : column_count(blocks));
  const Expr codes = blocks == 1 ? elements : block.input_item("codes", elements);
  Module element = block.instantiate(prefix + "decode", "prepares one element for the multipliers",
                                     Part::multipliers, block_size(config.block_size));
  const FormatChoice own = (blocks == 1 ? choice : choice.inside(block)).inside(element);
  Bundle decoded =
      outputs(element, decode_element(element, config, side, own, element.input_item("code", codes)));
  if (config.double_rate) {
    Module second =
        block.instantiate(prefix + "second_decode", "prepares the MXFP4 element in an item's upper bits",
                          Part::multipliers, block_size(config.block_size));
    const Expr code = second.input_item("code", codes).top(mxfp4.bits);
    for (const auto& [name, value] :
         outputs(second, decode_element(second, second_blocks(config), side, FormatChoice(mxfp4), code)))
      decoded["second_" + name] = value;
  }
  decoded["nan"] = block.wire(blocks == 1 ? prefix + "has_nan" : "has_nan",
                              described(any(decoded["nan"]), "the block has a NaN"));
  return blocks == 1 ? decoded : outputs(block, decoded);
}

Status block_status(Module& parent, Module& lane, const Product& product, const Expr& has_nan) {
  Status status;
  status.nan = parent.wire(
      "block_nan",
      has_nan | any(lane.output("nan", described(product.nan, "the product is infinity times zero"))));
  status.positive_infinity =
      parent.wire("block_pos_inf",
                  any(lane.output("pos_inf", described(product.positive_infinity, "the product is +Inf"))));
  status.negative_infinity =
      parent.wire("block_neg_inf",
                  any(lane.output("neg_inf", described(product.negative_infinity, "the product is -Inf"))));
  return status;
}

BlockSum sum_products(Module& parent, const Config& config, Bundle a, Bundle b, const Expr& has_two_blocks) {
  const Expr has_nan = a.extract("nan").mapped() | b.extract("nan").mapped();
  const Bundle second = config.double_rate ? multiply_second_blocks(parent, config, a, b) : Bundle();
  Module lane = parent.instantiate("lane", "multiplies one pair of elements", Part::multipliers,
                                   block_size(config.block_size));
  const Bundle a_element = input_items(lane, "a_", a);
  Product product = multiply_elements(lane, config, a_element, input_items(lane, "b_", b));
  if (config.double_rate) {
    const Bundle own_second = input_items(lane, "second_", second);
    product.terms = with_second_product(lane, config, product.terms, own_second,
                                        lane.input("has_two_blocks", has_two_blocks));
  }

  std::vector<Expr> lanes;
  lanes.reserve(product.terms.size());
  for (const Term& term : product.terms) lanes.push_back(lane.output(term.name, term.word));
  const Status status = block_status(parent, lane, product, has_nan);
  const Expr sum = add_terms(parent, config, product.terms, lanes, has_two_blocks);
  if (!config.double_rate) return {sum, status};
  const int bits = dot_sum_bits(second_blocks(config));
  const Expr upper = mux(has_two_blocks, repeat(sum[bits - 1], dot_sum_bits(config) - bits),
                         sum.slice(bits, dot_sum_bits(config) - bits));
  const Expr first =
      parent.wire("first_sum", described(as_signed(concat({upper, sum.low(bits)})), meaning_of(sum)));
  const Expr masked = as_signed(sum.slice(second_column(config), bits) & has_two_blocks);
  return {first, status,
          parent.wire("second_sum", described(masked, "the same for the second blocks, or 0"))};
}

Expr times_significands(Module& cell, const std::string& name, const Config& config, const Expr& block_sum,
                        const ScaleValue& a, const ScaleValue& b) {
  if (a.fraction.width() + b.fraction.width() == 0) return block_sum;
  Module module = cell.instantiate(name, "multiplies a block's sum by the significands of its two scales",
                                   Part::scale_path);
  const Expr of_a = concat({module.input("a_leading", a.leading), module.input("a_fraction", a.fraction)});
  const Expr of_b = concat({module.input("b_leading", b.leading), module.input("b_fraction", b.fraction)});
  const Expr factor = multiply(module, "factor", of_a, of_b);
  const Expr sum = module.input("sum", block_sum);
  return module.output("weighed",
                       described(multiply_signed(module, "product", sum, factor, detail::term_bits(config)),
                                 "the block's sum times the significands, in two's complement"));
}

Config second_blocks(const Config& config) {
  Config second = detail::chosen_formats(config, 0, 0);
  second.format_b = second.format = mxfp4;
  second.zero_gating = false;  // its lanes must give one's complement
  return second;
}

void build_dot(Module& top, const Config& any_config) {
  Config config = any_config;
  config.double_rate = false;  // which is for the units with scales
  config.acc = Config{}.acc;
  config.rows = config.cols = 1;
  top.explain(
      "out_sum = the sum over i of a_elems[i] * b_elems[i], with no rounding and no scales. It means nothing "
      "while a flag is set.");
  const Bundle a = decode_blocks(top, config, Side::a, FormatChoice(top, detail::operand_a(config), "a_"),
                                 top.top_data("a_elems"), 1);
  const Bundle b = decode_blocks(top, config, Side::b, FormatChoice(top, detail::operand_b(config), "b_"),
                                 top.top_data("b_elems"), 1);
  const BlockSum block = sum_products(top, config, a, b);
  top.top_output("out_sum", block.sum);
  top.top_output("out_flags", block.status.resolved(top).flags());
}

}  // namespace mxhw::gen
