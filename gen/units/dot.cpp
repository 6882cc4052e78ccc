#include "gen/units/dot.hpp"

#include <fmt/format.h>

#include "gen/arith/bit_heap.hpp"
#include "gen/units/units.hpp"

namespace mxhw::gen {
namespace {

// Counting the signs once, and using the count twice, saves a full adder in every lane.
void add_signs(Module& tree, BitHeap& heap, const Term& term, const Expr& signs) {
  BitHeap counter(tree, "signs", width_of({0, signs.width()}));
  counter.add(signs, 0);
  tree.comment("Count the negative products, which come in one's complement.");
  const Expr count = counter.ripple_sum();
  for (int bit = 0; bit < count.width(); ++bit) {
    heap.add(count[bit], term.column + bit);
    heap.subtract(count[bit], term.negative_column + bit);
  }
}

Expr add_terms(Module& parent, const Config& config, const std::vector<Term>& terms,
               const std::vector<Expr>& lanes) {
  Module tree = parent.instantiate(
      "tree", "adds the products with full adders, column by column; odd columns are active low", Part::tree);
  BitHeap heap(tree, "col", dot_sum_bits(config));
  for (std::size_t index = 0; index < terms.size(); ++index) {
    const Term& term = terms[index];
    const Expr words = tree.input(term.name, lanes[index]);
    if (term.negative_column > 0) {
      add_signs(tree, heap, term, words);
      continue;
    }
    for (int bit = 0; bit < term.word.width(); ++bit) {
      const Expr column = tree.column(fmt::format("{}_bit{}", term.name, bit), words, config.block_size, bit);
      if (term.word.is_signed() && bit + 1 == term.word.width()) {
        heap.subtract(column, term.column + bit);
      } else {
        heap.add(column, term.column + bit);
      }
    }
  }
  return tree.output("sum", as_signed(heap.prefix_sum()));
}

}  // namespace

Bundle decode_blocks(Module& parent, const Config& config, Side side, const Expr& elements, int blocks) {
  const std::string prefix = side == Side::a ? "a_" : "b_";
  Module block = blocks == 1
                     ? parent
                     : parent.instantiate(prefix + "block", "decodes one block", Part::multipliers, blocks);
  const Expr codes = blocks == 1 ? elements : block.input_item("codes", elements);
  Module element = block.instantiate(prefix + "decode", "prepares one element for the multipliers",
                                     Part::multipliers, config.block_size);
  Bundle decoded = outputs(element, decode_element(element, config, side, element.input_item("code", codes)));
  decoded["nan"] = block.wire(prefix + "has_nan", any(decoded["nan"]));
  return blocks == 1 ? decoded : outputs(block, decoded);
}

BlockSum sum_products(Module& parent, const Config& config, Bundle a, Bundle b) {
  const Expr has_nan = a.extract("nan").mapped() | b.extract("nan").mapped();
  Module lane =
      parent.instantiate("lane", "multiplies one pair of elements", Part::multipliers, config.block_size);
  const Bundle a_element = input_items(lane, "a_", a);
  const Product product = multiply_elements(lane, config, a_element, input_items(lane, "b_", b));

  std::vector<Expr> lanes;
  lanes.reserve(product.terms.size());
  for (const Term& term : product.terms) lanes.push_back(lane.output(term.name, term.word));
  Status status;
  status.nan = parent.wire("block_nan", has_nan | any(lane.output("nan", product.nan)));
  status.positive_infinity =
      parent.wire("block_pos_inf", any(lane.output("pos_inf", product.positive_infinity)));
  status.negative_infinity =
      parent.wire("block_neg_inf", any(lane.output("neg_inf", product.negative_infinity)));
  return {add_terms(parent, config, product.terms, lanes), status};
}

void build_dot(Module& top, const Config& config) {
  const Bundle a = decode_blocks(top, config, Side::a, top.top_input("a_elems"), 1);
  const Bundle b = decode_blocks(top, config, Side::b, top.top_input("b_elems"), 1);
  const BlockSum block = sum_products(top, config, a, b);
  top.top_output("out_sum", block.sum);
  top.top_output("out_flags", block.status.resolved(top).flags());
}

}  // namespace mxhw::gen
