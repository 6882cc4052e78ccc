#include "tb/simulate.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using Catch::Contains;

TEST_CASE("The engine's bench finds a planted fault", "[integration]") {
  struct Fault {
    const char *module, *right, *wrong, *complaint;
  };
  const Fault fault =
      GENERATE(Fault{"bursts", ": ~first_word", ": 8'd255", "4 KiB"},
               Fault{"axi_write", ".d({address, ", ".d({address + 40'd4096, ", "no part of the output"},
               Fault{"axi_write", "(awvalid & ~awready)", "1'b0", "m_axi_awvalid offered changed"},
               Fault{"control", "!(is_computing && must_wait)", "1'b1", "the model"},
               Fault{"control", "STOPPING && bus_is_quiet", "STOPPING", "before memory had answered"});
  const Config config = parse_config(
      "--block-size 2 --rows 1 --cols 1 --acc exact --scale-bits 2 --bus-bits 32 --buffer-bytes 200");
  gen::Design design = gen::generate(Unit::engine, config, tb::design_name);
  std::string& text =
      std::ranges::find(design.sources, tb::design_name + "_" + fault.module, &gen::Source::name)->text;
  text.replace(text.find(fault.right), std::string(fault.right).size(), fault.wrong);
  CHECK_THAT(tb::simulate(design).mismatch, Contains("in job") && Contains(fault.complaint));
}
