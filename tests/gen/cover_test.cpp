#include "gen/arith/cover.hpp"

#include <array>
#include <random>

#include "tests/catch.hpp"

using namespace mxhw::gen;

TEST_CASE("rectangles cover a table's ones, and nothing else") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Table> tables(3, Table(5));
    for (Table& table : tables) {
      for (Set& row : table) row = random() % 32;
    }
    const Covers covers = cover(tables);
    for (std::size_t index = 0; index < tables.size(); ++index) {
      Table covered(5);
      for (const auto& [rows, columns] : covers.of_table[index]) {
        for (int row = 0; row < 5; ++row) covered[row] |= (rows >> row & 1) != 0 ? columns : 0;
      }
      CHECK(covered == tables[index]);
    }
  }
}

TEST_CASE("the cover is the least") {
  // The complement of an identity of 6 takes 4 rectangles, by Sperner's theorem, and the identity takes 6.
  const Covers covers = cover({{62, 61, 59, 55, 47, 31}, {1, 2, 4, 8, 16, 32}, {0, 0}, {3, 3}});
  constexpr std::array<std::size_t, 4> least{4, 6, 0, 1};
  for (std::size_t index = 0; index < least.size(); ++index)
    CHECK(covers.of_table[index].size() == least[index]);
}
