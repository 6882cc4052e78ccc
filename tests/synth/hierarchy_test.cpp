// A design's netlists tell the flow which modules it has, and let one unit be instantiated in another.
#include "synth/flow/hierarchy.hpp"

#include "synth/flow/flow.hpp"
#include "tests/catch.hpp"

using namespace mxhw;

namespace {

// Three scale-unpack units side by side, over one base.
gen::Design three_unpackers() {
  using gen::Direction;
  gen::Hierarchy modules =
      gen::build_netlists(Unit::scale_unpack, parse_config("--scale-bits 4 --stages 0"), "one");
  gen::Netlist top{"three", "three units"};
  gen::Instance units{.module = "one", .name = "unit", .count = 3};
  for (const int index : modules.back().ports) {
    gen::Net port = modules.back().nets[index];
    const int width = port.width;
    if (port.name != "base") port.width *= 3;
    top.ports.push_back(top.add(port));
    units.connections.push_back({port.name, port.direction, top.read(top.ports.back()), width});
  }
  top.statements.emplace_back(units);
  modules.push_back(top);
  return {Unit::scale_unpack, {}, top.name, gen::print_sources(modules), modules};
}

const synth::Flow& default_flow() {
  static const synth::Flow flow;
  return flow;
}

}  // namespace

TEST_CASE("A unit inside another is mapped once, and counted as often as it is instantiated") {
  const gen::Design design = three_unpackers();
  const std::vector<synth::MappedBlock> blocks =
      map_by_module(default_flow().tools(), design, synth::Cut::below_top);
  REQUIRE(blocks.size() == 2);
  CHECK(blocks[0].mapped.area == 0);
  CHECK(blocks[1].copies == 3);
  CHECK(3 * blocks[1].mapped.area == Approx(default_flow().measure(design).area).epsilon(0.2));
}

TEST_CASE("Copies multiply down the hierarchy, and a parameterised module stays in its parent") {
  const gen::Design design = gen::generate(
      Unit::array, parse_config("--block-size 3 --rows 2 --cols 1 --scale-bits 1 --acc exact --max-blocks 1"),
      "mx");
  int multiplier_copies = 0;
  for (const synth::MappedBlock& block :
       map_by_module(default_flow().tools(), design, synth::Cut::every_module)) {
    if (block.part == gen::Part::multipliers) multiplier_copies += block.copies;
    if (block.part == gen::Part::tree) CHECK((block.copies == 2 && block.mapped.area > 0));
  }
  // Two blocks of A, a decoder for each of nine elements, and three lanes in each of two cells.
  CHECK(multiplier_copies == 2 + 9 + 6);
}
