// The largest jobs that an engine accepts, on its Verilog and its model.
#include <fmt/format.h>

#include "support/table.hpp"
#include "tb/engine/long_jobs.hpp"
#include "tb/simulate.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr int quick_size_bits = 12;

// A small tile makes the counts of panels and blocks long, and a truncating sum has no limit of its own.
const std::string counting_engine =
    "engine --rows 2 --cols 2 --block-size 2 --scale-bits 2 --acc truncate --bus-bits 32 --buffer-bytes 400";

Result simulate_long_run(const gen::Design& design, const LongRun& run, const Plan& plan) {
  Result result;
  with_device(design, {.seed = plan.seed}, !plan.is_quick, [&](Device& device) {
    Random random(plan.seed);
    result = with_host(device, design.config, plan.seed,
                       [&](EngineHost& host, Result&) { run.run(host, random); });
  });
  return result;
}

}  // namespace

bool verify_limits(const Plan& plan) {
  const gen::Design design = named_design(parse_cases({counting_engine}).front());
  std::vector<LongRun> runs = long_runs(design.config, plan.is_quick ? quick_size_bits : most_size_bits);
  std::erase_if(runs, [&](const LongRun& run) { return run.name.find(plan.only) == std::string::npos; });
  if (runs.empty()) throw Error("no job's name contains '" + plan.only + "'");
  const auto results = for_each_case(plan, "Running long jobs", runs, [&](const LongRun& run) {
    return simulate_long_run(design, run, plan);
  });

  support::Table table({"Job", "Clocks", "Verdict"});
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::string& mismatch = results[i].mismatch;
    table.add_row({runs[i].name, results[i].counts.clocks, mismatch.empty() ? "equals the model" : mismatch});
  }
  fmt::print("{}", table.terminal());
  return std::ranges::all_of(results, [](const Result& result) { return result.mismatch.empty(); });
}

}  // namespace mxhw::tb
