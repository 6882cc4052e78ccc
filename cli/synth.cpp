#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "cli/clock.hpp"
#include "cli/flow_options.hpp"
#include "cli/layout_options.hpp"
#include "gen/names.hpp"
#include "support/output_file.hpp"
#include "support/output_folder.hpp"
#include "synth/reports/json.hpp"
#include "synth/reports/zigzag.hpp"

namespace mxhw::cli::synth_command {
namespace {

int run(const Arguments& arguments) {
  const synth::Request request{{arguments.unit(), arguments.config()}, read_clock_mhz(arguments)};
  validate(request.point.unit, request.point.config);
  synth::Study study = read_study(arguments);
  study.parts = arguments.has("parts");
  study.splits_energy = true;
  study.keeps_netlist = arguments.has("netlist") || arguments.has("layout");
  if (arguments.has("zigzag") && !(request.point.accumulates() && !request.point.has_bus() &&
                                   study.activity && !study.activity->is_idle()))
    throw Error("--zigzag describes a mac or an array at work: add --energy gaussian, or a checkpoint");
  std::optional<support::OutputFile> netlist;
  if (arguments.has("netlist")) netlist.emplace(arguments.text("netlist"));
  if (arguments.has("ram-wrapper") && !(request.point.has_bus() && arguments.has("sram")))
    throw Error("--ram-wrapper builds an engine's memories from macros, so it needs engine and --sram");
  if (!arguments.has("ram-wrapper")) arguments.refuse("without --ram-wrapper", {"name"});
  synth::Platform platform = read_platform(arguments);
  const std::optional<synth::LayoutOptions> layout_options = read_layout(arguments, platform);
  synth::Flow flow(std::move(platform), read_time_limit(arguments));
  std::optional<synth::Layout> layout;
  if (layout_options) layout.emplace(flow, *layout_options, arguments.text("layout"));
  if (arguments.has("ram-wrapper")) {
    gen::check_name(arguments.text("name"), ports(request.point.unit, request.point.config));
    support::write_file(arguments.text("ram-wrapper"),
                        flow.memories(request.point).wrapper(arguments.text("name")));
  }

  synth::Result result = synth::evaluate_alone(flow, request, study);
  if (netlist) {
    netlist->write(result.figures.netlist);
    netlist->commit();
  }
  if (layout) result.layout = layout->make(result);
  const auto provenance = synth::Provenance::of(flow);
  if (arguments.has("zigzag"))
    support::write_files(arguments.text("zigzag"), "the files for ZigZag",
                         synth::zigzag_files(result, provenance), {"hardware.yaml", "mapping.yaml"});
  fmt::print("{}", arguments.has("json") ? synth::json_text(result, provenance)
                                         : synth::describe(result, provenance));
  return exit_done;
}

void declare(Command& command) {
  command.name = "synth";
  command.summary = "Measure a design's area, delay and energy with Yosys and OpenSTA";
  command.example =
      "mxhw synth mac --scale-bits 4 --acc exact\n"
      "mxhw synth dot --clock-mhz 400 --liberty cells.lib --parts\n"
      "mxhw synth mac --stages 4 --mapping timing --energy gaussian --netlist mac.v\n"
      "mxhw synth mac --stages 4 --mapping timing --liberty cells.lib --lef tech.lef --lef cells.lef "
      "--layout mac";
  command.run = run;
  command.unit();
  add_clock_options(command);
  add_study_options(command);
  command.flag("parts", "Also say where the area goes");
  command.option("netlist", "FILE", "Also write the netlist that was timed, as structural Verilog").writes();
  command.option("ram-wrapper", "FILE", "Also write an engine's module NAME_ram, on the macros of --sram")
      .writes();
  command.option("name", "NAME", "That engine's name, as gen was given it", "mx_engine");
  command.option("zigzag", "DIR", "Also write its area and energy as an accelerator for ZigZag").writes();
  add_layout_options(command);
  command.json();
  command.config_options();
  command.put_first({"liberty", "clock-mhz", "energy", "parts", "netlist", "json"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::synth_command
