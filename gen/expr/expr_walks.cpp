// Walks over an expression's tree.
#include <algorithm>

#include "gen/expr/expr.hpp"

namespace mxhw::gen {

Expr wire_bits(int wire, int lsb, int width) {
  return Expr({.op = Op::wire, .width = width, .range = full_range(width, false), .value = wire, .lsb = lsb});
}

void for_each_node(const Expr& x, const std::function<void(const Expr&)>& visit) {
  if (!x) return;
  visit(x);
  for (const Expr& operand : x->operands) for_each_node(operand, visit);
}

Expr rewired(const Expr& x, const std::function<Expr(int, int, int)>& replace) {
  if (!x) return x;
  if (x->op == Op::wire) return with_range(replace(static_cast<int>(x->value), x->lsb, x.width()), x.range());
  Node node = *x;
  for (Expr& operand : node.operands) operand = rewired(operand, replace);
  return Expr(node);
}

bool same(const Expr& a, const Expr& b) {
  return a->op == b->op && a.width() == b.width() && a->value == b->value && a->lsb == b->lsb &&
         std::ranges::equal(a->operands, b->operands, same);
}

bool is_wiring(const Expr& x) {
  if (x->op == Op::concat || x->op == Op::repeat) return std::ranges::all_of(x->operands, is_wiring);
  return x->op == Op::constant || x->op == Op::wire;
}

}  // namespace mxhw::gen
