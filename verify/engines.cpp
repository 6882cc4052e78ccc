// Engines round random tiles, on random buses and buffers: linted, and given random jobs.
#include <fmt/format.h>

#include "model/spec/engine.hpp"
#include "support/table.hpp"
#include "tb/engine/jobs.hpp"
#include "tb/simulate.hpp"
#include "verify/lint.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t full_count = 24;
constexpr int jobs_each = 48;

// Small tiles, with buffers that a job soon outgrows.
EngineConfig random_engine(Random& random) {
  for (;;) {
    const EngineConfig config{random_config(Unit::array, random), 32 << random.below(5),
                              random.any_magnitude(8000)};
    const Config& tile = config.tile;
    if (tile.rows * tile.cols * tile.block_size > 48 || tile.interleave > 4 || tile.stages > 8) continue;
    try {
      validate_engine(config);
      return config;
    } catch (const Error&) {
      continue;  // its blocks are no whole bytes, or its buffers too small
    }
  }
}

struct EngineOutcome {
  JobCounts counts{};
  std::string problem{};
};

EngineOutcome check_engine(const EngineConfig& config, std::uint64_t seed) {
  const gen::Design design = gen::generate(config, design_name);
  EngineOutcome outcome{.problem = lint(design, "proc")};
  try {
    with_device(design, {.seed = seed}, false, [&](Device& device) {
      EngineHost host(device, config, true, seed);
      outcome.counts = run_random_jobs(host, config, seed, jobs_each);
    });
  } catch (const Mismatch& mismatch) {
    outcome.problem += mismatch.what();
  }
  return outcome;
}

}  // namespace

bool verify_engines(const Plan& plan) {
  Random random(plan.seed);
  std::vector<EngineConfig> engines;
  for (std::size_t i = 0; i < (plan.is_quick ? 1 : full_count); ++i) engines.push_back(random_engine(random));
  std::erase_if(engines, [&](const EngineConfig& one) {
    return detail::engine_options(one).find(plan.only) == std::string::npos;
  });
  if (engines.empty()) throw Error("no design's options contain '" + plan.only + "'");
  const auto outcomes = for_each_case(plan, "Linting and running engines", engines,
                                      [&](const EngineConfig& one) { return check_engine(one, plan.seed); });

  JobCounts total;
  std::size_t passed = 0;
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const auto& [counts, problem] = outcomes[i];
    if (!problem.empty()) fmt::print("FAIL engine {}: {}\n", detail::engine_options(engines[i]), problem);
    passed += problem.empty() ? 1 : 0;
    total = {total.done + counts.done, total.bad + counts.bad, total.bus_errors + counts.bus_errors,
             total.resets + counts.resets};
  }
  support::Table table(
      {"Engines", "Lint clean, and equal to the model", "Jobs done", "Bad jobs", "Bus errors", "Resets"});
  table.add_row({engines.size(), passed, total.done, total.bad, total.bus_errors, total.resets});
  fmt::print("{}", table.terminal());
  return passed == engines.size();
}

}  // namespace mxhw::tb
