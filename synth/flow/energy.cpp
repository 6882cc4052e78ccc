#include "synth/flow/energy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <numeric>

#include "model/spec/unit_info.hpp"
#include "synth/flow/netlist_device.hpp"
#include "synth/flow/throughput.hpp"

namespace mxhw::synth {
namespace {

struct Outcome {
  gates::Simulator::Totals totals;
  int clocks = 0;
  std::size_t beats = 0;
};

// A source that never waits, and a sink that never stalls.
class Player {
 public:
  Player(const gates::Netlist& netlist, const gates::CellLibrary& library, const Point& point)
      : layout_(point.unit, point.config),
        device_(netlist, library, layout_),
        inputs_(layout_.input_words),
        outputs_(layout_.output_words),
        clocks_to_empty_(point.config.stages + 2 * detail::result_beats(point.unit, point.config) + 1) {
    layout_.out_ready.set(inputs_.data(), 1);
    for (const bool is_in_reset : {true, true, false}) {
      layout_.drive_reset(inputs_.data(), is_in_reset);
      device_.clock_in(inputs_.data(), outputs_.data());
    }
  }

  Outcome play(const tb::Work& work, bool is_idle) {
    for (std::size_t beat = 0; beat < work.warm_up; ++beat) offer(work.beats[beat], true);
    for (int clock = 0; is_idle && clock < clocks_to_empty_; ++clock)
      offer(work.beats[work.warm_up - 1], false);
    device_.simulator().start_counting();
    int clocks = 0;
    for (std::size_t beat = work.warm_up; beat < work.beats.size(); ++beat)
      clocks += offer(work.beats[beat], !is_idle);
    return {device_.simulator().totals(), clocks, is_idle ? 0 : work.beats.size() - work.warm_up};
  }

 private:
  // Returns the clocks that it took.
  int offer(const tb::Word* beat, bool is_valid) {
    std::copy_n(beat, layout_.input_beat_words, inputs_.begin());
    layout_.in_valid.set(inputs_.data(), is_valid ? 1 : 0);
    for (int clocks = 1; clocks <= clocks_to_empty_; ++clocks) {
      device_.clock_in(inputs_.data(), outputs_.data());
      if (!is_valid || !layout_.is_clocked() || layout_.in_ready.get(outputs_.data()) != 0) return clocks;
    }
    throw Error("the netlist takes no input");
  }

  tb::Layout layout_;
  NetlistDevice device_;
  tb::Words inputs_, outputs_;
  int clocks_to_empty_;
};

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// Flip-flops, latches and clock gates are the registers; the rest is by the gates' groups.
Parts by_part(const gates::Netlist& netlist, const Outcome& outcome) {
  Parts parts;
  for (std::size_t i = 0; i < netlist.gates.size(); ++i) {
    const gates::Gate& gate = netlist.gates[i];
    (gate.cell->storage ? parts.registers : parts.of(static_cast<gen::Part>(gate.group))) +=
        (outcome.totals.switching_pj[i] + outcome.totals.internal_pj[i]) / outcome.clocks;
  }
  return parts;
}

}  // namespace

void require_energies(const Flow& flow, const gates::Netlist& netlist) {
  const gates::CellLibrary& library = flow.cells();
  if (library.volts <= 0)
    throw Error(fmt::format("{} gives no nom_voltage, which --energy needs", flow.tools().library().source));
  const auto leaks = [](const gates::Gate& gate) { return gate.cell->leakage > 0; };
  if (!library.knows_leakage && std::ranges::any_of(netlist.gates, leaks))
    throw Error(
        fmt::format("{} gives no leakage_power_unit, which --energy needs", flow.tools().library().source));
}

Energy measure_energy(const Flow& flow, const Point& point, const gates::Netlist& netlist,
                      const tb::Activity& activity, int run_length, bool splits) {
  require_energies(flow, netlist);
  const gates::CellLibrary& library = flow.cells();
  flow.tools().begin_step("simulating for energy");
  const tb::Work work = tb::typical_work(point.unit, point.config, activity, run_length);
  const Outcome outcome = Player(netlist, library, point).play(work, activity.is_idle());
  const gates::Simulator::Totals& totals = outcome.totals;
  Energy energy{
      .pj = (sum_of(totals.switching_pj) + sum_of(totals.internal_pj)) / outcome.clocks,
      .switching_pj = sum_of(totals.switching_pj) / outcome.clocks,
      .inputs_pj = totals.inputs_pj / outcome.clocks,
      .operations = operations_in_a_beat(point) * static_cast<double>(outcome.beats) / outcome.clocks,
      .glitch_percent = 100 * static_cast<double>(totals.glitches) /
                        static_cast<double>(std::max<std::uint64_t>(totals.changes, 1)),
      .clocks = outcome.clocks,
      .data = activity.data};
  for (const gates::Gate& gate : netlist.gates) energy.leakage_mw += gate.cell->leakage;
  if (!splits) return energy;
  const gates::Netlist in_parts = flow.gates_by_part(point);
  const double registers = by_part(netlist, outcome).registers;
  energy.parts = by_part(in_parts, Player(in_parts, library, point).play(work, activity.is_idle()))
                     .fitted(energy.pj, registers);
  return energy;
}

}  // namespace mxhw::synth
