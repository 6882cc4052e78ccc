// The strength of the engine's bench: how many single faults in its control do its jobs show at the pins?
#include <fmt/format.h>

#include <set>

#include "support/table.hpp"
#include "tb/engine/jobs.hpp"
#include "tb/engine/long_jobs.hpp"
#include "verify/equivalence.hpp"
#include "verify/gate_device.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr int least_percent_shown = 99;
constexpr int jobs_at_a_time = 32;
constexpr int rounds = 8;
constexpr int long_job_bits = 14;  // gates are too slow for the largest jobs
constexpr int quick_job_bits = 10;

const std::string engine =
    "engine --rows 2 --cols 2 --block-size 2 --scale-bits 2 --acc exact --max-blocks 8388608 --bus-bits 32 "
    "--buffer-bytes 400";
// The modules that decide what moves, and when.
const std::vector<std::string> control{"control",      "fetch", "feeder", "pages",
                                       "patch_cursor", "store", "bursts"};

GateSource control_gates(const gen::Design& design) {
  GateSource gates = design_gates(design, ConstantRegisters::dropped);
  std::string cells;
  for (const std::string& module : control) cells += fmt::format("a:src=*{}_{}.v:* ", design.name, module);
  gates.reading += fmt::format("select -set control {}%%\n", cells);
  // The multiplexers of a register's enable have lost their source lines.
  gates.reading += "select -set enables @control t:$_DFF* %i %ci4:-[C,R,S,Q] t:$_MUX_ %i a:src %d\n";
  // A fault on a clock or a reset is none that a designer makes.
  gates.mutable_cells = "@control @enables %u t:$_DFF* %d";
  return gates;
}

}  // namespace

bool verify_control(const Plan& plan) {
  const synth::Flow flow;
  const Case tested = parse_cases({engine}).front();
  const GateSource gates = control_gates(named_design(tested));
  const std::vector<std::string> mutations = draw_mutations(flow, gates, GateDevice::most_mutants, plan.seed);
  const Aig aig = clocked_aig(flow, gates, mutations);
  const int mutants = static_cast<int>(mutations.size());
  GateDevice device(aig, Layout(tested.unit, tested.config), mutants, plan.seed);
  std::uint64_t clocks = 0;
  {
    const int count = plan.is_quick ? 1 : rounds;
    const std::vector<LongRun> runs =
        long_runs(tested.config, plan.is_quick ? quick_job_bits : long_job_bits);
    support::Progress progress("Killing mutants of the control", count + runs.size());
    for (int round = 0; round < count; ++round, progress.advance()) {
      EngineHost host(device, tested.config, plan.seed + round);  // each round starts with a reset
      run_random_jobs(host, tested.config, plan.seed * rounds + round, jobs_at_a_time);
      clocks += host.clocks();
    }
    Random random(plan.seed);
    EngineHost host(device, tested.config, plan.seed);
    for (const LongRun& run : runs) {
      run.run(host, random);
      progress.advance();
    }
    clocks += host.clocks();
  }

  std::vector<int> survivors = device.survivors();
  const int killed = mutants - static_cast<int>(survivors.size());
  const auto equivalent = std::erase_if(survivors, [&](int mutant) { return changes_no_step(aig, mutant); });
  std::multiset<std::string> places;
  for (const int mutant : survivors) places.insert(first_reached(aig, mutant));
  for (const std::string& place : places) fmt::print("A survivor lies before {}\n", place);
  const int killable = mutants - static_cast<int>(equivalent);
  support::Table table({"Mutants", "Clocks", "Proved equivalent", "Killed", "Killed of the rest"});
  table.add_row(
      {mutants, clocks, mutants - killable, killed, support::Cell::fixed(100.0 * killed / killable, 1, "%")});
  fmt::print("{}\n{}It must reach {}%.\n", tested.words(), table.terminal(), least_percent_shown);
  return killed > 0 && 100 * killed >= least_percent_shown * killable;
}

}  // namespace mxhw::tb
