#include "tb/engine/far_jobs.hpp"
#include "tb/simulate.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using Catch::Contains;

namespace {

gen::Design small_engine_with(const std::string& module, const std::string& right, const std::string& wrong) {
  const Config config = parse_config(
      "--block-size 2 --rows 1 --cols 1 --acc exact --scale-bits 2 --bus-bits 32 --buffer-bytes 200");
  gen::Design design = gen::generate(Unit::engine, config, tb::design_name);
  std::string& text =
      std::ranges::find(design.sources, tb::design_name + "_" + module, &gen::Source::name)->text;
  text.replace(text.find(right), right.size(), wrong);
  return design;
}

}  // namespace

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
  const gen::Design design = small_engine_with(fault.module, fault.right, fault.wrong);
  CHECK_THAT(tb::simulate(design).mismatch, Contains("in job") && Contains(fault.complaint));
}

TEST_CASE("Jobs at far addresses find an adder that loses only its longest carries", "[integration]") {
  const gen::Design design = small_engine_with("add", "distance < WIDTH;", "distance < 32;");
  tb::Random random(1);
  tb::with_device(design, {}, false, [&](tb::Device& device) {
    tb::EngineHost host(device, design.config, 1);
    CHECK_THROWS_WITH(tb::run_far_jobs(host, design.config, random, 256), Contains("at far addresses"));
  });
}
