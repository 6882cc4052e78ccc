#include "gen/units/dot.hpp"

#include <fmt/format.h>

#include "gen/arith/bit_heap.hpp"
#include "gen/units/counts.hpp"
#include "gen/units/units.hpp"

namespace mxhw::gen {
namespace {

// Counting the signs once, and using the count twice, saves a full adder in every lane.
void add_signs(Module& tree, BitHeap& heap, const Term& term, const Expr& signs) {
  BitHeap counter(tree, "signs", width_of({0, signs.width()}));
  counter.add(signs, 0);
  tree.comment(
      "Count the negative products. Each lacks a 1 at the bottom and its sign at the top, so the count is "
      "added at the one and subtracted at the other.");
  const Expr count = counter.ripple_sum();
  for (int bit = 0; bit < count.width(); ++bit) {
    heap.add(count[bit], term.column + bit);
    heap.subtract(count[bit], term.negative_column + bit);
  }
}

Expr add_terms(Module& parent, const Config& config, const std::vector<Term>& terms,
               const std::vector<Expr>& lanes) {
  Module tree = parent.instantiate("tree", "adds a block's products exactly", Part::tree);
  explain_heaps(tree, "col");
  BitHeap heap(tree, "col", dot_sum_bits(config));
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
      if (term.word.is_signed() && bit + 1 == term.word.width()) {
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

Bundle decode_blocks(Module& parent, const Config& config, Side side, const Expr& elements, int blocks) {
  const std::string prefix = side == Side::a ? "a_" : "b_";
  Module block =
      blocks == 1 ? parent
                  : parent.instantiate(
                        prefix + "block", "decodes one block's elements, once for all the cells that use it",
                        Part::multipliers, side == Side::a ? row_count(blocks) : column_count(blocks));
  const Expr codes = blocks == 1 ? elements : block.input_item("codes", elements);
  Module element = block.instantiate(prefix + "decode", "prepares one element for the multipliers",
                                     Part::multipliers, block_size(config.block_size));
  Bundle decoded = outputs(element, decode_element(element, config, side, element.input_item("code", codes)));
  decoded["nan"] = block.wire(blocks == 1 ? prefix + "has_nan" : "has_nan",
                              described(any(decoded["nan"]), "the block has a NaN"));
  return blocks == 1 ? decoded : outputs(block, decoded);
}

BlockSum sum_products(Module& parent, const Config& config, Bundle a, Bundle b) {
  const Expr has_nan = a.extract("nan").mapped() | b.extract("nan").mapped();
  Module lane = parent.instantiate("lane", "multiplies one pair of elements", Part::multipliers,
                                   block_size(config.block_size));
  const Bundle a_element = input_items(lane, "a_", a);
  const Product product = multiply_elements(lane, config, a_element, input_items(lane, "b_", b));

  std::vector<Expr> lanes;
  lanes.reserve(product.terms.size());
  for (const Term& term : product.terms) lanes.push_back(lane.output(term.name, term.word));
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
  return {add_terms(parent, config, product.terms, lanes), status};
}

void build_dot(Module& top, const Config& config) {
  top.explain(
      "out_sum = the sum over i of a_elems[i] * b_elems[i], with no rounding and no scales. It means nothing "
      "while a flag is set.");
  const Bundle a = decode_blocks(top, config, Side::a, top.top_input("a_elems"), 1);
  const Bundle b = decode_blocks(top, config, Side::b, top.top_input("b_elems"), 1);
  const BlockSum block = sum_products(top, config, a, b);
  top.top_output("out_sum", block.sum);
  top.top_output("out_flags", block.status.resolved(top).flags());
}

}  // namespace mxhw::gen
