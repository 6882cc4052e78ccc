#include <mxhw/version.hpp>

#include "export/numerics.hpp"
#include "export/parts.hpp"

namespace mxhw::package {
namespace {

constexpr std::string_view core = R"(CAPI=2:
# @origin@
name: "::@name@:@version@"
description: "@summary@ See @name@.md."

filesets:
  rtl:
    file_type: verilogSource-2005
    files:
@sources@  bench:
    files:
@memory@      - tb/@name@_tb.v: {file_type: verilogSource-2005}
      - tb/@name@_inputs.hex: {file_type: user, copyto: tb/@name@_inputs.hex}
      - tb/@name@_outputs.hex: {file_type: user, copyto: tb/@name@_outputs.hex}

targets:
  default:
    filesets: [rtl]
    toplevel: "@name@"
  lint:
    description: Lint the unit, inside any AXI4-Stream wrapper, with Verilator
    filesets: [rtl]
    toplevel: "@outermost@"
    default_tool: verilator
    tools:
      verilator: {mode: lint-only, verilator_options: [-Wall]}
  sim:
    description: Run the self-checking bench, on Icarus or with --tool verilator
    filesets: [rtl, bench]
    toplevel: @name@_tb
    default_tool: icarus
    tools:
      icarus: {iverilog_options: [-g2005]}
      verilator: {mode: binary, verilator_options: [--timing]}
)";

}  // namespace

std::string fusesoc_core(const gen::Design& design) {
  std::string sources;
  for (const std::string& file : verilog_files(design)) sources += "      - " + file + "\n";
  const std::string outermost = design.name + (has_bus(design) ? "" : "_axis");
  if (!has_bus(design)) sources += "      - " + outermost + ".v\n";
  return fill(core, design,
              {{"version", version()},
               {"summary", summary(design)},
               {"sources", sources},
               {"outermost", outermost},
               {"memory", has_bus(design)
                              ? "      - tb/" + design.name + "_memory.v: {file_type: verilogSource-2005}\n"
                              : ""}});
}

}  // namespace mxhw::package
