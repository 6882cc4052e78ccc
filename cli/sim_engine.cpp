#include "cli/sim_engine.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <nlohmann/json.hpp>

#include "checkpoint/formats/npy.hpp"
#include "checkpoint/formats/tuned_folder.hpp"
#include "cli/selection_options.hpp"
#include "model/spec/engine.hpp"
#include "model/spec/operand.hpp"
#include "support/output_file.hpp"
#include "support/progress.hpp"
#include "support/table.hpp"
#include "tb/engine/host.hpp"
#include "tb/engine/layers.hpp"
#include "tb/engine/server.hpp"

namespace mxhw::cli {
namespace {

namespace at = engine_register;
using Json = nlohmann::ordered_json;

constexpr std::uint64_t most_values = std::uint64_t{1} << 28;  // of a matrix, which is held in memory

void check_size(std::uint64_t rows, std::uint64_t tokens, std::uint64_t depth) {
  const std::uint64_t largest = std::max({rows, tokens, depth});
  if (std::min({rows, tokens, depth}) == 0 || largest > 1 << 24 ||
      std::max({rows * depth, tokens * depth, rows * tokens}) > most_values)
    throw Error(fmt::format(
        "a job of {}x{}x{} cannot be simulated: each size must be 1 to 2^24, and no matrix over 2^28 values",
        rows, tokens, depth));
}

tb::Layer gaussian_layer(const std::string& shape, tb::Random& random) {
  std::array<std::size_t, 3> sizes{};
  const char* next = shape.data();
  const char* end = next + shape.size();
  for (std::size_t& size : sizes) {
    const auto parsed = std::from_chars(next, end, size);
    const bool is_closed =
        &size == &sizes.back() ? parsed.ptr == end : parsed.ptr != end && std::tolower(*parsed.ptr) == 'x';
    if (parsed.ec != std::errc{} || !is_closed)
      throw Error(
          fmt::format("--job takes weight rows, tokens and depth, such as 256x64x768, not '{}'", shape));
    next = parsed.ptr + 1;
  }
  const auto [rows, tokens, depth] = sizes;
  check_size(rows, tokens, depth);
  return {tb::gaussian_matrix({rows, depth}, random.next()),
          tb::gaussian_matrix({tokens, depth}, random.next())};
}

tb::Matrix whole_matrix(const io::BlockedTensor& tensor) {
  return tb::read_matrix(tensor, {0, tensor.rows(), 0, tensor.row_length()});
}

tb::Layer stored_layer(const Arguments& arguments, const Config& config, bool loads_floats) {
  arguments.refuse("with --weights, which gives the job's shape", {"job"});
  if (!arguments.has("activations")) throw Error("sim engine --weights needs --activations");
  const io::Selection weights =
      io::select_tensors(io::open_input(arguments.text("weights")), selection_options(arguments));
  if (weights.taken.size() != 1)
    throw Error(
        fmt::format("a job has one matrix of weights, but --weights has {}; choose one with --include",
                    weights.taken.size()));
  const io::BlockedTensor activations = read_activations(arguments);
  const io::BlockedTensor& matrix = weights.taken[0];
  if (matrix.row_length() != activations.row_length()) {
    throw Error(fmt::format("{}: its rows have {} values, but those of --activations have {}; see --axis",
                            io::place_of(matrix), matrix.row_length(), activations.row_length()));
  }
  check_size(matrix.rows(), activations.rows(), matrix.row_length());
  tb::check_tuned_for(config, matrix);
  tb::Layer layer{whole_matrix(matrix), whole_matrix(activations)};
  if (!matrix.tuning) return layer;
  arguments.refuse("with a tuned layer, which has its own", {"bias"});
  io::TunedVectors vectors(*matrix.tuning);
  layer.bias = std::move(vectors.bias);
  if (!loads_floats) {
    tb::adjust_for(*matrix.tuning, layer.activations);
    return layer;
  }
  layer.offsets = std::move(vectors.offsets);
  layer.gains = tb::gains_over_global_scale(*matrix.tuning, std::move(vectors.gains));
  layer.activations.scale = {matrix.tuning->base, matrix.tuning->global_scale};
  return layer;
}

std::vector<float> read_bias(const std::string& source, std::size_t rows, tb::Random& random) {
  if (source == "gaussian") return tb::gaussian_matrix({rows, 1}, random.next()).values;
  const std::vector<io::BlockedTensor> tensors =
      io::select_tensors(io::open_input(source), {{"*"}, {}, -1}).taken;
  if (tensors.size() != 1 || tensors[0].size() != rows)
    throw Error(fmt::format("--bias {} must hold one tensor of {} values, one for each row of weights",
                            source, rows));
  return whole_matrix(tensors[0]).values;
}

template <typename Value>
Value chosen(const Arguments& arguments, const std::string& option,
             const std::vector<std::pair<std::string, Value>>& choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == arguments.text(option)) return value;
    names += (names.empty() ? "" : &name == &choices.back().first ? " or " : ", ") + name;
  }
  throw Error(fmt::format("--{} takes {}, not '{}'", option, names, arguments.text(option)));
}

tb::Layer read_layer(const Arguments& arguments, const Config& config, tb::Random& random) {
  const auto store = chosen<std::uint32_t>(
      arguments, "store",
      {{"fp32", engine_mode::fp32}, {"bf16", engine_mode::bf16}, {"mx", engine_mode::mx}});
  const auto load = chosen<std::uint32_t>(
      arguments, "load", {{"mx", 0}, {"bf16", engine_mode::load_bf16}, {"fp32", engine_mode::load_fp32}});
  if (store != engine_mode::fp32) arguments.refuse("with --store " + arguments.text("store"), {"results"});
  tb::Layer layer = arguments.has("weights") ? stored_layer(arguments, config, load != 0)
                                             : gaussian_layer(arguments.text("job"), random);
  layer.mode = store | load | (arguments.has("relu") ? engine_mode::relu : 0U);
  if (arguments.has("bias")) layer.bias = read_bias(arguments.text("bias"), layer.weights.shape.rows, random);
  return layer;
}

// The share of the bus's clocks that one pass over the weights and their scales would fill, without padding.
double weights_percent(const Config& config, Shape weights, std::uint64_t cycles) {
  const Config stored = detail::stored_operand(detail::chosen_formats(config, 0, 0));
  const double bits =
      static_cast<double>(weights.rows * weights.cols) * detail::operand_a(stored).bits_per_value();
  return 100 * bits / (static_cast<double>(cycles) * config.bus_bits);
}

void report_job(Json& json, std::string& text, const tb::JobOutcome& outcome, std::uint64_t model_cycles,
                double of_weights) {
  const auto& value = outcome.registers;
  const double busy =
      100.0 * static_cast<double>(value.at(at::compute_cycles)) / static_cast<double>(outcome.cycles());
  json.update({{"cycles", outcome.cycles()},
               {"bytes_read", value.at(at::bytes_read)},
               {"bytes_written", value.at(at::bytes_written)},
               {"compute_cycles", value.at(at::compute_cycles)},
               {"stalled_cycles", value.at(at::stalled_cycles)},
               {"busy_percent", busy},
               {"weights_percent", of_weights},
               {"bursts", outcome.bursts.size()},
               {"model_cycles", model_cycles},
               {"flags", value.at(at::flags)}});
  text = fmt::format(
      "  Cycles          {}\n  The model's     {}\n  Tile busy       {:.1f}%\n  Bus on weights  {:.1f}%\n  "
      "Bytes read      {}\n  Bytes written   {}\n  Bursts          {}\n  Flags           {:#04x}\n",
      support::grouped(outcome.cycles()), support::grouped(model_cycles), busy, of_weights,
      support::grouped(value.at(at::bytes_read)), support::grouped(value.at(at::bytes_written)),
      support::grouped(outcome.bursts.size()), value.at(at::flags));
}

void report_mismatch(Json& json, std::string& text, const std::string& mismatch) {
  json.update({{"passed", false}, {"mismatch", mismatch}});
  text = fmt::format("FAIL: {}.", mismatch);
}

void run_random_jobs(Json& json, std::string& text, const tb::Case& tested, const tb::SimOptions& options) {
  const tb::Result result = tb::simulate(tested.design(), options);
  if (!result.passed()) return report_mismatch(json, text, result.mismatch);
  const tb::JobCounts& counts = result.jobs;
  json.update({{"jobs_done", counts.done},
               {"bad_jobs", counts.bad},
               {"bus_errors", counts.bus_errors},
               {"resets", counts.resets},
               {"clocks", result.counts.clocks}});
  text = fmt::format(
      "The RTL equals the model on {} jobs, {} bad jobs, {} bus errors and {} resets in mid-job, over {} "
      "clocks.",
      counts.done, counts.bad, counts.bus_errors, counts.resets, support::grouped(result.counts.clocks));
}

template <typename Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

tb::JobOutcome run_model(const Arguments& arguments, const Config& config, const tb::Setup& setup,
                         std::uint64_t latency) {
  const auto format = chosen<DramTrace>(arguments, "dram-format",
                                        {{"dramsim3", DramTrace::dramsim3},
                                         {"ramulator", DramTrace::ramulator},
                                         {"ramulator2", DramTrace::ramulator2}});
  std::optional<support::OutputFile> trace;
  if (arguments.has("dram-trace")) trace.emplace(arguments.text("dram-trace"));
  if (!trace) arguments.refuse("without --dram-trace", {"dram-format"});
  tb::JobOutcome outcome = tb::expected_outcome(config, setup, latency, [&](const Burst& burst) {
    if (trace) trace->write(trace_lines(burst, format));
  });
  if (!outcome.failure.empty()) throw Error("the engine would refuse this job: " + outcome.failure);
  if (trace) trace->commit();
  return outcome;
}

tb::JobOutcome run_rtl(Json& json, const tb::Case& tested, const tb::SimOptions& options,
                       const tb::Setup& setup, std::uint64_t latency, std::uint64_t cycles) {
  constexpr std::uint64_t clocks_a_step = 1000;
  tb::JobOutcome outcome;
  tb::with_device(tested.design(), options, tb::is_worth_optimising(2 * cycles), [&](tb::Device& device) {
    support::Progress progress("Simulating", cycles / clocks_a_step + 1);
    std::uint64_t clocks = 0;
    json["rtl_seconds"] = seconds_of([&] {
      outcome = tb::EngineHost(device, tested.config, options.seed).run(setup, {latency}, [&] {
        if (++clocks % clocks_a_step == 0 && clocks < cycles) progress.advance();
      });
    });
  });
  return outcome;
}

void run_layer(Json& json, std::string& text, const Arguments& arguments, const tb::Case& tested,
               const tb::SimOptions& options) {
  tb::Random random(options.seed);
  const std::uint64_t latency = arguments.integer("latency", 0, 100'000);
  const std::vector layers{read_layer(arguments, tested.config, random)};
  const Shape weights = layers[0].weights.shape;
  std::optional<support::OutputFile> results;
  if (arguments.has("results")) results.emplace(arguments.text("results"));
  const tb::Setup setup = tb::lay_out(tested.config, layers, random, false);
  tb::JobOutcome outcome;
  json["model_seconds"] = seconds_of([&] { outcome = run_model(arguments, tested.config, setup, latency); });
  const std::uint64_t model_cycles = outcome.cycles();
  try {
    if (!arguments.has("model-only")) outcome = run_rtl(json, tested, options, setup, latency, model_cycles);
  } catch (const tb::Mismatch& mismatch) {
    return report_mismatch(json, text, mismatch.what());
  }
  json["latency"] = latency;
  report_job(json, text, outcome, model_cycles, weights_percent(tested.config, weights, outcome.cycles()));
  text += arguments.has("model-only") ? "These are the model's figures; the RTL was not run."
                                      : "The RTL equals the model.";
  if (!results) return;
  const tb::Region& output = setup.outputs.front();
  results->write(io::npy_header({weights.rows, layers[0].activations.shape.rows}));
  results->write(
      {reinterpret_cast<const char*>(&outcome.memory[output.address]), output.size * output.count});
  results->commit();
}

}  // namespace

void add_job_options(Command& command) {
  const std::size_t first = command.parameters.size();
  command.option("job", "MxNxK", "Run an engine on M rows of Gaussian weights by N tokens");
  command.option("latency", "L", "Memory answers each of that job's bursts after so many clocks", "0");
  command.option("load", "TYPE", "Its tokens are in memory as mx, bf16 or fp32", "mx");
  command.option("store", "TYPE", "Its output: fp32, bf16 or mx", "fp32");
  command.option("bias", "DATA", "Add a bias: gaussian, or a file with a value for each row");
  command.flag("relu", "Then take negative results as 0");
  command.flag("model-only", "Run that job on the timed model alone, which needs no Verilator");
  command.option("dram-trace", "FILE", "Write its bursts as a trace for a DRAM simulator").writes();
  command.option("dram-format", "NAME", "That trace's form: dramsim3, ramulator or ramulator2", "dramsim3");
  command.option("serve", "FILE", "Run the lists that standard input names, on this file as memory").writes();
  command.option("random-jobs", "N", "Without a job of yours, run so many, under stalls, errors and resets",
                 "64");
  for (std::size_t i = first; i < command.parameters.size(); ++i) command.parameters[i].group = Group::engine;
}

int simulate_jobs(const Arguments& arguments, const tb::Case& tested, tb::SimOptions options) {
  arguments.refuse("with engine", {"from-quant", "vectors", "any-latency"});
  validate(tested.unit, tested.config);
  if (arguments.has("serve")) {
    arguments.refuse("with --serve", {"job", "weights", "random-jobs", "load", "store", "bias", "relu",
                                      "model-only", "dram-trace", "dram-format", "json"});
    tb::serve_lists(tested.design(), options, arguments.text("serve"),
                    arguments.integer("latency", 0, 100'000));
    return exit_done;
  }
  const std::string words = tested.words();
  Json json{{"design", words}, {"seed", options.seed}, {"passed", true}};
  std::string text;
  if (arguments.has("job") || arguments.has("weights")) {
    arguments.refuse("with a job of your own", {"random-jobs"});
    if (arguments.has("model-only")) arguments.refuse("with --model-only", {"verilog", "trace"});
    run_layer(json, text, arguments, tested, options);
  } else {
    arguments.refuse("without --job or --weights",
                     {"latency", "load", "store", "bias", "relu", "model-only", "dram-trace", "dram-format"});
    options.jobs = static_cast<int>(arguments.integer("random-jobs", 1, 1'000'000));
    run_random_jobs(json, text, tested, options);
  }
  if (arguments.has("json")) {
    fmt::print("{}\n", json.dump(2));
  } else {
    fmt::print("{}\n{} Seed {}{}.\n", words, text, options.seed,
               arguments.has("model-only") ? "" : ", " + tb::verilator_version());
  }
  return json["passed"] ? exit_done : exit_check_failed;
}

}  // namespace mxhw::cli
