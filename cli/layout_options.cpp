#include "cli/layout_options.hpp"

#include <mxhw/error.hpp>

#include "synth/layout/lef.hpp"

namespace mxhw::cli {

void add_layout_options(Command& command) {
  command
      .option("layout", "DIR", "Also place and route the netlist with OpenROAD, and write the layout there")
      .writes();
  command.option("lef", "FILE", "For --layout: a LEF file of the process or its cells; may be repeated");
  command.option("utilisation", "PERCENT", "For --layout: the share of the core that the netlist fills",
                 "80");
  command.option("wire-pf", "PF", "For --layout: a wire's capacitance for a micrometre, if not the LEF's");
  command.flag("route-in-detail", "For --layout: go on from global routing to real wires (slow)");
  command.option("extraction-rules", "FILE",
                 "For --route-in-detail: OpenRCX's rules, by which those wires are timed");
}

std::optional<synth::LayoutOptions> read_layout(const Arguments& arguments, synth::Platform& platform) {
  if (!arguments.has("layout")) {
    arguments.refuse("without --layout",
                     {"lef", "utilisation", "wire-pf", "route-in-detail", "extraction-rules"});
    return std::nullopt;
  }
  if (arguments.unit() == Unit::engine)
    throw Error(
        "--layout does not go with engine, whose memories it cannot place; for its tile alone, use array "
        "--double-buffer");
  if (!arguments.has("lef")) throw Error("--layout needs the process's LEF files: give each with --lef");
  if (!arguments.has("route-in-detail")) arguments.refuse("without --route-in-detail", {"extraction-rules"});
  const std::vector<std::string> files = arguments.all("lef");
  platform.lef = synth::load_lef({files.begin(), files.end()});
  if (arguments.has("extraction-rules")) {
    platform.extraction_rules = synth::read_process_text(arguments.text("extraction-rules"));
    if (platform.extraction_rules.find("Extraction Rules for") == std::string::npos)
      throw Error(arguments.text("extraction-rules") +
                  " is not a file of OpenRCX's extraction rules in plain ASCII");
  }
  return synth::LayoutOptions{static_cast<int>(arguments.integer("utilisation", 10, 95)),
                              arguments.has("wire-pf") ? arguments.positive("wire-pf") : 0,
                              arguments.has("route-in-detail")};
}

}  // namespace mxhw::cli
