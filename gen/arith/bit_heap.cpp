#include "gen/arith/bit_heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mxhw::gen {
namespace {

Expr in_polarity(const Expr& bits, int column) { return column % 2 == 1 ? ~bits : bits; }

// Dadda's bound: the height that a level must reach for the tree to be as shallow as it can be.
int height_after_level(int height) {
  int reachable = 2;
  while (reachable * 3 / 2 < height) reachable = reachable * 3 / 2;
  return reachable;
}

}  // namespace

BitHeap::BitHeap(const Module& module, std::string name, int width)
    : module_(module), name_(std::move(name)), columns_(width) {}

void explain_heaps(Module& module, const std::string& name) {
  module.explain(
      fmt::format("Bits of equal weight are added by full adders, level by level: {0}C_lL are those of "
                  "weight 2^C at level L. "
                  "Odd columns are active low, which saves an inverter on every carry.",
                  name));
}

void BitHeap::add(const Expr& bits, int column) {
  if (bits.is_zero() || column >= static_cast<int>(columns_.size())) return;
  columns_[column].push_back({in_polarity(bits, column), module_.arrival(bits)});
}

// -b is ~b - 1, and all the -1s fold into one constant, so nothing is ever sign-extended.
void BitHeap::subtract(const Expr& bits, int column) {
  if (bits.is_zero()) return;
  add(~bits, column);
  constant_ -= static_cast<decltype(constant_)>(bits.width()) << column;
}

int BitHeap::height(const Column& column) {
  int total = 0;
  for (const Piece& piece : column) total += piece.bits.width();
  return total;
}

int BitHeap::tallest() const {
  int most = 0;
  for (const Column& column : columns_) most = std::max(most, height(column));
  return most;
}

// Level 1 starts when the median bit arrives. Later bits join at later levels, so they hold up no others.
void BitHeap::start() {
  std::vector<double> arrivals;
  for (const Column& column : columns_) {
    for (const Piece& piece : column) arrivals.insert(arrivals.end(), piece.bits.width(), piece.time);
  }
  std::ranges::sort(arrivals);
  for (int index = 0; index < static_cast<int>(columns_.size()); ++index) {
    for (Piece& piece : columns_[index]) {
      piece.time = 1 + std::max(0.0, std::round((piece.time - arrivals[arrivals.size() / 2]) /
                                                module_.target().delays.full_adder()));
    }
    if ((constant_ >> index & 1) != 0) columns_[index].push_back({in_polarity(1, index), 0});
  }
}

// One half adder for two bits, or a full adder for every three.
void BitHeap::add_adders(const std::string& name, const Expr& bits, int column, int level,
                         std::vector<Column>& next) {
  const auto half_adder = [&] {
    const Expr sum = module_.wire(name + "_sum", in_polarity(bits[0] ^ bits[1], column));
    return std::pair(
        sum, module_.wire(name + "_carry", column % 2 == 1 ? ~(bits[0] | bits[1]) : ~(bits[0] & bits[1])));
  };
  const auto [sum, carry] =
      bits.width() == 2 ? half_adder()
                        : module_.full_adders(name, bits.width() > 3 ? module_.wire(name, bits) : bits);
  next[column].push_back({sum, level + 1.0});
  if (column + 1 < static_cast<int>(next.size())) next[column + 1].push_back({carry, level + 1.0});
}

// A half adder removes no bit, so there is one only where the target needs it or it finishes the lowest
// column.
void BitHeap::compress(int level, int target_height) {
  std::vector<Column> next(columns_.size());
  bool all_below_are_done = true;
  for (int index = 0; index < static_cast<int>(columns_.size()); ++index) {
    Column& column = columns_[index];
    std::ranges::stable_sort(column, {}, &Piece::time);
    std::vector<Expr> ready_parts;  // the earliest lowest, where the adders' slower inputs are
    int waiting = 0;
    for (const Piece& piece : column) {
      if (piece.time <= level) ready_parts.insert(ready_parts.begin(), piece.bits);
      waiting += piece.time <= level ? 0 : piece.bits.width();
    }
    const Expr ready = concat(ready_parts);
    const std::string name = fmt::format("{}{}_l{}", name_, index, level);
    const int spare = ready.width() % 3;
    const int carries = height(next[index]);
    if (ready.width() > 2) add_adders(name, ready.low(ready.width() - spare), index, level, next);

    const bool too_tall = carries + ready.width() / 3 + spare + waiting > target_height;
    if (spare == 2 && (too_tall || (all_below_are_done && height(column) == 2))) {
      add_adders(name + "_half", ready.top(2), index, level, next);
    } else if (spare > 0) {
      next[index].push_back({ready.top(spare), static_cast<double>(level)});
    }
    std::ranges::copy_if(column, std::back_inserter(next[index]),
                         [&](const Piece& piece) { return piece.time > level; });
    all_below_are_done = all_below_are_done && height(column) < 2;
  }
  columns_ = std::move(next);
}

void BitHeap::reduce_to(int rows) {
  start();
  for (int level = 1; tallest() > rows; ++level) {
    if (rows > 1) module_.comment(fmt::format("Level {}: the tallest column has {} bits.", level, tallest()));
    compress(level, rows > 1 ? height_after_level(tallest()) : 2 * tallest());
  }
}

Expr BitHeap::row(int index) const {
  std::vector<Expr> top_down;
  for (int column = static_cast<int>(columns_.size()) - 1; column >= 0; --column) {
    std::vector<Expr> parts;
    for (const Piece& piece : columns_[column]) parts.push_back(piece.bits);
    const Expr bits = concat(parts);
    top_down.push_back(index < bits.width() ? in_polarity(bits[index], column) : zeros(1));
  }
  return concat(top_down);
}

Expr BitHeap::ripple_sum() {
  reduce_to(1);
  return row(0);
}

Expr BitHeap::prefix_sum() {
  reduce_to(2);
  module_.comment("Two rows are left, which one adder joins.");
  const Expr first = module_.wire("row0", row(0));
  return wrapping_add(first, module_.wire("row1", row(1)));
}

Expr multiply(Module& module, const std::string& name, const Expr& a, const Expr& b) {
  if (a.is_ones() && a.width() == 1) return b;
  if (b.is_ones() && b.width() == 1) return a;
  const Range range{0, a.range().hi * b.range().hi};
  module.comment(
      fmt::format("{0}: the sum of the partial products. {0}C_lL adds bits of weight 2^C, which are active "
                  "low where C is odd.",
                  name));
  BitHeap heap(module, name, width_of(range));
  for (int j = 0; j < b.width(); ++j) {
    const Expr partial = module.wire(fmt::format("partial{}", j), a & b[j]);
    for (int i = 0; i < a.width(); ++i) heap.add(partial[i], i + j);
  }
  return module.wire(name, with_range(heap.ripple_sum(), range));
}

}  // namespace mxhw::gen
