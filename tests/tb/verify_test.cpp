// Each check of `make verify`, on a sound design and on one with the fault that it is there to find.

#include "tests/catch.hpp"
#include "verify/equivalence.hpp"
#include "verify/gate_device.hpp"
#include "verify/icarus.hpp"
#include "verify/lint.hpp"
#include "verify/parts.hpp"

using namespace mxhw;
using namespace mxhw::tb;
using Catch::Contains;

namespace {

Case span_case() { return parse_case("scale-span --scale-bits 4"); }

gen::Design span_with(const std::string& right, const std::string& wrong) {
  gen::Design design = named_design(span_case());
  std::string& top = design.sources.back().text;
  REQUIRE_THAT(top, Contains(right));
  top.replace(top.find(right), right.size(), wrong);
  return design;
}

Result play_standard(GateDevice& device, const Case& claimed) {
  return Bench(device, claimed.unit, claimed.config, 1)
      .run(standard_stimulus(claimed.unit, claimed.config, 1, default_vectors));
}

}  // namespace

TEST_CASE("Icarus finds an X that two-state simulation cannot", "[integration]") {
  CHECK_THAT(simulate_in_icarus(named_design(span_case()), 1, 50).mismatch, Catch::Equals(""));
  const gen::Design reads_idle_data = span_with("out_hi = ", "out_hi = (in_code - in_code) | ");
  CHECK_THAT(simulate_in_icarus(reads_idle_data, 1, 50).mismatch,
             Catch::Matches("[^]*outputs are [0-9a-f]*[xX][^]*"));
}

TEST_CASE("A lint warning is a failure", "[integration]") {
  CHECK_THAT(lint(named_design(span_case()), "proc"), Catch::Equals(""));
  const std::string complaints = lint(span_with("out_hi = ", "out_hi = {8{undeclared}} | "), "proc");
  for (const std::string tool : {"verilator", "iverilog", "yosys"})
    CHECK_THAT(complaints, Contains(tool + " is not content"));
}

TEST_CASE("A netlist of other options differs from the model") {
  const Case built = span_case();
  const Aig aig = netlist_aig(synth::Flow(), named_design(built));
  GateDevice right(aig, Layout(built.unit, built.config), 0, 1);
  CHECK_THAT(play_standard(right, built).mismatch, Catch::Equals(""));
  GateDevice wrong(aig, Layout(built.unit, built.config), 0, 1);
  CHECK_THAT(play_standard(wrong, parse_case("scale-span --scale-bits 5")).mismatch,
             Contains("differs from the model"));
}

// The two judges share only the graph: one simulates it, and the other hands it to ABC.
TEST_CASE("No mutant is both killed and proved equivalent") {
  constexpr int count = 12;
  const synth::Flow flow;
  const Case tested =
      parse_case(GENERATE("scale-span --scale-bits 4", "scale-pack --scale-bits 4 --stages 0"));
  const gen::Design design = named_design(tested);
  const Layout layout(tested.unit, tested.config);
  const Aig aig = netlist_aig(flow, design, draw_mutations(flow, design, count, 1));
  GateDevice device(aig, layout, count, 1);
  REQUIRE(device.survivors().size() == count);
  REQUIRE(play_standard(device, tested).passed());

  std::vector<int> proved;
  for (int mutant = 1; mutant <= count; ++mutant) {
    const Equivalence equivalence = check_equivalence(aig, layout, mutant);
    CHECK(equivalence.is_proved == equivalence.witness.empty());
    CHECK((equivalence.is_proved || !changes_no_step(aig, mutant)));
    CHECK((equivalence.is_proved || !first_reached(aig, mutant).empty()));
    if (equivalence.is_proved) proved.push_back(mutant);
  }
  CHECK(changes_no_step(aig, 0));
  CHECK(first_reached(aig, 0).empty());
  CHECK(proved == device.survivors());
  CHECK(proved.size() < count / 2);
  CHECK(check_equivalence(aig, layout, 0).is_proved);
}
