#include "gen/pipeline/clocking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gen/netlist/library.hpp"
#include "model/spec/signature.hpp"

namespace mxhw::gen {
namespace {

constexpr const char* control_clock = "clk_in";

// Stage N's registers; one past the last stage, those that keep a drain's values.
std::string stage_clock(int stage) { return fmt::format("clk_s{}", stage); }

std::string loop_clock(const Circuit& circuit, int number) {
  return circuit.step_bits() == 1 ? "clk_step" : fmt::format("clk_r{}", number);
}

Clocking ungated(const Circuit& circuit) {
  return {"clk", circuit.buffer.kind == detail::BufferKind::credits ? "" : "advance"};
}

}  // namespace

Clocking clocking_after(const Circuit& circuit, const Schedule& schedule, int slot) {
  return circuit.gates_clocks ? Clocking{stage_clock(schedule.stage(slot) + 1)} : ungated(circuit);
}

Clocking loop_clocking(const Circuit& circuit, int number) {
  if (circuit.gates_clocks) return {loop_clock(circuit, number)};
  return {"clk", "step", std::min(number, circuit.step_bits()) - 1};
}

Clocking control_clocking(const Circuit& circuit) {
  return circuit.gates_clocks ? Clocking{control_clock} : ungated(circuit);
}

std::vector<Net> controls_of(const Circuit& circuit, const Schedule& schedule) {
  std::vector<Net> controls;
  const auto add = [&](const std::string& name, int width, const std::string& meaning) {
    controls.push_back({name, width, meaning, Direction::input});
  };
  add("clk", 1, "clock");
  add(circuit.reset.port(), 1, circuit.reset.description());
  if (!circuit.gates_clocks) {
    add("advance", 1, "the pipeline moves on this edge");
    if (circuit.steps >= 0) add("step", circuit.step_bits(), circuit.step_meaning());
    return controls;
  }
  add(detail::test_enable_port, 1, "opens every clock gate");
  add(control_clock, 1, "pulses when a beat or a result starts down the pipeline");
  for (int stage = 1; stage <= circuit.stages + 1; ++stage) {
    const bool has_beats = circuit.steps >= 0 && stage <= schedule.loop_start + 1;
    add(stage_clock(stage), 1,
        fmt::format("pulses when a {} leaves stage {}", has_beats ? "beat or a result" : "result",
                    stage - 1));
  }
  for (int number = 1; circuit.steps >= 0 && number <= circuit.step_bits(); ++number) {
    add(loop_clock(circuit, number), 1,
        circuit.step_bits() == 1
            ? "pulses when the accumulators take a beat"
            : fmt::format("pulses when register {} of the accumulators' loop loads", number));
  }
  return controls;
}

Instance clock_gate(Hierarchy& modules, const Circuit& circuit, const std::string& clock,
                    const GateNets& nets) {
  return {use_library_module(modules, circuit.name, "clock_gate"),
          clock + "_gate",
          {{"clk", Direction::input, nets.clock, 1},
           {"enable", Direction::input, nets.enable, 1},
           {"test_enable", Direction::input, nets.test_enable, 1},
           {"gated_clk", Direction::output, nets.gated_clock, 1}}};
}

void add_clock_gates(Netlist& top, const Circuit& circuit, const Schedule& schedule,
                     const Occupancy& occupancy, Hierarchy& modules) {
  const auto add_gate = [&](const std::string& clock, const Expr& enable) {
    if (std::ranges::count(top.nets, clock, &Net::name) == 0) return;
    top.statements.emplace_back(
        clock_gate(modules, circuit, clock,
                   {top.read("clk"), enable, top.read(detail::test_enable_port), top.read(clock)}));
  };
  const Expr reset = top.read(top.reset.port());
  top.statements.emplace_back(Comment{"Clock gates", true});
  const Expr enters = top.read(top.add({"enters", 1, "a beat or a result starts down the pipeline"}));
  top.statements.emplace_back(Assign{top.find("enters"), occupancy.enters});
  // Up to the accumulators a stage may hold a beat that gives no result.
  const int early_stages = circuit.steps >= 0 ? schedule.loop_start : 0;
  Expr filled = enters;
  if (early_stages > 0) {
    const int busy = top.add({"busy", early_stages, "bit n: stage n + 1 holds a beat or a result"});
    filled = concat({top.read(busy), enters});
    top.statements.emplace_back(
        Registers{top.read("clk"), reset, occupancy.advance, {{busy, filled.low(early_stages)}}});
  }
  filled = concat({occupancy.valid.from(early_stages), filled});

  const Expr needs_edge = top.reset.is_asynchronous ? Expr(0) : ~active_low_reset(top);
  add_gate(control_clock, (occupancy.advance & enters) | needs_edge);
  for (int stage = 0; stage <= circuit.stages; ++stage)
    add_gate(stage_clock(stage + 1), occupancy.advance & filled[stage]);
  for (int bit = 0; occupancy.steps && bit < occupancy.steps.width(); ++bit)
    add_gate(loop_clock(circuit, bit + 1), occupancy.advance & filled[early_stages] & occupancy.steps[bit]);
}

}  // namespace mxhw::gen
