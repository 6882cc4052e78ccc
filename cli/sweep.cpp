#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mxhw/error.hpp>

#include "cli/flow_options.hpp"
#include "support/process.hpp"
#include "synth/reports/axes.hpp"
#include "synth/reports/batch.hpp"
#include "synth/reports/page.hpp"
#include "synth/reports/sweep_table.hpp"
#include "tb/simulate.hpp"

namespace mxhw::cli::sweep_command {
namespace {

std::uint64_t simulate_briefly(const gen::Design& design) {
  const tb::SimOptions options{.vectors = 500};
  const tb::Result result = tb::simulate(design, options);
  if (result.passed()) return result.counts.vectors;
  throw support::ToolError(
      "the Verilog differs from the model",
      fmt::format("{}\n{}\n", result.mismatch,
                  tb::repeat_command(tb::design_words(design.unit, design.config), options)));
}

// One impossible combination among others is only a failed point.
void require_a_possible_point(const std::vector<synth::Request>& requests) {
  for (const synth::Request& request : requests) {
    try {
      return validate(request.point.unit, request.point.config);
    } catch (const Error&) {
      if (&request == &requests.back()) throw;
    }
  }
}

std::vector<std::string> typed_axes(const Arguments& arguments) {
  std::vector<std::string> options;
  for (const auto& typed : arguments.config_text()) options.push_back(typed.first);
  if (arguments.has("clock-mhz")) options.emplace_back("clock-mhz");
  return options;
}

std::vector<synth::Request> read_requests(const Arguments& arguments) {
  if (!arguments.has("UNIT")) throw Error("sweep needs a unit, such as mac; see mxhw sweep --help");
  synth::Axes axes = arguments.has("file") ? synth::read_sweep_file(arguments.text("file")) : synth::Axes{};
  for (const std::string& option : typed_axes(arguments)) {
    axes[option] = synth::parse_values(option, fmt::to_string(fmt::join(arguments.all(option), ",")));
  }
  std::vector<synth::Request> requests = synth::expand(arguments.unit(), axes);
  require_a_possible_point(requests);
  return requests;
}

void refuse(const Arguments& arguments, const std::vector<std::string>& options, std::string_view reason) {
  for (const std::string& option : options) {
    if (arguments.has(option))
      throw Error(fmt::format("leave out {}{}: {}", option == "UNIT" ? "" : "--", option, reason));
  }
}

synth::Batch read_batch(const Arguments& arguments, const std::string& option) {
  const std::string reason = fmt::format("--{} takes the sweep from its folder", option);
  refuse(arguments,
         {"UNIT", "file", "liberty", "add-liberty", "time-limit", "noise", "fpga", "by-module", "emit"},
         reason);
  refuse(arguments, typed_axes(arguments), reason);
  return synth::Batch(arguments.text(option));
}

int finish(const Arguments& arguments, synth::Report report, const synth::Analysis& analysis) {
  synth::tabulate_sweep(report);
  if (!analysis.empty()) {
    const synth::Result* best = analysis.cheapest_lossless(report.results);
    for (synth::Result& result : report.results) result.derived["cheapest_lossless"] = &result == best;
    for (const std::string& line : analysis.advice(report.results)) report.notes.push_back(line);
  }
  const int status = deliver(arguments, report, "sweep", synth::sweep_page(report, analysis));
  if (arguments.has("output")) {
    fmt::print(stderr, "The page is {}\n",
               (std::filesystem::path(arguments.text("output")) / "sweep.html").string());
  }
  return status;
}

int run_point(const Arguments& arguments) {
  const synth::Batch batch = read_batch(arguments, "run");
  if (!arguments.has("point")) throw Error("--run needs --point");
  const auto number = arguments.integer("point", 1, static_cast<std::int64_t>(batch.size()));
  const synth::Result result = batch.run(number, simulate_briefly);
  if (result.failed()) fmt::print(stderr, "Point {} failed: {}\n", number, result.error);
  return result.failed() ? exit_check_failed : exit_done;
}

int run(const Arguments& arguments) {
  for (const std::string option : {"file", "emit", "collect", "run"}) {
    if (arguments.has(option) && arguments.text(option).empty()) throw Error("--" + option + " needs a path");
  }
  if (arguments.has("run")) return run_point(arguments);
  refuse(arguments, {"point"}, "it belongs to --run");
  if (arguments.has("emit")) {
    refuse(arguments, {"output", "analysis", "json", "csv", "markdown"}, "the report comes from --collect");
  }
  check_report_options(arguments);
  const synth::Analysis analysis(arguments.all("analysis"));
  if (arguments.has("collect"))
    return finish(arguments, read_batch(arguments, "collect").collect(), analysis);

  const std::vector<synth::Request> requests = read_requests(arguments);
  synth::Study study = read_study(arguments);
  study.parts = arguments.has("output") || arguments.has("emit");
  study.simulate = simulate_briefly;
  const int jobs = read_jobs(arguments);
  const synth::Flow flow = read_flow(arguments);
  if (arguments.has("emit")) {
    fmt::print("{}", synth::emit_batch(arguments.text("emit"), flow, requests, study));
    return exit_done;
  }
  support::find_tool("verilator");
  return finish(arguments, {synth::Provenance::of(flow), synth::evaluate_all(flow, requests, study, jobs)},
                analysis);
}

void declare(Command& command) {
  command.name = "sweep";
  command.summary = "Check and price every combination of lists (3,4,5) and ranges (2..8) of options";
  command.example =
      "mxhw sweep mac --scale-bits 2..8 --acc fp32,exact --analysis gpt2.json -o report\n"
      "mxhw sweep mac --file space.txt --emit jobs\n"
      "mxhw sweep --collect jobs -o report";
  command.run = run;
  command.unit().required(false);
  command.option("file", "FILE", "Lists, one a line: scale-bits = 2..8. Typed options override them");
  command.option("clock-mhz", "LIST", "For each clock, use the fewest stages that meet it");
  command.option("analysis", "FILE",
                 "The JSON of mxhw analyze: names the cheapest design that loses nothing");
  add_flow_options(command);
  add_study_options(command);
  add_report_options(command);
  command.option("emit", "DIR", "Write the points as jobs for GNU parallel or Slurm, and run none").writes();
  command.option("collect", "DIR", "Report on the jobs of that folder");
  command.option("run", "DIR", "What each job calls: evaluate one point of that folder");
  command.option("point", "N", "That point, counted from 1");
  command.config_options();
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::sweep_command
