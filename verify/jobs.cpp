// Proofs of whole jobs: each writes only its output, and ends if memory answers.
#include <fmt/format.h>

#include "support/table.hpp"
#include "tb/device.hpp"
#include "tb/engine/layers.hpp"
#include "verify/job_states.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

namespace mode = engine_mode;

const std::string proved_engine =
    "engine --rows 2 --cols 2 --block-size 2 --scale-bits 2 --acc exact --max-blocks 4 --reset sync-low "
    "--bus-bits 32 "
    "--buffer-bytes 400";

struct ProvedJob {
  std::string name;
  std::vector<Layer> layers;
};

Layer small_layer(std::size_t rows, std::size_t tokens, std::size_t depth, std::uint32_t modes,
                  bool has_bias = false) {
  Layer layer{gaussian_matrix({rows, depth}, 1), gaussian_matrix({tokens, depth}, 2), {}, modes};
  if (has_bias) layer.bias.assign(rows, 1);
  return layer;
}

// The first is the quickest.
std::vector<ProvedJob> proved_jobs() {
  constexpr std::uint32_t fills_a_cache = mode::load_bf16 | mode::quantise | mode::mx | mode::as_weights;
  Layer tuned = small_layer(1, 1, 3, mode::load_bf16, true);
  tuned.offsets.assign(3, 1);
  tuned.gains.assign(3, 121);
  Layer reader = small_layer(1, 1, 2, mode::fp32);
  reader.follows = true;
  return {{"Three beats into a cache", {small_layer(1, 5, 2, fills_a_cache)}},
          {"3x1x3 with a bias, to FP32", {small_layer(3, 1, 3, mode::fp32, true)}},
          {"3x3x2, to BF16", {small_layer(3, 3, 2, mode::bf16)}},
          {"3x3x1, to MX blocks", {small_layer(3, 3, 1, mode::mx)}},
          {"1x1x3 of a tuned layer, from BF16", {tuned}},
          {"A list whose second job reads the first's cache", {small_layer(1, 1, 2, fills_a_cache), reader}},
          {"A list of two jobs that overlap in time",
           {small_layer(1, 1, 1, mode::fp32), small_layer(1, 1, 1, mode::bf16)}}};
}

struct PlantedFault {
  const char *module, *right, *wrong, *consequence;
};

constexpr std::array planted_faults{
    PlantedFault{"outbox", "& ~is_taking & ~is_full;", "& ~is_taking;", "for ever"},
    PlantedFault{"store", "{following, following, 24'd0,", "{following + 40'd64, following, 24'd0,",
                 "no part of the output"}};

Aig engine_graph(const synth::Flow& flow, const gen::Design& design, const PlantedFault* fault) {
  GateSource gates = design_gates(design, ConstantRegisters::kept);
  if (fault != nullptr) {
    std::string& text = gates.files.at(fmt::format("{}_{}.v", design.name, fault->module));
    if (text.find(fault->right) == std::string::npos)
      throw Error(fmt::format("no '{}' is there to break", fault->right));
    text.replace(text.find(fault->right), std::string_view(fault->right).size(), fault->wrong);
  }
  return clocked_aig(flow, gates);
}

struct Exploration {
  std::size_t states = 0;
  std::string problem;
};

}  // namespace

bool verify_jobs(const Plan& plan) {
  const synth::Flow flow;
  const Case tested = parse_cases({proved_engine}).front();
  const gen::Design design = named_design(tested);
  std::vector<ProvedJob> jobs = proved_jobs();
  jobs.resize(plan.is_quick ? 1 : jobs.size());
  const auto explore = [&](const Aig& graph, const ProvedJob& job) {
    Random random(plan.seed);
    try {
      return Exploration{explore_job(graph, tested.config, lay_out(tested.config, job.layers, random, true)),
                         ""};
    } catch (const Mismatch& mismatch) {
      return Exploration{0, mismatch.what()};
    }
  };

  const Aig graph = engine_graph(flow, design, nullptr);
  const auto verdicts = for_each_case(plan, "Visiting every state", jobs,
                                      [&](const ProvedJob& job) { return explore(graph, job); });
  support::Table table({"Job", "States", "Verdict"});
  bool passed = true;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    table.add_row({jobs[index].name, verdicts[index].states,
                   verdicts[index].problem.empty() ? "holds" : verdicts[index].problem});
    passed = passed && verdicts[index].problem.empty();
  }
  fmt::print("{}", table.terminal());

  const std::vector<PlantedFault> faults(plan.is_quick ? planted_faults.end() - 1 : planted_faults.begin(),
                                         planted_faults.end());
  const auto refutations = for_each_case(
      plan, "Refuting broken engines", faults,
      [&](const PlantedFault& fault) { return explore(engine_graph(flow, design, &fault), jobs[0]); });
  for (std::size_t index = 0; index < faults.size(); ++index) {
    const std::string& problem = refutations[index].problem;
    fmt::print("With a fault in its {}: {}\n", faults[index].module,
               problem.empty() ? "NOTHING IS FOUND" : problem);
    passed = passed && problem.find(faults[index].consequence) != std::string::npos;
  }
  return passed;
}

}  // namespace mxhw::tb
