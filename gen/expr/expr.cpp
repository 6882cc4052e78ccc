// Constants, slices, concatenations and bitwise logic. Each folds what it can, so that one description of a
// unit serves every configuration without printing dead or constant logic.
#include "gen/expr/expr.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>

namespace mxhw::gen {
namespace {

Node unsigned_node(Op op, int width, std::vector<Expr> operands) {
  return {.op = op, .width = width, .range = full_range(width, false), .operands = std::move(operands)};
}

bool is_constant(const Expr& x) { return x->op == Op::constant; }

Expr slice_of_concat(const Expr& x, int lsb, int width) {
  std::vector<Expr> parts;
  int end = x.width();
  for (const Expr& part : x->operands) {
    const int start = end - part.width();
    const int first = std::max(start, lsb);
    const int last = std::min(end, lsb + width);
    if (first < last) parts.push_back(part.slice(first - start, last - first));
    end = start;
  }
  return concat(parts);
}

// The two as one part, or nothing.
Expr join(const Expr& upper, const Expr& lower) {
  const int width = upper.width() + lower.width();
  if (upper.is_zero() && lower.is_zero()) return zeros(width);
  if (is_constant(upper) && is_constant(lower) && width <= max_ranged_width) {
    return bits(upper.range().lo << lower.width() | lower.range().lo, width);
  }
  if (upper->op == Op::wire && lower->op == Op::wire && upper->value == lower->value &&
      upper->lsb == lower->lsb + lower.width()) {
    Node node = unsigned_node(Op::wire, width, {});
    node.value = lower->value;
    node.lsb = lower->lsb;
    return Expr(node);
  }
  return {};
}

void append_part(std::vector<Expr>& parts, const Expr& part) {
  if (part.width() == 0) return;
  if (part->op == Op::concat) {
    for (const Expr& inner : part->operands) append_part(parts, inner);
    return;
  }
  const Expr next = as_unsigned(part);
  const Expr joined = parts.empty() ? Expr() : join(parts.back(), next);
  if (joined) parts.pop_back();
  parts.push_back(joined ? joined : next);
}

Expr bitwise(Op op, Expr a, Expr b) {
  if (a.width() == 1) a = repeat(a, b.width());
  if (b.width() == 1) b = repeat(b, a.width());
  expect(a.width() == b.width(), "bitwise operands differ in width");
  if (a.is_zero() || a.is_ones()) std::swap(a, b);
  if (b.is_zero()) return op == Op::bit_and ? b : as_unsigned(a);
  if (b.is_ones() && op == Op::bit_xor) return ~a;
  if (b.is_ones()) return op == Op::bit_or ? b : as_unsigned(a);
  if (a->op == Op::invert && b->op == Op::invert) {
    if (op == Op::bit_xor) return ~a ^ ~b;
    return op == Op::bit_and ? ~(~a | ~b) : ~(~a & ~b);
  }
  return Expr(unsigned_node(op, a.width(), {a, b}));
}

}  // namespace

void expect(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("generator fault: ") + what);
}

int width_of(Range range) {
  const auto magnitude_bits = [](std::int64_t value) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)));
  };
  if (range.lo >= 0) return std::max(1, magnitude_bits(range.hi));
  return 1 + std::max(magnitude_bits(range.lo), magnitude_bits(range.hi));
}

Range full_range(int width, bool is_signed) {
  const std::int64_t size = std::int64_t{1} << std::min(width, max_ranged_width);
  return is_signed ? Range{-size / 2, size / 2 - 1} : Range{0, size - 1};
}

Expr::Expr(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
Expr::Expr(std::int64_t value) : Expr(with_range(bits(value, width_of({value, value})), {value, value})) {}

int Expr::width() const { return node_->width; }
Range Expr::range() const { return node_->range; }
bool Expr::is_zero() const { return node_->op == Op::constant && node_->value == 0; }
bool Expr::is_ones() const { return node_->op == Op::constant && node_->value == -1; }

Expr Expr::slice(int lsb, int width) const {
  expect(lsb >= 0 && width >= 0 && lsb + width <= this->width(), "slice out of bounds");
  if (width == 0) return zeros(0);
  if (width == this->width()) return as_unsigned(*this);
  const std::vector<Expr>& operands = node_->operands;
  const auto part = [&](int index) { return operands[index].slice(lsb, width); };
  Node node = unsigned_node(node_->op, width, {});
  switch (node_->op) {
    case Op::constant:
      return labelled(bits(node_->value >> std::min(lsb, 63), width),
                      lsb == 0 && width > 1 ? node_->label : nullptr);
    case Op::wire:
      node.value = node_->value;
      node.lsb = node_->lsb + lsb;
      return Expr(node);
    case Op::concat:
      return slice_of_concat(*this, lsb, width);
    case Op::repeat:
      return repeat(operands[0], width);
    case Op::invert:
      return ~part(0);
    case Op::mux:
      return mux(operands[0], part(1), part(2));
    case Op::add:
    case Op::subtract:
      expect(lsb == 0, "the upper bits of a sum need a wire");
      node.operands = {part(0), part(1)};
      return Expr(node);
    default:
      return bitwise(node_->op, part(0), part(1));
  }
}

Expr bits(std::int64_t value, int width) {
  Node node = unsigned_node(Op::constant, width, {});
  if (width > max_ranged_width) {
    expect(value >= -1, "a wide constant is all ones or positive");
    node.value = value;
  } else if (width > 0) {
    const std::int64_t pattern = value & node.range.hi;
    node.value = pattern >> (width - 1) != 0 ? pattern - node.range.hi - 1 : pattern;
    node.range = {pattern, pattern};
  }
  return Expr(node);
}

Expr labelled(const Expr& x, std::shared_ptr<const Label> label) {
  Node node = *x;
  node.label = std::move(label);
  return Expr(node);
}

Expr named(const std::string& name, const Expr& constant, const std::string& meaning) {
  return labelled(constant, std::make_shared<const Label>(Label{name, meaning}));
}

Expr described(const Expr& x, const std::string& meaning) {
  return is_constant(x) ? x : named("", x, meaning);
}

std::string meaning_of(const Expr& x) { return x->label ? x->label->meaning : ""; }

Expr concat(const std::vector<Expr>& top_down) {
  std::vector<Expr> parts;
  for (const Expr& part : top_down) append_part(parts, part);
  if (parts.size() < 2) return parts.empty() ? zeros(0) : parts[0];
  int width = 0;
  for (const Expr& part : parts) width += part.width();
  Node node = unsigned_node(Op::concat, width, parts);
  if (width > max_ranged_width) return Expr(node);
  node.range = {};
  for (const Expr& part : parts) {
    node.range.lo = (node.range.lo << part.width()) + part.range().lo;
    node.range.hi = (node.range.hi << part.width()) + part.range().hi;
  }
  return Expr(node);
}

Expr repeat(const Expr& bit, int count) {
  expect(bit.width() == 1 && count >= 0, "only a single bit repeats");
  if (count == 1) return as_unsigned(bit);
  if (count == 0 || is_constant(bit)) return bits(bit.is_ones() ? -1 : 0, count);
  return Expr(unsigned_node(Op::repeat, count, {bit}));
}

Expr operator~(const Expr& x) {
  if (is_constant(x)) return bits(~x->value, x.width());
  if (x->op == Op::invert) return as_unsigned(x->operands[0]);
  return Expr(unsigned_node(Op::invert, x.width(), {x}));
}

Expr operator&(const Expr& a, const Expr& b) { return bitwise(Op::bit_and, a, b); }
Expr operator|(const Expr& a, const Expr& b) { return bitwise(Op::bit_or, a, b); }
Expr operator^(const Expr& a, const Expr& b) { return bitwise(Op::bit_xor, a, b); }

Expr any(const Expr& x) {
  if (is_constant(x)) return bits(x.is_zero() ? 0 : 1, 1);
  if (x->op == Op::concat && x->operands.back().is_zero()) return any(x.from(x->operands.back().width()));
  return x.width() == 1 ? as_unsigned(x) : Expr(unsigned_node(Op::any, 1, {x}));
}

Expr all(const Expr& x) {
  if (is_constant(x)) return bits(x.is_ones() || x.width() == 0 ? 1 : 0, 1);
  return x.width() == 1 ? as_unsigned(x) : Expr(unsigned_node(Op::all, 1, {x}));
}

}  // namespace mxhw::gen
