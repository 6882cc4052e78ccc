#include "synth/flow/library.hpp"
#include "synth/gates/forms.hpp"
#include "synth/gates/refine.hpp"
#include "synth/gates/simulator.hpp"
#include "tests/catch.hpp"

namespace rewriting {

using namespace mxhw::synth;

const gates::CellLibrary& generic_cells() {
  static const Library library = load_library({"synth/flow/generic.lib"});
  return library.model;
}

bool value_of(const gates::Form::Step& step, unsigned signals) {
  unsigned pins = 0;
  for (int pin = 0; pin < step.cell->inputs; ++pin) pins |= (signals >> step.inputs[pin] & 1) << pin;
  return step.cell->pins.back().function[pins];
}

TEST_CASE("Every form computes the function that it is listed under") {
  const gates::Forms forms(generic_cells());
  int listed = 0;
  int wrong = 0;
  for (unsigned function = 0; function < 1U << 16; ++function) {
    for (const gates::Form& form : forms.of(static_cast<std::uint16_t>(function))) {
      unsigned computed = 0;
      for (unsigned row = 0; row < 16; ++row) {
        const bool inner = form.inner.cell != nullptr && value_of(form.inner, row);
        computed |= value_of(form.outer, inner ? row | 16 : row) ? 1U << row : 0;
      }
      ++listed;
      wrong += computed == function ? 0 : 1;
    }
  }
  CHECK(listed > 1000);
  CHECK(wrong == 0);
}

TEST_CASE("Refining finds the one gate that a roundabout circuit stands for") {
  // y = ~(a & b), by way of a & ~(a & ~b).
  const gates::Netlist before = gates::read_blif(
      ".model top\n.inputs a b\n.outputs y\n.subckt INV A=b Y=c\n.subckt NAND2 A=a B=c Y=d\n"
      ".subckt NAND2 A=a B=d Y=y\n",
      generic_cells());
  const gates::Netlist after = gates::refine(before, generic_cells());
  INFO(gates::print_verilog(after));
  REQUIRE(after.gates.size() == 1);
  gates::Simulator simulator(after, generic_cells());
  for (int row = 0; row < 4; ++row) {
    simulator.set(after.port("a")->nets[0], row % 2 == 1);
    simulator.set(after.port("b")->nets[0], row / 2 == 1);
    simulator.settle();
    CHECK(simulator.get(after.port("y")->nets[0]) == (row != 3));
  }
}

}  // namespace rewriting
