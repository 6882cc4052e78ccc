#include "cli/sim_engine.hpp"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "checkpoint/formats/npy.hpp"
#include "checkpoint/formats/tuned_folder.hpp"
#include "cli/selection_options.hpp"
#include "support/output_file.hpp"
#include "support/table.hpp"
#include "tb/engine/host.hpp"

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

tb::Layer stored_layer(const Arguments& arguments, const Config& config) {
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
  tb::adjust_for(*matrix.tuning, layer.activations);
  layer.bias = io::TunedVectors(*matrix.tuning).bias;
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

tb::Layer read_layer(const Arguments& arguments, const Config& config, tb::Random& random) {
  static const std::map<std::string, std::uint32_t> types{
      {"fp32", engine_mode::fp32}, {"bf16", engine_mode::bf16}, {"mx", engine_mode::mx}};
  const auto type = types.find(arguments.text("store"));
  if (type == types.end())
    throw Error(fmt::format("--store takes fp32, bf16 or mx, not '{}'", arguments.text("store")));
  if (type->second != engine_mode::fp32) arguments.refuse("with --store " + type->first, {"results"});
  tb::Layer layer = arguments.has("weights") ? stored_layer(arguments, config)
                                             : gaussian_layer(arguments.text("job"), random);
  layer.mode = type->second | (arguments.has("relu") ? engine_mode::relu : 0U);
  if (arguments.has("bias")) layer.bias = read_bias(arguments.text("bias"), layer.weights.shape.rows, random);
  return layer;
}

void report_job(Json& json, std::string& text, const tb::JobOutcome& outcome, std::uint64_t estimate) {
  const auto& value = outcome.registers;
  const double busy =
      100.0 * static_cast<double>(value.at(at::compute_cycles)) / static_cast<double>(outcome.cycles());
  json.update({{"cycles", outcome.cycles()},
               {"bytes_read", value.at(at::bytes_read)},
               {"bytes_written", value.at(at::bytes_written)},
               {"compute_cycles", value.at(at::compute_cycles)},
               {"stalled_cycles", value.at(at::stalled_cycles)},
               {"busy_percent", busy},
               {"model_cycles", estimate},
               {"flags", value.at(at::flags)}});
  text = fmt::format(
      "  Cycles         {}, where the model estimates {}\n  Tile busy      {:.1f}%\n  Bytes read     {}\n  "
      "Bytes written  {}\n  Flags          {:#04x}\nThe RTL equals the model.",
      support::grouped(outcome.cycles()), support::grouped(estimate), busy,
      support::grouped(value.at(at::bytes_read)), support::grouped(value.at(at::bytes_written)),
      value.at(at::flags));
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

void run_layer(Json& json, std::string& text, const Arguments& arguments, const tb::Case& tested,
               const tb::SimOptions& options) {
  tb::Random random(options.seed);
  const tb::Layer layer = read_layer(arguments, tested.config, random);
  std::optional<support::OutputFile> results;
  if (arguments.has("results")) results.emplace(arguments.text("results"));
  const tb::Setup setup = tb::lay_out(tested.config, layer, random, false);
  const std::uint64_t estimate = tb::expected_outcome(tested.config, setup).cycles();
  tb::with_device(tested.design(), options, tb::is_worth_optimising(2 * estimate), [&](tb::Device& device) {
    try {
      const tb::JobOutcome outcome = tb::EngineHost(device, tested.config, false, options.seed).run(setup);
      report_job(json, text, outcome, estimate);
      if (!results) return;
      results->write(io::npy_header({layer.weights.shape.rows, layer.activations.shape.rows}));
      results->write(
          {reinterpret_cast<const char*>(&outcome.memory[setup.output.address]), setup.output.size});
      results->commit();
    } catch (const tb::Mismatch& mismatch) {
      report_mismatch(json, text, mismatch.what());
    }
  });
}

}  // namespace

void add_job_options(Command& command) {
  const std::size_t first = command.parameters.size();
  command.option("job", "MxNxK",
                 "Run an engine on M rows of Gaussian weights by N tokens, from a memory that never waits");
  command.option("store", "TYPE", "That job's output: fp32, bf16 or mx", "fp32");
  command.option("bias", "DATA", "Add a bias: gaussian, or a file with a value for each row");
  command.flag("relu", "Then take negative results as 0");
  command.option("random-jobs", "N", "Without a job of yours, run so many, under stalls, errors and resets",
                 "64");
  for (std::size_t i = first; i < command.parameters.size(); ++i) command.parameters[i].group = Group::engine;
}

int simulate_jobs(const Arguments& arguments, const tb::Case& tested, tb::SimOptions options) {
  arguments.refuse("with engine", {"from-quant", "vectors", "any-latency"});
  validate(tested.unit, tested.config);
  const std::string words = tested.words();
  Json json{{"design", words}, {"seed", options.seed}, {"passed", true}};
  std::string text;
  if (arguments.has("job") || arguments.has("weights")) {
    arguments.refuse("with a job of your own", {"random-jobs"});
    run_layer(json, text, arguments, tested, options);
  } else {
    arguments.refuse("without --job or --weights", {"store", "bias", "relu"});
    options.jobs = static_cast<int>(arguments.integer("random-jobs", 1, 1'000'000));
    run_random_jobs(json, text, tested, options);
  }
  if (arguments.has("json")) {
    fmt::print("{}\n", json.dump(2));
  } else {
    fmt::print("{}\n{} Seed {}, {}.\n", words, text, options.seed, tb::verilator_version());
  }
  return json["passed"] ? exit_done : exit_check_failed;
}

}  // namespace mxhw::cli
