// The netlists whose areas are quoted, against the model; and X checks of them and of their RTL.
#include <fmt/format.h>

#include "support/table.hpp"
#include "verify/gate_device.hpp"
#include "verify/icarus.hpp"
#include "verify/parts.hpp"

namespace mxhw::tb {
namespace {

// Icarus takes tens of milliseconds for each clock of a large netlist.
constexpr std::size_t rtl_batch_beats = 100;
constexpr std::size_t gate_batch_beats = 20;

struct NetlistOutcome {
  Result gates;
  IcarusResult rtl_in_icarus, gates_in_icarus;
};

NetlistOutcome check(const synth::Flow& flow, const Case& tested, std::uint64_t seed) {
  const gen::Design design = named_design(tested);
  gen::Design netlist = design;
  netlist.sources = {{"cells", flow.cell_models()}, {"netlist", flow.netlist(design)}};
  const Aig aig = netlist_aig(flow, design);
  GateDevice device(aig, Layout(tested.unit, tested.config), 0, seed);
  return {Bench(device, tested.unit, tested.config, seed)
              .run(standard_stimulus(tested.unit, tested.config, seed, brief_vectors)),
          simulate_in_icarus(design, seed, rtl_batch_beats),
          simulate_in_icarus(netlist, seed, gate_batch_beats)};
}

}  // namespace

bool verify_netlists(const Plan& plan) {
  const synth::Flow flow;
  const std::vector<Case> cases = plan.choose(preset_cases(plan), 2);
  const auto outcomes = for_each_case(plan, "Simulating netlists", cases,
                                      [&](const Case& each) { return check(flow, each, plan.seed); });

  int equal = 0, rtl_clean = 0, gates_clean = 0;
  std::uint64_t gate_clocks = 0, rtl_x_clocks = 0, gate_x_clocks = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto count = [&](int& passes, const std::string& what, const std::string& mismatch) {
      passes += expect_none(cases[i], mismatch.empty() ? "" : fmt::format("{}, {}", what, mismatch)) ? 1 : 0;
    };
    count(equal, "netlist", outcomes[i].gates.mismatch);
    count(rtl_clean, "RTL", outcomes[i].rtl_in_icarus.mismatch);
    count(gates_clean, "netlist", outcomes[i].gates_in_icarus.mismatch);
    gate_clocks += outcomes[i].gates.counts.clocks;
    rtl_x_clocks += outcomes[i].rtl_in_icarus.clocks;
    gate_x_clocks += outcomes[i].gates_in_icarus.clocks;
  }
  support::Table table({"Check", "Presets", "Passed", "Clocks"});
  table.add_row({"Netlist equals the model", cases.size(), equal, gate_clocks});
  table.add_row({"RTL under Icarus: right, and no X", cases.size(), rtl_clean, rtl_x_clocks});
  table.add_row({"Netlist under Icarus: right, and no X", cases.size(), gates_clean, gate_x_clocks});
  fmt::print("{}", table.terminal());
  return std::min({equal, rtl_clean, gates_clean}) == static_cast<int>(cases.size());
}

}  // namespace mxhw::tb
