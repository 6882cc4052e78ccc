#include "verify/lint.hpp"

#include <fmt/format.h>

#include "tb/verilator.hpp"

namespace mxhw::tb {

std::string lint(const gen::Design& design, const std::string& yosys_pass) {
  const support::ScratchFolder scratch;
  const std::vector<std::string> files = write_sources(design, scratch.path());
  const std::string script =
      fmt::format("hierarchy -check -top {}; {}; check -assert", design.name, yosys_pass);
  std::string complaints;
  for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
           {"verilator", "--lint-only", "-Wall", "--quiet-exit", "--top-module", design.name},
           {"verilator", "--lint-only", "-Wall", "--quiet-exit", "--top-module", design.name,
            "-DMXHW_ASSERTIONS"},
           {"iverilog", "-g2005", "-Wall", "-t", "null", "-s", design.name},
           {"yosys", "-q", "-f", "verilog", "-p", script}}) {
    command.insert(command.end(), files.begin(), files.end());
    const support::Outcome outcome = support::run({command, scratch.path()});
    // Verilator fails on any warning, and newer ones print statistics; the others warn and succeed.
    const bool is_clean = outcome.succeeded() && (outcome.log.empty() || command.front() == "verilator");
    if (!is_clean) complaints += fmt::format("{} is not content:\n{}", command.front(), outcome.log);
  }
  return complaints;
}

}  // namespace mxhw::tb
