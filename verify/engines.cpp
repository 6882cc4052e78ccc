// Engines round random tiles, on random buses and buffers: linted, and given random jobs.
#include <fmt/format.h>

#include "model/spec/options.hpp"
#include "support/table.hpp"
#include "tb/simulate.hpp"
#include "verify/lint.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr std::size_t full_count = 24;
constexpr int jobs_each = 48;

// Small tiles, with buffers that a job soon outgrows.
Config random_engine(Random& random) {
  for (;;) {
    Config config = random_config(Unit::array, random);
    config.bus_bits = 32 << random.below(5);
    config.buffer_bytes = random.any_magnitude(16000);
    config.in_type = random.pick({FloatType::bf16, FloatType::fp32});
    config.rotate = random.one_in(2);
    if (config.rows * config.cols * config.block_size > 48 || config.interleave > 4 || config.stages > 8)
      continue;
    try {
      validate(Unit::engine, config);
      return config;
    } catch (const Error&) {
      continue;  // its blocks are no whole bytes, or its buffers too small
    }
  }
}

Result check_engine(const Config& config, std::uint64_t seed) {
  const gen::Design design = gen::generate(Unit::engine, config, design_name);
  Result result = simulate(design, {.seed = seed, .jobs = jobs_each});
  result.mismatch.insert(0, lint(design, "proc"));
  return result;
}

}  // namespace

bool verify_engines(const Plan& plan) {
  Random random(plan.seed);
  std::vector<Config> engines;
  for (std::size_t i = 0; i < (plan.is_quick ? 1 : full_count); ++i) engines.push_back(random_engine(random));
  std::erase_if(engines, [&](const Config& one) {
    return detail::design_words(Unit::engine, one).find(plan.only) == std::string::npos;
  });
  if (engines.empty()) throw Error("no design's options contain '" + plan.only + "'");
  const auto outcomes = for_each_case(plan, "Linting and running engines", engines,
                                      [&](const Config& one) { return check_engine(one, plan.seed); });

  JobCounts total;
  std::size_t passed = 0;
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const auto& [vectors, problem, counts] = outcomes[i];
    if (!problem.empty())
      fmt::print("FAIL {}: {}\n", detail::design_words(Unit::engine, engines[i]), problem);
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
