#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <set>

#include "cli/flow_options.hpp"
#include "cli/report_options.hpp"
#include "cli/system_options.hpp"
#include "explore/sweep/axes.hpp"
#include "explore/sweep/batch.hpp"
#include "explore/sweep/choice.hpp"
#include "explore/sweep/page.hpp"
#include "explore/sweep/sweep_table.hpp"
#include "model/spec/options.hpp"
#include "support/process.hpp"
#include "support/python.hpp"
#include "tb/simulate.hpp"

namespace mxhw::cli::sweep_command {
namespace {

std::uint64_t simulate_briefly(const gen::Design& design) {
  const tb::SimOptions options{.vectors = 500, .jobs = 8};
  const tb::Result result = tb::simulate(design, options);
  if (result.passed()) return result.counts.vectors;
  throw support::ToolError(
      "the Verilog differs from the model",
      fmt::format("{}\n{}\n", result.mismatch,
                  tb::repeat_command(detail::design_words(design.unit, design.config), options)));
}

// One impossible combination among others is only a failed point.
void require_a_possible_point(const std::vector<explore::Request>& requests) {
  const auto is_possible = [](const explore::Request& request) { return request.point.is_possible(); };
  if (std::ranges::none_of(requests, is_possible)) requests.back().point.validate();
}

// Without a preset's options, which must not override the file's.
std::vector<std::string> typed_axes(const Arguments& arguments) {
  std::vector<std::string> options = {"preset", "clock-mhz"};
  for (const auto& typed : arguments.config_text()) options.push_back(typed.first);
  std::erase_if(options, [&](const std::string& option) { return !arguments.was_typed(option); });
  return options;
}

std::vector<explore::Request> read_requests(const Arguments& arguments) {
  if (!arguments.has("UNIT"))
    throw Error("sweep needs a unit, such as mac, or a --preset; see mxhw sweep --help");
  explore::Space space =
      arguments.has("file") ? explore::read_sweep_file(arguments.text("file")) : explore::Space(1);
  for (const std::string& option : typed_axes(arguments)) {
    const auto values = explore::parse_values(option, fmt::to_string(fmt::join(arguments.all(option), ",")));
    for (explore::Section& section : space) section.axes[option] = values;
  }
  std::vector<explore::Request> requests = explore::expand(arguments.unit(), space);
  require_a_possible_point(requests);
  return requests;
}

void refuse(const Arguments& arguments, const std::vector<std::string>& options, std::string_view reason) {
  for (const std::string& option : options) {
    if (arguments.has(option))
      throw Error(fmt::format("leave out {}{}: {}", option == "UNIT" ? "" : "--", option, reason));
  }
}

bool serves_a_model(const Arguments& arguments) {
  return arguments.has("model") && arguments.has("UNIT") && synth::Point{arguments.unit(), {}}.has_bus();
}

// An engine's model is compiled, and so must be tuned on something.
explore::Workload served(const Arguments& arguments, explore::Workload workload) {
  constexpr int built_in_tokens = 256;
  explore::Serving serving{
      read_usage(arguments),
      static_cast<std::uint32_t>(arguments.integer("reply-tokens", 1, most_model_tokens)),
      read_system(arguments), ""};
  if (!arguments.has("tune")) {
    fmt::print(
        stderr,
        "mxhw: warning: the model is tuned on a short built-in text; --tune FILE gives it a lower loss\n");
    workload.tuning_text = support::python_folder("sweep") / "mxhw/eval/calibration.txt";
    workload.tuning_tokens = built_in_tokens;
  }
  workload = workload.anchored();
  serving.trace = compile::trace_text(workload.model);
  if (const std::uint32_t limit = compile::Trace(serving.trace).limit; limit > 0) {
    std::uint32_t& prompt = serving.usage.prompt_tokens;
    if (!arguments.has("prompt-tokens")) prompt = std::min(prompt, limit / 2);
    if (!arguments.has("reply-tokens") && prompt < limit)
      serving.reply_tokens = std::min(serving.reply_tokens, limit - prompt);
    if (prompt + serving.reply_tokens > limit)
      throw Error(fmt::format("the prompt and the reply have {} tokens, and the model takes at most {}",
                              prompt + serving.reply_tokens, limit));
  }
  workload.serving = serving;
  return workload;
}

std::optional<explore::Workload> read_workload(const Arguments& arguments) {
  if (!serves_a_model(arguments))
    refuse(arguments, {"prompt-tokens", "reply-tokens", "latency", "memory-pj-per-bit", "host-gops"},
           "it needs engine and --model");
  if (!arguments.has("model")) {
    refuse(arguments, {"text", "tokens", "context", "max-loss", "tune", "tune-tokens"}, "it needs --model");
    return std::nullopt;
  }
  if (!arguments.has("text")) throw Error("--model needs --text, a file to measure its perplexity on");
  if (!synth::Point{arguments.unit(), {}}.accumulates()) {
    throw Error(fmt::format("--model runs through an engine, a mac or an array, not {}",
                            unit_name(arguments.unit())));
  }
  const auto count = [&](const char* option) {
    return static_cast<int>(arguments.integer(option, 2, 1 << 30));
  };
  if (!arguments.has("tune")) refuse(arguments, {"tune-tokens"}, "it needs --tune");
  const explore::Workload workload{.model = arguments.text("model"),
                                   .text = arguments.text("text"),
                                   .tokens = count("tokens"),
                                   .context = count("context"),
                                   .tuning_text = arguments.text("tune"),
                                   .tuning_tokens = count("tune-tokens")};
  return serves_a_model(arguments) ? served(arguments, workload) : workload.anchored();
}

void declare(Command& command);

explore::Batch read_batch(const Arguments& arguments, const std::string& option) {
  const std::set<std::string> beside_a_folder = {"run",      "point",    "collect",   "jobs",
                                                 "output",   "json",     "csv",       "markdown",
                                                 "analysis", "max-loss", "run-length"};
  Command command;
  declare(command);
  for (const Parameter& parameter : command.parameters) {
    if (!beside_a_folder.contains(parameter.name) && arguments.was_typed(parameter.name))
      refuse(arguments, {parameter.name}, fmt::format("--{} takes the sweep from its folder", option));
  }
  return explore::Batch(arguments.text(option));
}

// Everything that could refuse the report, before the work.
explore::Criteria prepare_report(const Arguments& arguments, explore::Measured measured) {
  std::string loss = arguments.text("max-loss");
  if (loss.ends_with('%')) loss.pop_back();
  const std::optional<double> percent = explore::parse_number<double>(loss);
  if (!percent || !(*percent >= 0)) {
    throw Error(
        fmt::format("--max-loss takes a percentage, 0 or more, not '{}'", arguments.text("max-loss")));
  }
  explore::Criteria criteria{explore::Analysis(arguments.all("analysis")), *percent};
  std::vector<std::string> files = explore::plot_names(criteria.analysis, measured);
  files.emplace_back("sweep.html");
  check_report_options(arguments, "sweep", files);
  return criteria;
}

int finish(const Arguments& arguments, explore::Report report, const explore::Criteria& criteria) {
  explore::tabulate_sweep(report);
  explore::add_advice(report, criteria);
  if (arguments.has("json") || arguments.has("csv")) {
    for (const std::string& warning : explore::warnings_of(report))
      fmt::print(stderr, "mxhw: {}\n", support::printable(warning));
  }
  const int status = deliver(arguments, report, "sweep", explore::sweep_page(report, criteria));
  if (arguments.has("output")) {
    fmt::print(stderr, "The page is {}\n",
               (std::filesystem::path(arguments.text("output")) / "sweep.html").string());
  }
  return status;
}

int run_job(const Arguments& arguments) {
  const explore::Batch batch = read_batch(arguments, "run");
  if (!arguments.has("point")) throw Error("--run needs --point");
  const auto number = arguments.integer("point", 1, static_cast<std::int64_t>(batch.size()));
  // A scheduler gives each job one core.
  const std::string error =
      batch.run(number, simulate_briefly, arguments.has("jobs") ? read_jobs(arguments) : 1);
  if (!error.empty()) fmt::print(stderr, "Point {} failed: {}\n", number, error);
  return error.empty() ? exit_done : exit_check_failed;
}

int collect(const Arguments& arguments) {
  const explore::Batch batch = read_batch(arguments, "collect");
  if (!batch.has_workload()) refuse(arguments, {"max-loss"}, "this sweep was emitted without --model");
  const explore::Criteria criteria =
      prepare_report(arguments, {batch.has_workload(), batch.has_energy(), batch.is_of_engines()});
  explore::Report report = batch.collect();
  for (explore::Result& result : report.results) result.run_length = read_run_length(arguments);
  return finish(arguments, std::move(report), criteria);
}

int run(const Arguments& arguments) {
  for (const std::string option : {"file", "emit", "collect", "run", "model", "text", "tune"}) {
    if (arguments.has(option) && arguments.text(option).empty()) throw Error("--" + option + " needs a path");
  }
  if (arguments.has("run")) return run_job(arguments);
  refuse(arguments, {"point"}, "it belongs to --run");
  if (arguments.has("emit")) {
    refuse(arguments, {"output", "analysis", "max-loss", "run-length", "json", "csv", "markdown"},
           "the report comes from --collect");
  }
  if (arguments.has("collect")) return collect(arguments);

  const explore::Criteria criteria =
      prepare_report(arguments, {arguments.has("model"), arguments.has("energy"), serves_a_model(arguments)});
  const std::vector<explore::Request> requests = read_requests(arguments);
  const std::optional<explore::Workload> workload = read_workload(arguments);
  explore::Study study = read_study(arguments);
  study.parts = arguments.has("output") || arguments.has("emit");
  study.simulate = simulate_briefly;
  study.rates = serves_a_model(arguments);
  const int jobs = read_jobs(arguments);
  const synth::Flow flow = read_flow(arguments);
  if (arguments.has("emit")) {
    fmt::print("{}", explore::emit_batch(arguments.text("emit"), flow, requests, study, workload));
    return exit_done;
  }
  support::find_tool("verilator");
  // First, so that a wrong model or text shows at once.
  const explore::Qualities qualities =
      workload ? explore::measure_qualities(*workload, explore::distinct_arithmetics(requests), jobs)
               : explore::Qualities{};
  explore::Report report{synth::Provenance::of(flow), explore::evaluate_all(flow, requests, study, jobs)};
  if (workload) explore::add_qualities(report, *workload, qualities);
  return finish(arguments, std::move(report), criteria);
}

void declare(Command& command) {
  command.name = "sweep";
  command.summary = "Check and price every combination of lists (3,4,5) and ranges (2..8) of options";
  command.example =
      "mxhw sweep mac --scale-mantissa 0,4 --block-size 16,32 --model gpt2/ --text wiki.txt -o report\n"
      "mxhw sweep mac --scale-bits 2..8 --acc fp32,exact --analysis gpt2.json -o report\n"
      "mxhw sweep --preset tile-mxfp4 --stages 4,8 --by-module\n"
      "mxhw sweep --preset engine-int4 --cols 2,8 --model gpt2/ --text wiki.txt --tune other.txt -o report\n"
      "mxhw sweep mac --file space.txt --emit jobs\n"
      "mxhw sweep --collect jobs -o report";
  command.run = run;
  command.unit();
  command.option("file", "FILE", "Lists, one a line: scale-bits = 2..8. Typed options override them");
  command.option("clock-mhz", "LIST", "For each clock, use the fewest stages that meet it");
  command.option("model", "MODEL", "A language model, by folder or hub name, to run in each arithmetic");
  command.option("text", "FILE", "The text to measure its perplexity on");
  command.option("tokens", "N", "How many tokens of the text", "2048");
  command.option("context", "N", "Tokens in a window", "512");
  command.option("tune", "FILE",
                 "Tune the model for each arithmetic on this other text, and give both losses");
  command.option("tune-tokens", "N", "How many tokens of that text", "8192");
  add_system_options(command);
  command.option("reply-tokens", "N", "The tokens of an engine's reply to that prompt", "128");
  command.option("max-loss", "PERCENT", "Name the cheapest design whose perplexity rises no more", "10");
  command.option("analysis", "FILE",
                 "The JSON of mxhw analyze: names the designs with the same values as E8M0");
  add_flow_options(command);
  add_study_options(command);
  add_report_options(command);
  command.option("emit", "DIR", "Write the points as jobs for GNU parallel or Slurm, and run none").writes();
  command.option("collect", "DIR", "Report on the jobs of that folder");
  command.option("run", "DIR", "What each job calls: do one job of that folder");
  command.option("point", "N", "That job, counted from 1");
  command.config_options();
  command.put_first({"file", "model", "text", "tune", "max-loss", "output"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::sweep_command
