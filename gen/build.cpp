#include "gen/build.hpp"

#include <fmt/format.h>

#include "gen/names.hpp"
#include "gen/netlist/tidy.hpp"
#include "gen/pipeline/lower.hpp"
#include "gen/verilog/print.hpp"

namespace mxhw::gen {
namespace {

Circuit build_for(const Target& target, const Blueprint& blueprint, const Config& config) {
  Circuit circuit{.name = blueprint.name,
                  .ports = blueprint.ports,
                  .stages = config.stages,
                  .loop_steps = blueprint.loop_steps,
                  .target = target,
                  .reset = detail::reset_of(config),
                  .buffer = blueprint.buffer,
                  .gates_clocks = config.clock_gating && config.stages > 0,
                  .gates_inputs = config.idle_gating && config.stages > 0};
  Module top(circuit, blueprint.purpose, blueprint.part);
  blueprint.describe(top, config);
  circuit.add_fanout_delays();
  return circuit;
}

}  // namespace

// For the smallest target whose period no other clearly beats, or for timing the best in area times period.
Circuit build_circuit(const Blueprint& blueprint, const Config& config) {
  constexpr double clearly = 0.97;
  check_name(blueprint.name, blueprint.ports);
  const std::vector<Target> targets = targets_for(config.mapping, config.stages, blueprint.loop_steps);
  Circuit best = build_for(targets[0], blueprint, config);
  for (auto target = targets.begin() + 1; target != targets.end(); ++target) {
    Circuit circuit = build_for(*target, blueprint, config);
    const bool is_better = target->is_timed()
                               ? least_area_times_period(circuit) < least_area_times_period(best)
                               : shortest_period(circuit) < clearly * shortest_period(best);
    if (is_better) best = std::move(circuit);
  }
  return best;
}

Hierarchy build_pipeline(const Blueprint& blueprint, const Config& config) {
  const Circuit circuit = build_circuit(blueprint, config);
  Hierarchy modules = lower(circuit, schedule(circuit));
  tidy(modules);
  check_name(blueprint.name, modules.back());
  share_equal_modules(modules);
  for (Netlist& netlist : modules) {
    if (netlist.name != blueprint.name)
      netlist.notes.push_back(fmt::format("Made by mxhw as part of {0}; see {0}.v.", blueprint.name));
  }
  return modules;
}

}  // namespace mxhw::gen
