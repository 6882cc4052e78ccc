#include "tb/simulate.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using Catch::Contains;

TEST_CASE("The engine's bench finds a planted fault", "[integration]") {
  struct Fault {
    const char *module, *right, *wrong, *complaint;
  };
  const Fault fault =
      GENERATE(Fault{"reader", "next_word | BURST_END[WORD_BITS-1:0];",
                     "next_word + BURST_END[WORD_BITS-1:0];", "the job does not end"},
               Fault{"store", "{{2{place[1]}}, {2{~place[1]}}}", "4'b1111", "the register bytes_written"},
               Fault{"axi_write", "(awvalid & ~awready)", "1'b0", "m_axi_awvalid offered changed"},
               Fault{"job", "(is_stopping & bus_is_quiet)", "is_stopping", "before memory had answered"});
  const Config config = parse_config(
      "--block-size 2 --rows 1 --cols 1 --acc exact --scale-bits 2 --bus-bits 32 --buffer-bytes 200");
  gen::Design design = gen::generate(Unit::engine, config, tb::design_name);
  std::string& text =
      std::ranges::find(design.sources, tb::design_name + "_" + fault.module, &gen::Source::name)->text;
  text.replace(text.find(fault.right), std::string(fault.right).size(), fault.wrong);
  CHECK_THAT(tb::simulate(design).mismatch, Contains("in job") && Contains(fault.complaint));
}
