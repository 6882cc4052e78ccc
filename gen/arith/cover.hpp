// Covers the ones of a small table with rectangles, which makes a function of two operands an OR of ANDs.
#pragma once

#include <vector>

namespace mxhw::gen {

// Bit n: row or column n is in the set.
using Set = unsigned;

struct Rectangle {
  Set rows = 0;
  Set columns = 0;
};

// For each row, the columns that hold a one. There are 8 of each at most.
using Table = std::vector<Set>;

struct Covers {
  std::vector<std::vector<Rectangle>> of_table;
  // Every set that they use, in the order of first use.
  std::vector<Set> row_sets;
  std::vector<Set> column_sets;
};

// Each table takes the fewest rectangles, and of such covers the one that needs the fewest new sets.
Covers cover(const std::vector<Table>& tables);

}  // namespace mxhw::gen
