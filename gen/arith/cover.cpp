#include "gen/arith/cover.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>

namespace mxhw::gen {
namespace {

constexpr int table_side = 8;

// Bit table_side * row + column.
using Squares = std::uint64_t;

Squares cells_of(const Rectangle& rectangle) {
  Squares cells = 0;
  for (int row = 0; row < table_side; ++row) {
    if ((rectangle.rows >> row & 1) != 0) cells |= Squares{rectangle.columns} << table_side * row;
  }
  return cells;
}

void note(std::vector<Set>& sets, Set set) {
  if (std::ranges::count(sets, set) == 0) sets.push_back(set);
}

// The rectangles that cannot grow, and the smaller ones that known sets make.
std::vector<Rectangle> candidates(const Table& table, Squares ones, const Covers& known) {
  std::set<Set> rows(known.row_sets.begin(), known.row_sets.end());
  std::set<Set> columns(known.column_sets.begin(), known.column_sets.end());
  for (Set chosen = 1; chosen < 1U << table.size(); ++chosen) {
    Set common = ~Set{0};
    for (std::size_t row = 0; row < table.size(); ++row)
      common &= (chosen >> row & 1) != 0 ? table[row] : common;
    if (common == 0) continue;
    Set holders = 0;
    for (std::size_t row = 0; row < table.size(); ++row)
      holders |= (table[row] & common) == common ? 1U << row : 0;
    rows.insert(holders);
    columns.insert(common);
  }
  std::vector<Rectangle> all;
  for (const Set row_set : rows) {
    for (const Set column_set : columns) {
      if ((cells_of({row_set, column_set}) & ~ones) == 0) all.push_back({row_set, column_set});
    }
  }
  return all;
}

class Search {
 public:
  Search(std::vector<Rectangle> candidates, const Covers& known)
      : candidates_(std::move(candidates)), known_(known) {
    std::ranges::transform(candidates_, std::back_inserter(cells_), cells_of);
  }

  std::vector<Rectangle> least_cover(Squares ones) {
    for (int terms = 1; ones != 0 && best_.empty(); ++terms) extend(ones, terms, 0);
    return best_;
  }

 private:
  int new_sets(const Rectangle& next) const {
    const auto is_new = [&](const std::vector<Set>& sets, Set Rectangle::*which) {
      return std::ranges::count(sets, next.*which) + std::ranges::count(chosen_, next.*which, which) == 0 ? 1
                                                                                                          : 0;
    };
    return is_new(known_.row_sets, &Rectangle::rows) + is_new(known_.column_sets, &Rectangle::columns);
  }

  // Squares of which no two share a rectangle each need their own.
  int least_terms(Squares left) const {
    int terms = 0;
    for (; left != 0; ++terms) {
      const Squares first = left & -left;
      for (const Squares cells : cells_) left &= (cells & first) != 0 ? ~cells : left;
    }
    return terms;
  }

  void extend(Squares left, int terms, int sets) {
    if (sets >= fewest_sets_ || least_terms(left) > terms) return;
    if (left == 0) {
      best_ = chosen_;
      fewest_sets_ = sets;
      return;
    }
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      if ((cells_[index] & left & -left) == 0) continue;
      const int added = new_sets(candidates_[index]);
      chosen_.push_back(candidates_[index]);
      extend(left & ~cells_[index], terms - 1, sets + added);
      chosen_.pop_back();
    }
  }

  std::vector<Rectangle> candidates_;
  std::vector<Squares> cells_;
  const Covers& known_;
  std::vector<Rectangle> chosen_;
  std::vector<Rectangle> best_;
  int fewest_sets_ = 2 * table_side + 1;
};

}  // namespace

Covers cover(const std::vector<Table>& tables) {
  Covers covers;
  for (const Table& table : tables) {
    Squares ones = 0;
    for (std::size_t row = 0; row < table.size(); ++row) ones |= cells_of({1U << row, table[row]});
    covers.of_table.push_back(Search(candidates(table, ones, covers), covers).least_cover(ones));
    for (const Rectangle& rectangle : covers.of_table.back()) {
      note(covers.row_sets, rectangle.rows);
      note(covers.column_sets, rectangle.columns);
    }
  }
  return covers;
}

}  // namespace mxhw::gen
