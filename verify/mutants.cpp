// The strength of the bench: how many single faults in a netlist does `mxhw sim`'s default stimulus find?
#include <fmt/format.h>

#include "support/table.hpp"
#include "tb/describe.hpp"
#include "verify/equivalence.hpp"
#include "verify/gate_device.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

constexpr int least_percent_killed = 99;

std::vector<Case> mutated_designs(bool is_quick) {
  std::vector<std::string> lines{"scale-pack --scale-bits 4", "scale-unpack --scale-bits 4",
                                 "scale-span --scale-bits 4", "dot --stages 0"};
  if (is_quick) return parse_cases(lines);
  lines.insert(lines.end(), {
                                "dot --stages 0 --format mxfp8",
                                "quant --stages 0 --scale-bits 4",
                                "quant --stages 0 --format mxfp8",
                                "dequant --stages 0 --scale-bits 4",
                                "dequant --stages 0 --format mxfp8",
                                "mac",
                                "mac --scale-bits 4 --acc exact",
                                "mac --acc exact",
                                "mac --acc truncate",
                                "mac --scale-bits 4 --acc exact --stages 4",
                                "mac --scale-bits 4 --acc exact --stages 11 --mapping timing",
                                "mac --format mxfp8",
                                "mac --format mxfp8 --scale-bits 4 --acc exact",
                                "mac --format mxfp8 --acc truncate",
                                "array",
                                "array --scale-bits 4 --acc exact",
                                "array --acc truncate",
                                "array --format mxfp8 --scale-bits 4 --acc exact",
                                "quant --stages 0 --scale-mantissa 4",
                                "quant --stages 0 --format nvfp4",
                                "dequant --stages 0 --scale-mantissa 4 --out-type bf16",
                                "dequant --stages 0 --format nvfp4",
                                "mac --scale-mantissa 4 --acc exact",
                                "mac --scale-mantissa 4 --acc truncate",
                                "mac --format nvfp4",
                                "mac --format nvfp4 --acc exact",
                                "array --format nvfp4 --acc exact",
                                "quant --stages 0 --format nvfp4_e5m3",
                                "mac --format nvfp4_e5m3 --acc exact",
                                "dot --stages 0 --zero-gating",
                                "dot --stages 0 --format mxint4",
                                "dot --stages 0 --format mxint4 --format-b mxint6",
                                "quant --stages 0 --format mxint4 --scale-mantissa 4",
                                "dequant --stages 0 --format mxint6",
                                "mac --format mxint4 --scale-mantissa 4 --acc exact",
                                "quant --stages 0 --format mxint6 --rotate",
                                "adjust --stages 0",
                                "mac --acc blackwell",
                                "mac --acc blackwell --format nvfp4",
                                "mac --acc blackwell --format mxfp8",
                            });
  return parse_cases(lines);
}

struct Score {
  int mutants = 0;
  int killed = 0;
  int equivalent = 0;
  std::string survivors;
  std::string mismatch;  // of the unchanged netlist

  int killable() const { return mutants - equivalent; }
  bool is_enough() const { return killed > 0 && 100 * killed >= least_percent_killed * killable(); }
};

std::string describe_survivor(const std::string& mutation, const Equivalence& equivalence,
                              const Layout& layout, const Config& config) {
  if (equivalence.witness.empty()) return fmt::format("  {}: ABC did not decide\n", mutation);
  std::string text = fmt::format("  {}: exposed by\n", mutation);
  for (const Words& inputs : equivalence.witness) {
    const Word* pins = inputs.data();
    const bool is_first = &inputs == &equivalence.witness.front();
    if (layout.is_clocked()) {
      text += fmt::format("   a clock with reset {:d}, in_valid {}, out_ready {}\n",
                          is_first || layout.is_in_reset(pins), layout.in_valid.get(pins),
                          layout.out_ready.get(pins));
    }
    if (!layout.is_clocked() || (!is_first && layout.in_valid.get(pins) != 0))
      text += describe_inputs(layout, config, pins);
  }
  return text;
}

Score score(const synth::Flow& flow, const Case& tested, std::uint64_t seed) {
  const gen::Design design = named_design(tested);
  const Layout layout(tested.unit, tested.config);
  const std::vector<std::string> mutations = draw_mutations(flow, design, GateDevice::most_mutants, seed);
  const Aig aig = netlist_aig(flow, design, mutations);

  Score result;
  result.mutants = static_cast<int>(mutations.size());
  GateDevice device(aig, layout, result.mutants, seed);
  const Stimulus stimulus = standard_stimulus(tested.unit, tested.config, seed, default_vectors);
  result.mismatch = Bench(device, tested.unit, tested.config, seed)
                        .run([&](Beats& beats) { return !device.survivors().empty() && stimulus(beats); })
                        .mismatch;
  if (!result.mismatch.empty()) return result;

  result.killed = result.mutants - static_cast<int>(device.survivors().size());
  for (const int mutant : device.survivors()) {
    const Equivalence equivalence = check_equivalence(aig, layout, mutant);
    if (equivalence.is_proved) {
      ++result.equivalent;
    } else {
      result.survivors += describe_survivor(mutations[mutant - 1], equivalence, layout, tested.config);
    }
  }
  return result;
}

}  // namespace

bool verify_mutants(const Plan& plan) {
  const synth::Flow flow;
  const std::vector<Case> cases = plan.choose(mutated_designs(plan.is_quick), 4);
  const auto scores = for_each_case(plan, "Killing mutants", cases,
                                    [&](const Case& each) { return score(flow, each, plan.seed); });

  support::Table table(
      {"Design", "Mutants", "Proved equivalent", "Killed", "Survived", "Killed of the rest"});
  const auto add_row = [&](const std::string& name, const Score& row) {
    table.add_row({name, row.mutants, row.equivalent, row.killed, row.killable() - row.killed,
                   support::Cell::fixed(100.0 * row.killed / row.killable(), 2, "%")});
  };
  Score total;
  bool passed = true;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Score& each = scores[i];
    if (!each.survivors.empty()) fmt::print("Survivors in {}:\n{}", cases[i].words(), each.survivors);
    passed = expect_none(cases[i], each.mismatch) && each.is_enough() && passed;
    add_row(cases[i].words(), each);
    total.mutants += each.mutants;
    total.killed += each.killed;
    total.equivalent += each.equivalent;
  }
  add_row("all", total);
  fmt::print("{}Each design must reach {}%.\n", table.terminal(), least_percent_killed);
  return passed;
}

}  // namespace mxhw::tb
