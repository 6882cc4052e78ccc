// The operations that read words as numbers, and so follow their ranges.
#include <algorithm>

#include "gen/expr/expr.hpp"

namespace mxhw::gen {
namespace {

Range hull(Range a, Range b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }

// The width at which both keep their values and read the same way.
int common_width(const Expr& a, const Expr& b) {
  return std::max({a.width(), b.width(), width_of(hull(a.range(), b.range()))});
}

Expr lossless(Op op, const Expr& a, const Expr& b, Range range) {
  expect(std::max(a.width(), b.width()) < max_ranged_width, "too wide for lossless arithmetic");
  if (range.lo == range.hi) return labelled(range.lo, b->op == Op::constant ? b->label : nullptr);
  if (b.is_zero()) return a;
  const int width = std::max({a.width(), b.width(), width_of(range)});
  return Expr({.op = op,
               .width = width,
               .range = range,
               .operands = {resize(a, width), resize(b, width)},
               .lossless = true});
}

Expr comparison(Op op, const Expr& a, const Expr& b) {
  const int width = common_width(a, b);
  return Expr({.op = op, .width = 1, .range = {0, 1}, .operands = {resize(a, width), resize(b, width)}});
}

// Successive constants become one.
Expr offset(const Expr& x, std::int64_t amount, std::shared_ptr<const Label> label) {
  const bool is_sum = x->lossless && x->op != Op::mux;
  if (is_sum && x->operands[1]->op == Op::constant) {
    const Expr& earlier = x->operands[1];
    const std::int64_t total = amount + (x->op == Op::add ? earlier.range().lo : -earlier.range().lo);
    return offset(x->operands[0], total, label ? label : earlier->label);
  }
  return lossless(amount < 0 ? Op::subtract : Op::add, x, labelled(std::abs(amount), std::move(label)),
                  {x.range().lo + amount, x.range().hi + amount});
}

std::shared_ptr<const Label> as_subtracted(const std::shared_ptr<const Label>& label) {
  return label ? std::make_shared<const Label>(Label{label->name, label->meaning, true}) : nullptr;
}

}  // namespace

Expr with_range(const Expr& x, Range range) {
  Node node = *x;
  node.lossless = false;
  node.range = range;
  if (node.op == Op::constant && node.width <= max_ranged_width) {
    const std::int64_t value = range.lo < 0 ? node.value : bits(node.value, node.width).range().lo;
    node.range = {value, value};
  }
  return Expr(node);
}

Expr resize(const Expr& x, int width) {
  if (width == x.width()) return x;
  if (width < x.width()) return x.low(width);
  if (!x->lossless) {
    return labelled(with_range(concat({repeat(x.is_negative(), width - x.width()), x}), x.range()), x->label);
  }
  Node node = *x;
  node.width = width;
  for (std::size_t i = node.op == Op::mux ? 1 : 0; i < node.operands.size(); ++i) {
    node.operands[i] = resize(node.operands[i], width);
  }
  return Expr(node);
}

Expr within(const Expr& x, Range range) { return with_range(resize(x, width_of(range)), range); }

Expr mux(const Expr& select, const Expr& if_true, const Expr& if_false) {
  expect(select.width() == 1, "a mux selects by one bit");
  const int width = common_width(if_true, if_false);
  Expr a = resize(if_true, width);
  const Expr b = resize(if_false, width);
  if (select->op == Op::constant || width == 0) return select.is_zero() ? b : a;
  if (a->op == Op::constant && b->op == Op::constant && a->value == b->value) return a;
  return Expr({.op = Op::mux,
               .width = width,
               .range = hull(a.range(), b.range()),
               .operands = {select, a, b},
               .lossless = true});
}

Expr operator+(const Expr& a, const Expr& b) {
  if (a.is_zero()) return b;
  if (b->op == Op::constant) return offset(a, b.range().lo, b->label);
  return lossless(Op::add, a, b, {a.range().lo + b.range().lo, a.range().hi + b.range().hi});
}

Expr operator-(const Expr& a, const Expr& b) {
  if (b->op == Op::constant) return offset(a, -b.range().lo, as_subtracted(b->label));
  return lossless(Op::subtract, a, b, {a.range().lo - b.range().hi, a.range().hi - b.range().lo});
}

Expr wrapping_add(const Expr& a, const Expr& b) {
  const int width = std::max(a.width(), b.width());
  if (a.is_zero() || b.is_zero()) return as_unsigned(resize(a.is_zero() ? b : a, width));
  return Expr({.op = Op::add,
               .width = width,
               .range = full_range(width, false),
               .operands = {resize(a, width), resize(b, width)}});
}

Expr less(const Expr& a, const Expr& b) {
  if (a.range().hi < b.range().lo) return 1;
  if (a.range().lo >= b.range().hi) return 0;
  return comparison(Op::less, a, b);
}

Expr equal(const Expr& a, const Expr& b) {
  if (a.range().hi < b.range().lo || b.range().hi < a.range().lo) return 0;
  if (a->op == Op::constant && b->op == Op::constant) return 1;
  return comparison(Op::equal, a, b);
}

Expr minimum(const Expr& a, const Expr& b) {
  return within(mux(less(b, a), b, a),
                {std::min(a.range().lo, b.range().lo), std::min(a.range().hi, b.range().hi)});
}

Expr maximum(const Expr& a, const Expr& b) {
  return within(mux(less(a, b), b, a),
                {std::max(a.range().lo, b.range().lo), std::max(a.range().hi, b.range().hi)});
}

}  // namespace mxhw::gen
