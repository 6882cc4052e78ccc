// The IR's own rules. What the units compute is checked by co-simulation.
#include <array>
#include <random>

#include "gen/pipeline/min_cut.hpp"
#include "gen/pipeline/schedule.hpp"
#include "tests/catch.hpp"

using namespace mxhw::gen;

namespace {

Expr variable(int index, Range range) {
  return Expr({.op = Op::wire, .width = width_of(range), .range = range, .value = index});
}

std::int64_t mask(int width) { return (std::int64_t{1} << width) - 1; }

// The bits of an expression, by Verilog's rules: each operation wraps at its own width.
std::int64_t bits_of(const Expr& x, const std::vector<std::int64_t>& variables) {
  std::vector<std::int64_t> in;
  in.reserve(x->operands.size());
  for (const Expr& operand : x->operands) in.push_back(bits_of(operand, variables));
  std::int64_t result = 0;
  if (x->op == Op::constant) {
    result = x->value;
  } else if (x->op == Op::wire) {
    result = variables[x->value] >> x->lsb;
  } else if (x->op == Op::concat) {
    for (std::size_t i = 0; i < in.size(); ++i) result = result << x->operands[i].width() | in[i];
  } else if (x->op == Op::repeat) {
    result = -in[0];
  } else if (x->op == Op::mux) {
    result = in[0] != 0 ? in[1] : in[2];
  } else {
    REQUIRE((x->op == Op::add || x->op == Op::subtract));
    result = x->op == Op::add ? in[0] + in[1] : in[0] - in[1];
  }
  return result & mask(x.width());
}

std::int64_t number_of(const Expr& x, const std::vector<std::int64_t>& variables) {
  const std::int64_t word = bits_of(x, variables);
  return x.is_signed() && word >> (x.width() - 1) != 0 ? word - (std::int64_t{1} << x.width()) : word;
}

// Schedules a chain of equal steps between two 8-bit ports, with a word of the given width after each.
std::vector<int> slots_of_chain(int stages, const std::vector<int>& widths) {
  const mxhw::Config config = mxhw::parse_config("--stages 0");
  Circuit circuit{"chain", ports(mxhw::Unit::scale_unpack, config), stages};
  Module top(circuit, "a chain", Part::control);
  Expr word = top.top_input("in_scale");
  std::vector<std::int64_t> links;
  for (const int width : widths) {
    word = top.wire("link", resize(word, width) ^ word.top(1));
    links.push_back(word->value);
  }
  top.top_output("out_code", word);
  const Schedule placed = schedule(circuit);
  std::vector<int> slots;
  slots.reserve(links.size());
  for (const std::int64_t link : links) slots.push_back(placed.slot[link]);
  return slots;
}

}  // namespace

TEST_CASE("a range takes the fewest bits that hold it") {
  CHECK(width_of({0, 1}) == 1);
  CHECK(width_of({0, 255}) == 8);
  CHECK(width_of({0, 256}) == 9);
  CHECK(width_of({-128, 127}) == 8);
  CHECK(width_of({-128, 128}) == 9);
  CHECK(width_of({-129, 0}) == 9);
}

TEST_CASE("sums, differences and choices lose no bit, whatever their operands' ranges") {
  std::mt19937 random(1);
  const auto between = [&](std::int64_t lo, std::int64_t hi) {
    return lo + static_cast<std::int64_t>(random() % (hi - lo + 1));
  };
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::int64_t> values{between(0, 1)};
    const Expr select = variable(0, {0, 1});
    Expr result = 0;
    std::int64_t expected = 0;
    for (int index = 1; index <= 4; ++index) {
      const std::int64_t lo = between(0, 1) * between(-300, 300);
      const Range range{lo, lo + between(1, 300)};
      values.push_back(between(0, 1) == 0 ? range.lo : range.hi);
      const Expr operand = between(0, 2) == 0 ? Expr(values[index]) : variable(index, range);
      const std::int64_t kind = between(0, 2);
      result = kind == 0 ? result + operand : kind == 1 ? result - operand : mux(select, result, operand);
      if (kind < 2) expected += kind == 0 ? values[index] : -values[index];
      if (kind == 2 && values[0] == 0) expected = values[index];
      CAPTURE(trial, index);
      REQUIRE(number_of(result, values) == expected);
      REQUIRE((result.range().lo <= expected && expected <= result.range().hi));
    }
  }
}

TEST_CASE("the cut is the least of all cuts") {
  constexpr int nodes = 7;
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    MinCut cut;
    for (int node = 2; node < nodes; ++node) cut.add_node();
    std::vector<std::array<int, 3>> edges(16);
    for (auto& [from, to, capacity] : edges) {
      from = static_cast<int>(random() % nodes);
      to = static_cast<int>(random() % nodes);
      capacity = static_cast<int>(random() % 10);
      cut.add_edge(from, to, capacity);
    }
    const auto cost = [&](int source_side) {
      int total = 0;
      for (const auto& [from, to, capacity] : edges)
        total += (source_side >> from & ~source_side >> to & 1) * capacity;
      return total;
    };
    int least = cost(1);
    for (int inner = 0; inner < 1 << (nodes - 2); ++inner) least = std::min(least, cost(inner << 2 | 1));
    cut.solve();
    int found = 0;
    for (int node = 0; node < nodes; ++node) found |= (cut.is_on_source_side(node) ? 1 : 0) << node;
    REQUIRE((found & 3) == 1);
    REQUIRE(cost(found) == least);
  }
}

TEST_CASE("registers divide a chain evenly") {
  CHECK(slots_of_chain(1, {8, 8, 8}) == std::vector{0, 0, 0});
  CHECK(slots_of_chain(3, {8, 8, 8, 8, 8, 8}) == std::vector{0, 0, 1, 1, 2, 2});
}

TEST_CASE("of two cuts that give one period, the narrower is taken") {
  CHECK(slots_of_chain(2, {8, 8, 7, 8, 8}) == std::vector{0, 0, 0, 1, 1});
  CHECK(slots_of_chain(2, {8, 7, 8, 8, 8}) == std::vector{0, 0, 1, 1, 1});
}
