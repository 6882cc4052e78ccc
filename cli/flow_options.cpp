#include "cli/flow_options.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "cli/selection_options.hpp"

namespace mxhw::cli {
namespace {

synth::Library read_library(const Arguments& arguments) {
  if (!arguments.has("liberty")) {
    if (arguments.has("add-liberty"))
      throw Error("--add-liberty adds to a library: give its first file with --liberty");
    return synth::load_library();
  }
  if (arguments.all("liberty").size() > 1) {
    fmt::print(
        stderr,
        "mxhw: warning: only the last --liberty counts; give a library's other files with --add-liberty\n");
  }
  std::vector<std::filesystem::path> files = {arguments.text("liberty")};
  for (const std::string& file : arguments.all("add-liberty")) files.emplace_back(file);
  for (const std::filesystem::path& file : files) {
    if (file.empty())
      throw Error(fmt::format("--{}liberty needs a file's name", &file == files.data() ? "" : "add-"));
  }
  return synth::load_library(files);
}

tb::Activity read_activity(const Arguments& arguments) {
  tb::Activity activity{arguments.text("energy"), arguments.text("activations"),
                        selection_options(arguments)};
  if (activity.is_checkpoint() && !std::filesystem::exists(activity.data)) {
    throw Error(fmt::format("--energy takes gaussian, idle, zeros or a checkpoint, and there is no file '{}'",
                            activity.data));
  }
  if (!activity.is_checkpoint() && arguments.has("activations"))
    throw Error("--activations needs --energy with their checkpoint");
  tb::typical_work(Unit::mac, {}, activity, 1);  // so that a bad file shows before any synthesis
  return activity;
}

}  // namespace

void add_flow_options(Command& command) {
  command.option("liberty", "FILE", "The cell library, plain or gzipped, if not osu018 or the generic one");
  command.option("add-liberty", "FILE", "A further file of the same library; may be repeated");
  command.option("sram", "PATH",
                 "The liberty file of an SRAM macro for an engine, or a folder of them; may be repeated");
  command.option("time-limit", "SECONDS", "Stop any one run of a tool that takes longer", "3600");
}

synth::Platform read_platform(const Arguments& arguments) {
  const std::vector<std::string> macros = arguments.all("sram");
  if (!macros.empty() && !arguments.has("liberty"))
    throw Error("--sram needs --liberty, with the cells of the same process");
  return {read_library(arguments), synth::load_macros({macros.begin(), macros.end()})};
}

std::chrono::seconds read_time_limit(const Arguments& arguments) {
  return std::chrono::seconds(arguments.integer("time-limit", 1, 10'000'000));
}

synth::Flow read_flow(const Arguments& arguments) {
  return synth::Flow(read_platform(arguments), read_time_limit(arguments));
}

void add_study_options(Command& command) {
  command.option("noise", "N", "Also synthesise N equivalent reorderings, and give the spread", "0");
  command.flag("fpga", "Also count LUTs, flip-flops and DSPs for Xilinx 7-series and iCE40");
  command.flag("by-module",
               "Map each module under the top once, not the flat design: quicker for a large array");
  command.option("run-length", "N", "Values in a run, at which to give rates and how busy a design is",
                 std::to_string(synth::usual_run_length));
  command.option("energy", "DATA",
                 "Also simulate the netlist for its energy: gaussian, idle, zeros or a checkpoint");
  command.option("activations", "PATH",
                 "Recorded inputs of that checkpoint's layers, in place of Gaussian ones");
  declare_selection_options(command);
  for (const char* option : {"activations", "include", "exclude", "axis"})
    command.only_with(option, "energy");
}

int read_run_length(const Arguments& arguments) {
  return static_cast<int>(arguments.integer("run-length", 1, 1 << 30));
}

synth::Study read_study(const Arguments& arguments) {
  synth::Study study;
  study.reorderings = static_cast<int>(arguments.integer("noise", 0, 100));
  study.run_length = read_run_length(arguments);
  study.fpga = arguments.has("fpga");
  study.by_module = arguments.has("by-module");
  if (arguments.has("energy")) study.activity = read_activity(arguments);
  if (study.by_module && study.reorderings > 0)
    throw Error("--noise reorders a flat design: leave out --by-module");
  return study;
}

}  // namespace mxhw::cli
