#include "gen/arith/bit_heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace mxhw::gen {
namespace {

// So few bits come from everywhere, and their order in time matters more.
constexpr int most_unsorted = 6;

Expr in_polarity(const Expr& bits, int column) { return column % 2 == 1 ? ~bits : bits; }

// Dadda's bound: the height that a level must reach for the tree to be as shallow as it can be.
int height_after_level(int height) {
  int reachable = 2;
  while (reachable * 3 / 2 < height) reachable = reachable * 3 / 2;
  return reachable;
}

// A row of adders takes a bit from each third of a word, so those three count as neighbours.
std::vector<double> places_along(int width) {
  const int third = width / 3;
  std::vector<double> places;
  places.reserve(width);
  for (int bit = 0; bit < width; ++bit)
    places.push_back(((bit < 3 * third ? bit % third * 3 + bit / third : bit) + 0.5) / width);
  return places;
}

// An order in which each three neighbours stand a third apart, and keep their own order.
std::vector<int> neighbours_in_thirds(const std::vector<double>& places) {
  std::vector<int> by_place(places.size());
  std::iota(by_place.begin(), by_place.end(), 0);
  std::ranges::stable_sort(by_place, {}, [&](int index) { return places[index]; });
  std::vector<int> order = by_place;
  const std::size_t adders = order.size() / 3;
  for (std::size_t adder = 0; adder < adders; ++adder) {
    std::array three{by_place[3 * adder], by_place[3 * adder + 1], by_place[3 * adder + 2]};
    std::ranges::sort(three);
    for (std::size_t pin = 0; pin < three.size(); ++pin) order[pin * adders + adder] = three[pin];
  }
  return order;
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
  columns_[column].push_back({in_polarity(bits, column), module_.arrival(bits), places_along(bits.width())});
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
    if ((constant_ >> index & 1) != 0) columns_[index].push_back({in_polarity(1, index), 0, {1}});
  }
}

// In the order that the adders take them: the earliest lowest, where their slower inputs are. Mapped for
// timing, each adder takes three neighbours, which keeps the wires of a layout short.
BitHeap::Piece BitHeap::ready_bits(const Column& column, int level) const {
  Piece ready;
  std::vector<Expr> top_down;
  for (const Piece& piece : column) {
    if (piece.time > level) continue;
    top_down.insert(top_down.begin(), piece.bits);
    std::ranges::copy(piece.places, std::back_inserter(ready.places));
  }
  ready.bits = concat(top_down);
  if (!module_.target().is_timed() || ready.bits.width() <= most_unsorted) return ready;
  Piece sorted;
  top_down.clear();
  for (const int index : neighbours_in_thirds(ready.places)) {
    top_down.insert(top_down.begin(), ready.bits[index]);
    sorted.places.push_back(ready.places[index]);
  }
  sorted.bits = concat(top_down);
  return sorted;
}

// One half adder for two bits, or a full adder for every three.
void BitHeap::add_adders(const std::string& name, const Piece& terms, int column, int level,
                         std::vector<Column>& next) {
  const Expr& bits = terms.bits;
  const auto half_adder = [&] {
    const Expr sum = module_.wire(name + "_sum", in_polarity(bits[0] ^ bits[1], column));
    return std::pair(
        sum, module_.wire(name + "_carry", column % 2 == 1 ? ~(bits[0] | bits[1]) : ~(bits[0] & bits[1])));
  };
  const auto [sum, carry] =
      bits.width() == 2 ? half_adder()
                        : module_.full_adders(name, bits.width() > 3 ? module_.wire(name, bits) : bits);
  std::vector<double> places(sum.width());
  for (int bit = 0; bit < bits.width(); ++bit)
    places[bit % sum.width()] += terms.places[bit] * sum.width() / bits.width();
  next[column].push_back({sum, level + 1.0, places});
  if (column + 1 < static_cast<int>(next.size())) next[column + 1].push_back({carry, level + 1.0, places});
}

// A half adder removes no bit, so there is one only where the target needs it or it finishes the lowest
// column.
void BitHeap::compress(int level, int target_height) {
  std::vector<Column> next(columns_.size());
  bool all_below_are_done = true;
  for (int index = 0; index < static_cast<int>(columns_.size()); ++index) {
    Column& column = columns_[index];
    std::ranges::stable_sort(column, {}, &Piece::time);
    const Piece all_ready = ready_bits(column, level);
    const Expr& ready = all_ready.bits;
    const auto some = [&](int first, int count) {
      return Piece{ready.slice(first, count),
                   static_cast<double>(level),
                   {all_ready.places.begin() + first, all_ready.places.begin() + first + count}};
    };
    const int waiting = height(column) - ready.width();
    const std::string name = fmt::format("{}{}_l{}", name_, index, level);
    const int spare = ready.width() % 3;
    const int carries = height(next[index]);
    if (ready.width() > 2) add_adders(name, some(0, ready.width() - spare), index, level, next);

    const bool too_tall = carries + ready.width() / 3 + spare + waiting > target_height;
    if (spare == 2 && (too_tall || (all_below_are_done && height(column) == 2))) {
      add_adders(name + "_half", some(ready.width() - 2, 2), index, level, next);
    } else if (spare > 0) {
      next[index].push_back(some(ready.width() - spare, spare));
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

std::vector<Expr> BitHeap::rows(int count) {
  reduce_to(count);
  std::vector<Expr> all;
  all.reserve(count);
  for (int index = 0; index < count; ++index) all.push_back(row(index));
  return all;
}

Expr BitHeap::ripple_sum() { return rows(1)[0]; }

Expr BitHeap::prefix_sum() {
  reduce_to(2);
  module_.comment("Two rows are left, which one adder joins.");
  const Expr first = module_.wire("row0", row(0));
  const Expr second = row(1);
  // The schedule needs the adder's true width.
  int finished = 0;
  while (module_.target().is_timed() && finished + 1 < second.width() && second[finished].is_zero())
    ++finished;
  const Expr sum = wrapping_add(first.from(finished), module_.wire("row1", second.from(finished)));
  return finished == 0 ? sum : concat({module_.wire("joined", sum), first.low(finished)});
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
