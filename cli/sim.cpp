#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "checkpoint/formats/tuned_folder.hpp"
#include "cli/clock.hpp"
#include "cli/selection_options.hpp"
#include "cli/sim_engine.hpp"
#include "model/spec/operand.hpp"
#include "model/spec/options.hpp"
#include "model/spec/unit_info.hpp"
#include "support/parallel.hpp"
#include "tb/report.hpp"

namespace mxhw::cli::sim_command {
namespace {

constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

int jobs(const Arguments& arguments) {
  return arguments.has("jobs") ? static_cast<int>(arguments.integer("jobs", 1, 1024)) : support::core_count();
}

tb::SimOptions read_options(const Arguments& arguments) {
  tb::SimOptions options;
  options.seed = arguments.integer("seed", 0, no_limit);
  if (arguments.text("UNIT") == "all") options.vectors = tb::brief_vectors;
  if (arguments.has("vectors")) options.vectors = arguments.integer("vectors", 1, no_limit);
  options.trace = arguments.text("trace");
  if (arguments.has("any-latency")) options.timing = tb::Timing::any;
  for (const std::string& path : arguments.all("verilog")) {
    options.build.verilog.emplace_back(path);
  }
  return options;
}

int report(const Arguments& arguments, const std::vector<tb::Verdict>& verdicts,
           const tb::SimOptions& options) {
  fmt::print("{}",
             arguments.has("json") ? tb::report_json(verdicts, options) : tb::report_text(verdicts, options));
  const bool passed =
      std::ranges::all_of(verdicts, [](const tb::Verdict& each) { return each.result.passed(); });
  return passed ? exit_done : exit_check_failed;
}

int run_suite(const Arguments& arguments, const tb::SimOptions& options) {
  std::vector<std::string> refused{"preset",     "trace",   "verilog",  "name",
                                   "from-quant", "weights", "clock-mhz"};
  for (const auto& typed : arguments.config_text()) refused.push_back(typed.first);
  arguments.refuse("with 'all', which has its own configurations", refused);
  return report(arguments, tb::run_cases(tb::standard_suite(), options, jobs(arguments)), options);
}

int run_weights(const Arguments& arguments, const tb::Case& tested, const tb::SimOptions& options) {
  arguments.refuse("with --weights", {"trace", "verilog", "from-quant", "vectors"});
  std::string words = tested.words();
  std::vector<std::string> repeated{"weights", "activations", "include", "exclude", "axis"};
  for (const std::string_view option : detail::options_with({detail::Role::encoder}))
    repeated.emplace_back(option);
  if (tested.config.rotate) words += " --rotate";
  for (const std::string& option : repeated) {
    if (!arguments.has(option)) continue;
    for (const std::string& value : arguments.all(option))
      words += fmt::format(" --{} {}", option, support::shell_quote(value));
  }
  const io::Selection selection =
      io::select_tensors(io::open_input(arguments.text("weights")), selection_options(arguments));
  tb::WeightsOptions streaming{
      .seed = options.seed, .jobs = jobs(arguments), .products = arguments.text("results")};
  if (arguments.has("activations")) streaming.activations = read_activations(arguments);
  const tb::WeightsReport weights{tested, selection, options.seed, tb::repeat_command(words, options),
                                  tb::stream_weights(tested.unit, tested.config, selection.taken, streaming)};
  fmt::print("{}", arguments.has("json") ? tb::report_json(weights) : tb::report_text(weights));
  return weights.result.passed() ? exit_done : exit_check_failed;
}

// A tuned folder gives the options that decide results, as a preset would.
Arguments with_tuned_options(Arguments arguments) {
  if (!arguments.has("weights") || !io::is_tuned_folder(arguments.text("weights"))) return arguments;
  const io::Selection selection =
      io::select_tensors(io::open_input(arguments.text("weights")), selection_options(arguments));
  arguments.assume(detail::result_options(selection.taken.front().tuning->config));
  return arguments;
}

int run(const Arguments& typed) {
  const Arguments arguments = with_tuned_options(typed);
  const tb::SimOptions options = read_options(arguments);
  if (!arguments.has("weights"))
    arguments.refuse("without --weights", {"activations", "include", "exclude", "axis"});
  if (!arguments.has("activations")) arguments.refuse("without --activations", {"results"});
  if (!arguments.has("verilog")) arguments.refuse("without --verilog", {"any-latency"});
  if (arguments.text("UNIT") == "all") return run_suite(arguments, options);

  const bool has_verilog = arguments.has("verilog");
  if (has_verilog && !arguments.has("name")) throw Error("--verilog needs --name, the top module");
  const tb::Case tested{arguments.unit(), clocked_config(arguments), arguments.has("from-quant"),
                        has_verilog ? arguments.text("name") : ""};
  if (detail::unit_info(tested.unit).has_bus) return simulate_jobs(arguments, tested, options);
  if (tested.config.stages == 0) arguments.refuse("with --stages 0, which has no clock", {"any-latency"});
  if (arguments.has("weights") || tested.is_from_quant) detail::validate_one_pair(tested.config);
  if (arguments.has("weights")) return run_weights(arguments, tested, options);
  if (tested.is_from_quant) {
    if (tested.unit != Unit::mac) throw Error("--from-quant is for mac");
    arguments.refuse("with --from-quant", {"trace", "verilog"});
  }
  return report(arguments, {tb::run_case(tested, options)}, options);
}

void declare(Command& command) {
  command.name = "sim";
  command.summary = "Check a unit's Verilog against the model, under Verilator";
  command.example =
      "mxhw sim mac --scale-bits 4 --acc exact\n"
      "mxhw sim dequant --scale-bits 4 --weights model.safetensors\n"
      "mxhw sim array --format nvfp4 --weights w.npy --activations x.npy --results y.npy\n"
      "mxhw sim dot --verilog my_dot --name my_dot --trace dot.vcd\n"
      "mxhw sim engine --rows 4 --cols 4 --scale-bits 4 --job 256x64x768\n"
      "mxhw sim all";
  command.run = run;
  command.unit().help += "; or all, for the standard suite";
  command.option("seed", "N", "Seed of the stimulus and the stalls", "1");
  command.option("vectors", "N",
                 fmt::format("Random input beats, beside the directed ones; by default {}, or {} for all",
                             tb::default_vectors, tb::brief_vectors));
  command.option("trace", "FILE", "Write a VCD waveform, up to the first mismatch").writes();
  command.option("verilog", "PATH",
                 "Check this file, or a folder's .v and .sv files, instead; may be repeated");
  command.option("name", "NAME", "The top module of --verilog");
  command.flag("any-latency", "Let the results of --verilog come at any time, in order, as through buffers");
  command.flag("from-quant", "Feed a mac's operand B from a quant");
  command.option(
      "weights", "PATH",
      "Stream these weights, or a tuned folder, instead; a narrow scale is also compared with 8 bits");
  command.option("activations", "PATH", "Run each row of --weights against every row of this matrix");
  command.option("results", "FILE", "Write those products, as the RTL gave them, to a .npy file").writes();
  declare_selection_options(command);
  command.option("jobs", "N", "Simulations at once; by default, one a core");
  add_job_options(command);
  add_clock_options(command);
  command.json();
  command.config_options();
  command.put_first({"weights", "verilog"});
  command.only_with("name", "verilog");
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::sim_command
