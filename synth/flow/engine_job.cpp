#include "synth/flow/engine_job.hpp"

#include <fmt/format.h>

#include <numeric>

#include "model/spec/engine_shape.hpp"
#include "synth/flow/energy_rates.hpp"
#include "synth/flow/netlist_device.hpp"
#include "tb/engine/host.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::synth {
namespace {

namespace at = engine_register;

constexpr std::uint64_t usual_rows = 1536;
constexpr std::uint64_t usual_tokens = 128;
constexpr std::uint64_t usual_latency = 100;

std::uint64_t usual_depth(const Point& point) {
  constexpr int values = 576;
  return values_in_a_run(point, values);
}

tb::Registers usual_registers(const Point& point) {
  const std::uint64_t depth = usual_depth(point);
  const TiledLayout a = tiled_layout(point.config, Operand::weights, {usual_rows, depth});
  const TiledLayout b = tiled_layout(point.config, Operand::tokens, {usual_tokens, depth});
  return {{at::a_scales, a.scales},
          {at::a_stride, a.stride},
          {at::a_rows, usual_rows},
          {at::b_elements, a.bytes},
          {at::b_scales, a.bytes + b.scales},
          {at::b_stride, b.stride},
          {at::b_rows, usual_tokens},
          {at::a_base, 1},  // as a global scale too it is allowed
          {at::b_base, 1},
          {at::depth, depth},
          {at::mode, engine_mode::tiled},
          {at::output, a.bytes + b.bytes},
          {at::out_stride, sizeof(float) * usual_tokens}};
}

// It has run the usual job, and kept only time.
TimedEngine after_usual_job(const Point& point) {
  TimedEngine engine({point.config}, false);
  tb::start(engine, usual_registers(point));
  engine.finish(nullptr, usual_latency);
  if (!engine.failure().empty())
    throw Error("the engine refuses the job that would rate it: " + engine.failure());
  return engine;
}

// The first group of the usual job's tokens, by enough rows that weights still stream in during the second
// band.
tb::Setup start_of_usual_job(const Point& point, const tb::Activity& activity) {
  const detail::EngineShape shape(point.config);
  const std::uint64_t depth = usual_depth(point);
  const std::uint64_t beats = blocks_per_row(point.config, depth);
  const std::uint64_t rows =
      std::min(usual_rows, 4 * shape.band_rows + 2 * shape.a.slots / beats * shape.a.lanes);
  const std::uint64_t passes = std::clamp<std::uint64_t>(shape.b.slots / beats, 1, shape.most_passes);
  tb::Layer layer{tb::gaussian_matrix({rows, depth}, 1),
                  tb::gaussian_matrix({std::min(usual_tokens, passes * shape.b.lanes), depth}, 2)};
  for (tb::Matrix* matrix : {&layer.weights, &layer.activations}) {
    if (activity.data == "zeros") std::ranges::fill(matrix->values, 0.F);
  }
  tb::Random random(1);
  return tb::lay_out(point.config, {layer}, random, false);
}

// The clocks at which the first band's results start to be written, and then a later band's, at least
// `least` clocks on.
std::pair<std::uint64_t, std::uint64_t> window_of(const Point& point, const tb::Setup& setup) {
  constexpr std::uint64_t least = 256;
  const std::uint64_t band_bytes = detail::EngineShape(point.config).band_rows * setup.outputs[0].stride;
  std::uint64_t start = 0, end = 0, band = 0;
  tb::expected_outcome(point.config, setup, usual_latency, [&](const Burst& burst) {
    if (!burst.is_write || burst.address < setup.outputs[0].address + band * band_bytes ||
        (band > 0 && end >= start + least))
      return;
    end = burst.clock;
    if (band++ == 0) start = end;
  });
  return {start, std::max(end, start + 1)};
}

struct WindowsAreOver {};

}  // namespace

Throughput EngineJob::throughput() const {
  const auto in_a_clock = [&](std::uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(cycles);
  };
  return {in_a_clock(compute_cycles), in_a_clock(2 * rows * tokens * depth), in_a_clock(bytes)};
}

EngineJob usual_job(const Point& point) {
  const TimedEngine engine = after_usual_job(point);
  return {usual_rows,
          usual_tokens,
          usual_depth(point),
          engine.clock(),
          tb::read_whole(engine, at::compute_cycles),
          tb::read_whole(engine, at::bytes_read) + tb::read_whole(engine, at::bytes_written),
          usual_latency};
}

Energy measure_engine_energy(const Flow& flow, const Point& point, const gates::Netlist& netlist,
                             const tb::Activity& activity) {
  const EnergyRates rates = rates_without_logic(flow, point, netlist);
  flow.tools().begin_step("simulating for energy");
  const tb::Setup setup = start_of_usual_job(point, activity);
  const std::pair<std::uint64_t, std::uint64_t> window = window_of(point, setup);
  NetlistDevice device(netlist, flow.cells(), tb::Layout(point.unit, point.config));
  gates::Simulator::Totals opening;
  std::uint64_t clock = 0;
  try {
    tb::EngineHost(device, point.config, 1).run(setup, {usual_latency}, [&] {
      if (clock == window.second) throw WindowsAreOver();
      if (clock == window.first) opening = device.simulator().totals();
      if (clock == 0 || clock == window.first) device.simulator().start_counting();
      ++clock;
    });
  } catch (const WindowsAreOver&) {
    flow.tools().begin_step("adding up the energy");
  }

  // All that follows the opening is priced as full flow, the last band's idle tile too.
  const EngineJob job = usual_job(point);
  const auto cycles = static_cast<double>(job.cycles);
  const auto opening_clocks = static_cast<double>(window.first);
  const double flowing_share = (cycles - opening_clocks) / static_cast<double>(window.second - window.first);
  const gates::Simulator::Totals& flowing = device.simulator().totals();
  const auto mean = [&](std::size_t gate, std::vector<double> gates::Simulator::Totals::*pj) {
    return ((opening.*pj)[gate] + flowing_share * (flowing.*pj)[gate]) / cycles;
  };
  Energy energy{
      .inputs_pj = (opening.inputs_pj + flowing_share * flowing.inputs_pj) / cycles,
      .operations = job.throughput().operations,
      .leakage_mw = rates.leakage_mw,
      .glitch_percent = 100 * static_cast<double>(flowing.glitches) /
                        static_cast<double>(std::max<std::uint64_t>(flowing.changes, 1)),
      .clocks = static_cast<int>(window.second),
      .data = activity.data,
      .parts = Parts{.memory = rates.memories_pj(program::activity_of(
                                   point.config, {tb::as_job(usual_registers(point))}, usual_latency)) /
                               cycles}};
  energy.pj = energy.parts->memory;
  for (std::size_t gate = 0; gate < netlist.gates.size(); ++gate) {
    const double switching = mean(gate, &gates::Simulator::Totals::switching_pj);
    const double pj = switching + mean(gate, &gates::Simulator::Totals::internal_pj);
    energy.switching_pj += switching;
    energy.pj += pj;
    energy.parts->of_engine(netlist.gates[gate].group) += pj;
  }
  return energy;
}

}  // namespace mxhw::synth
