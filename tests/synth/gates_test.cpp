#include <fmt/format.h>

#include <numeric>
#include <sstream>

#include "support/cache.hpp"
#include "synth/flow/flow.hpp"
#include "synth/flow/netlist_device.hpp"
#include "synth/gates/refine.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::synth;
using Catch::Contains;

namespace {

constexpr const char* by_hand_file = "tests/synth/by_hand.lib";

const gates::CellLibrary& by_hand() {
  static const Library library = load_library({by_hand_file});
  return library.model;
}

gates::Netlist circuit(const std::string& inputs, const std::string& cells) {
  return gates::read_blif(fmt::format(".model top\n.inputs {}\n.outputs y\n{}", inputs, cells), by_hand());
}

struct Femtojoules {
  double switching, internal;
  std::uint64_t changes, glitches;
};

// Of the first input's rising and then falling.
Femtojoules one_pulse(const gates::Netlist& netlist) {
  gates::Simulator simulator(netlist, by_hand());
  simulator.start_counting();
  for (const bool level : {true, false}) {
    simulator.set(netlist.ports[0].nets[0], level);
    simulator.settle();
  }
  const auto& totals = simulator.totals();
  const auto sum = [](const std::vector<double>& pj) {
    return 1000 * std::accumulate(pj.begin(), pj.end(), 0.0);
  };
  return {sum(totals.switching_pj), sum(totals.internal_pj), totals.changes, totals.glitches};
}

constexpr const char* two_inverters = ".subckt INV A=a Y=n\n.subckt INV A=n Y=y\n";

const Flow& generic_flow() {
  static const Flow flow({load_library({"synth/flow/generic.lib"})});
  return flow;
}

}  // namespace

TEST_CASE("Liberty's expressions bind as its manual says") {
  const gates::Variables names{
      {"A", gates::variable(0)}, {"B", gates::variable(1)}, {"C1", gates::variable(2)}};
  const auto table = [&](const char* text) {
    return (gates::parse_function(text, names).value() & gates::Function(0xFF)).to_ulong();
  };
  CHECK(table("A | B & C1") == 0b11101010);
  CHECK(table("A B ^ C1") == 0b00101000);
  CHECK(table("!(A+B)' * 1") == 0b11101110);
  CHECK(table("(A)(!C1) + 0") == 0b00001010);
  for (const char* wrong : {"", "A &", "(A", "A)", "D", "A[0]"})
    CHECK_FALSE(gates::parse_function(wrong, names));
  CHECK(gates::parenthesised("A B ^ C + !(D') * (E)'") == "((A&(B^C))|(D&!E))");
}

// V^2 / 2 is 2, and a wire has 1 fF for each sink.
TEST_CASE("Two inverters spend what the tables give by hand") {
  const Femtojoules spent = one_pulse(circuit("a", two_inverters));
  // n has 2 + 1 fF and y has 1. The first inverter's input has no slew, and the second's 50 ps.
  CHECK(spent.switching == Approx(2 * 2 * (3 + 1)));
  CHECK(spent.internal == Approx((4.3 + 2.3) + (5.1 + 3.1)));
  CHECK(spent.glitches == 0);
  CHECK(by_hand().cells.at("INV").leakage == Approx(3e-6));
}

TEST_CASE("A glitch counts if it outlasts the gate's delay") {
  // B follows A after 60 ps, and the XOR takes 50. Y rises by A, under !B and then B, and falls by B.
  const Femtojoules passed =
      one_pulse(circuit("a", ".subckt INV A=a Y=n\n.subckt INV A=n Y=b\n.subckt XOR A=a B=b Y=y\n"));
  CHECK(passed.changes == 8);
  CHECK(passed.glitches == 4);
  CHECK(passed.switching == Approx(2 * 2 * (3 + 4) + 4 * 2 * 1));
  CHECK(passed.internal == Approx((4.3 + 2.3) + (5.4 + 3.4) + (10 + 40) + (20 + 40)));

  const Femtojoules swallowed = one_pulse(circuit("a", ".subckt INV A=a Y=b\n.subckt XOR A=a B=b Y=y\n"));
  CHECK(swallowed.changes == 2);
  CHECK(swallowed.internal == Approx(4.4 + 2.4));
}

TEST_CASE("A flip-flop spends on every edge of its clock, whose own net is left out") {
  const Femtojoules still = one_pulse(circuit("clk", ".subckt DFF CK=clk D=$false Q=y\n"));
  CHECK(still.switching == 0);
  CHECK(still.internal == Approx(7 + 1));

  // y has 2 + 2 fF and rises; d has 1 + 1 and falls.
  const Femtojoules toggling = one_pulse(circuit("clk", ".subckt DFF CK=clk D=d Q=y\n.subckt INV A=y Y=d\n"));
  CHECK(toggling.switching == Approx(2 * (4 + 2)));
  CHECK(toggling.internal == Approx(7 + 1 + 9 + 3.2));
}

TEST_CASE("A reset that is active from the start clears a flip-flop, whatever it held") {
  const Library library = load_library({"synth/flow/generic.lib"});
  const gates::Netlist netlist = gates::read_blif(
      ".model top\n.inputs clk rst_n d\n.outputs y\n.subckt DFFR CK=clk RN=rst_n D=d Q=y\n", library.model);
  for (std::uint64_t seed = 1; seed <= 16; ++seed) {
    gates::Simulator simulator(netlist, library.model, seed);
    simulator.settle();
    CHECK_FALSE(simulator.get(netlist.port("y")->nets[0]));
  }
}

TEST_CASE("OpenSTA finds the same power where every net changes once a clock") {
  Library library;
  library.text = support::read_text(by_hand_file);
  library.hash = support::content_hash({library.text});
  const gates::Netlist netlist = circuit("a", two_inverters);
  const Job job{
      fmt::format(
          "read_liberty {}\nread_verilog top.v\nlink_design top\ncreate_clock -name clock -period 1000\n"
          "set_input_delay 0 -clock clock a\nset_power_activity -global -activity 1 -duty 0.5\n"
          "report_power -digits 6 > power\n",
          library_file),
      {{"top.v", gates::print_verilog(netlist)}},
      {"power"}};
  const std::string report = Tools({library}, std::chrono::seconds(60)).sta(job, [](const Files& outputs) {
    return outputs.at("power");
  });
  double internal_watts = 0;
  double switching_watts = 0;
  std::istringstream(report.substr(report.find("\nTotal") + 6)) >> internal_watts >> switching_watts;
  INFO(report);
  // A pulse is two clocks of 1 ns, and a femtojoule a nanosecond is a microwatt.
  const Femtojoules spent = one_pulse(netlist);
  CHECK(switching_watts * 1e6 == Approx(spent.switching / 2).epsilon(0.01));
  // OpenSTA 2.0.17 charges each change both the rising and the falling table, which is a whole pulse.
  CHECK(internal_watts * 1e6 == Approx(spent.internal).epsilon(0.01));
}

TEST_CASE("Refining keeps the function and lowers area times delay, and the check of a netlist can fail") {
  const Flow& flow = generic_flow();
  const Point point{Unit::mac,
                    parse_config("--block-size 4 --scale-bits 2 --acc exact --max-blocks 8 --stages 2")};
  const Figures mapped = flow.measure(point.design());
  const gates::Netlist before = flow.gates(mapped);
  gates::Netlist after = gates::refine(before, flow.cells());
  CHECK(check_against_model(after, flow.cells(), point.unit, point.config) >= 1000);
  const double delay = longest_path(flow.tools(), gates::print_verilog(after), after.name).delay_ns;
  CHECK(after.area() * delay < 0.97 * before.area() * mapped.path.delay_ns);
  CHECK(gates::print_verilog(gates::refine(before, flow.cells())) == gates::print_verilog(after));

  std::ranges::find(after.gates, "XOR2", [](const gates::Gate& gate) { return gate.cell->name; })->cell =
      &flow.cells().cells.at("XNOR2");
  CHECK_THROWS_WITH(check_against_model(after, flow.cells(), point.unit, point.config),
                    Contains("differs from the model"));
}
