#include "synth/flow/flow.hpp"

#include <cmath>

#include "synth/flow/clock.hpp"
#include "synth/flow/energy_rates.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::synth;
using Catch::Contains;

namespace {

gen::Design design_of(const std::string& verilog) { return {Unit::dot, {}, "top", {{"top", verilog}}}; }

const Flow& flow() {
  static const Flow on_generic_cells({load_library({"synth/flow/generic.lib"})});
  return on_generic_cells;
}

}  // namespace

// A NAND2 has the area 4, an inverter 2 and a plain flip-flop 24.
TEST_CASE("Areas are those of the library's cells") {
  const Figures figures = flow().measure(
      design_of("module top(input clk, a, b, output reg q); always @(posedge clk) q <= ~(a & b); endmodule"));
  CHECK(figures.area == 4 + 24);
  CHECK(figures.gate_equivalents == 7);
  CHECK(figures.flip_flops == 1);
  CHECK(figures.flip_flop_area == 24);
}

TEST_CASE("Wires have no area and no delay") {
  const Figures figures =
      flow().measure(design_of("module top(input [1:0] a, output [2:0] y); assign y = {1'b0, a}; endmodule"));
  CHECK(figures.area == 0);
  CHECK(figures.path.delay_ns == 0);
}

TEST_CASE("The longest path may start at an input or a register, and end at a register or an output") {
  const auto path = [](const std::string& body) {
    const std::string ports = "module top(input clk, input [5:0] a, output [5:0] y); reg [5:0] r; ";
    return flow().measure(design_of(ports + body + " endmodule")).path;
  };
  const LongestPath through = path("assign y = a * a * a;");
  CHECK_THAT(through.from + through.to, Contains("input a[") && Contains("output y["));
  CHECK(through.delay_ns > 0.5);

  const LongestPath in = path("always @(posedge clk) r <= a * a * a; assign y = ~r;");
  CHECK_THAT(in.from + in.to, Contains("input a[") && Contains("register r["));
  CHECK(in.delay_ns > through.delay_ns);

  const LongestPath out = path("always @(posedge clk) r <= a; assign y = r * r * r;");
  CHECK_THAT(out.from + out.to, Contains("register r[") && Contains("output y["));
  CHECK(out.delay_ns > through.delay_ns);
}

TEST_CASE("A cell that the library lacks is an error, not a path with no delay") {
  const auto path = [](const std::string& cell) {
    return longest_path(flow().tools(),
                        "module top(a, y);\ninput a;\noutput y;\n" + cell + " g (.A(a), .Y(y));\nendmodule\n",
                        "top");
  };
  CHECK(path("INV").delay_ns == Approx(0.015));
  CHECK_THROWS_WITH(path("UNKNOWN"), Contains("the library has no cell UNKNOWN"));
}

TEST_CASE("The search for a clock finds the fewest stages") {
  const auto delay_at = [](int stages) { return 0.5 + 24.0 / stages; };
  const auto path_at = [&](int stages) { return LongestPath{delay_at(stages), "input a", "output y"}; };
  for (int stages = 1; stages <= 40; ++stages) {
    CHECK(fewest_stages(1000 / (delay_at(stages) + 0.001), path_at, delay_at) == stages);
  }
  CHECK_THROWS_WITH(fewest_stages(5000, path_at, delay_at), Contains("tried up to 64"));
}

TEST_CASE("The search looks past a miss, where more stages are slower") {
  const auto search = [](const std::vector<double>& delays) {
    return fewest_stages(
        100,
        [&](int stages) {
          return LongestPath{delays.at(std::min<std::size_t>(stages, delays.size()) - 1), "", ""};
        },
        [](int stages) { return std::max(30.0 / stages, 5.0); });
  };
  CHECK(search({30, 16, 9.9, 10.2, 9, 9, 9, 9}) == 3);
  CHECK(search({30, 16, 12, 10.4, 10.1, 9.9, 10.1, 10.2}) == 6);
  CHECK(search({30, 16, 14, 12.6, 12.9, 9.9, 13, 13.1}) == 6);
  CHECK(search({30, 16, 14, 13, 12, 11, 11, 10.5, 10.6, 10.4, 9.9, 10.3}) == 11);
}

TEST_CASE("The search gives up early on a loop, and names it") {
  int trials = 0;
  const auto delay_at = [](int stages) { return std::max(10.0, 20.0 / stages); };
  const auto path_at = [&](int stages) {
    ++trials;
    return LongestPath{delay_at(stages), "register sum[0]", "register sum[9]"};
  };
  CHECK_THROWS_WITH(
      fewest_stages(200, path_at, delay_at),
      Contains("from register sum[0] to register sum[9] takes 10.00 ns (100 MHz) at --stages 2"));
  CHECK(trials == 2);
}

TEST_CASE("an engine's rates of energy are found again from the energies that they give") {
  const synth::EnergyRates known{.logic_pj = {200, 3, 400, 0, 7}};
  std::vector<std::pair<program::Activity, double>> measured;
  for (const auto& [cycles, bytes, beats, results, floats] :
       std::vector<std::array<std::uint64_t, 5>>{{330, 300, 1, 64, 0},
                                                 {520, 15000, 96, 384, 0},
                                                 {700, 24000, 2304, 1152, 0},
                                                 {330, 4000, 96, 768, 0},
                                                 {450, 6000, 64, 64, 2048}}) {
    measured.emplace_back(program::Activity{cycles, 0, bytes, 0, beats, floats, results},
                          static_cast<double>(200 * cycles + 3 * bytes + 400 * beats + 7 * floats));
  }
  const synth::EnergyRates::Counts fitted = synth::fit_rates(measured);
  for (std::size_t rate = 0; rate < fitted.size(); ++rate)
    CHECK(std::abs(fitted[rate] - known.logic_pj[rate]) < 0.01);
}
