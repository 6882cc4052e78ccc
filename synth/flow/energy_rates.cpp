#include "synth/flow/energy_rates.hpp"

#include <mxhw/version.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/cache.hpp"
#include "synth/flow/energy.hpp"
#include "synth/flow/netlist_device.hpp"
#include "synth/flow/throughput.hpp"
#include "tb/engine/host.hpp"
#include "tb/engine/layers.hpp"

namespace mxhw::synth {
namespace {

using Counts = EnergyRates::Counts;

Counts counts_of(const program::Activity& activity) {
  const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
  return {real(activity.cycles), real(activity.bytes()), real(activity.token_beats), real(activity.results),
          real(activity.floats)};
}

double priced(const Counts& counts, const Counts& rates) {
  return std::inner_product(counts.begin(), counts.end(), rates.begin(), 0.0);
}

struct Trial {
  tb::Layer layer;
  std::uint64_t latency = 0;
};

// In the order of the counts that they mostly show.
std::vector<Trial> trials_of(const Point& point) {
  const Config& config = point.config;
  const std::size_t panel = std::size_t{1} * config.rows * config.interleave, cols = config.cols;
  const std::size_t block = config.block_size, depth = values_in_a_run(point, 16 * config.block_size);
  const auto layer = [](std::size_t rows, std::size_t tokens, std::size_t values) {
    return tb::Layer{tb::gaussian_matrix({rows, values}, 1), tb::gaussian_matrix({tokens, values}, 2),
                     tb::gaussian_matrix({rows, 1}, 3).values};
  };
  const std::size_t loaded = std::max(depth / 2, block);
  tb::Layer floats = layer(panel, cols, loaded);
  floats.mode = config.in_type == FloatType::fp32 ? engine_mode::load_fp32 : engine_mode::load_bf16;
  floats.offsets = tb::gaussian_matrix({loaded, 1}, 4).values;
  for (std::size_t i = 0; i < loaded; ++i)
    floats.gains.push_back(static_cast<std::uint8_t>(112 + i * 7 % 16));
  return {{layer(panel, 1, block), 100},
          {layer(6 * panel, 1, depth)},
          {layer(6 * panel, 3 * cols, depth)},
          {layer(4 * panel, 3 * cols, block)},
          {floats}};
}

Counts logic_rates(const Flow& flow, const Point& point, const gates::Netlist& netlist) {
  NetlistDevice device(netlist, flow.cells(), tb::Layout(point.unit, point.config));
  tb::EngineHost host(device, point.config, 1);
  tb::Random random(1);
  std::vector<std::pair<program::Activity, double>> measured;
  for (const Trial& trial : trials_of(point)) {
    flow.tools().begin_step("simulating job " + std::to_string(measured.size() + 1) + " of 5 for energy");
    const tb::Setup setup = tb::lay_out(point.config, {trial.layer}, random, false);
    const tb::JobOutcome outcome = tb::expected_outcome(point.config, setup, trial.latency);
    auto& [activity, pj] = measured.emplace_back(
        program::activity_of(point.config, {tb::as_job(setup.registers)}, trial.latency), 0);
    // This job is started by its registers. Its last clocks, which only wait for the interrupt, are left out.
    activity.cycles = outcome.cycles() - 4;
    activity.bytes_read = outcome.registers.at(engine_register::bytes_read);
    host.run(setup, {trial.latency},
             [&, clock = std::uint64_t{0}, last = activity.cycles, &total = pj]() mutable {
               if (clock == 0) device.simulator().start_counting();
               if (clock++ != last) return;
               const gates::Simulator::Totals& totals = device.simulator().totals();
               total = std::reduce(totals.switching_pj.begin(), totals.switching_pj.end()) +
                       std::reduce(totals.internal_pj.begin(), totals.internal_pj.end());
             });
    if (pj <= 0) throw Error("a job that should measure the engine's energy shows none");
  }
  return fit_rates(measured);
}

}  // namespace

double EnergyRates::gates_pj(const program::Activity& activity) const {
  return priced(counts_of(activity), logic_pj);
}

double EnergyRates::memories_pj(const program::Activity& activity) const {
  double pj = 0;
  for (std::size_t memory = 0; memory < read_pj.size(); ++memory) {
    pj += static_cast<double>(activity.reads[memory]) * read_pj[memory] +
          static_cast<double>(activity.writes[memory]) * write_pj[memory];
  }
  return pj;
}

// Least squares of the relative errors, by descent along one rate at a time.
Counts fit_rates(const std::vector<std::pair<program::Activity, double>>& measured) {
  constexpr int rounds = 100'000;
  Counts rates{};
  for (int round = 0; round < rounds; ++round) {
    const std::size_t moved = round % rates.size();
    double slope = 0, curvature = 0;
    for (const auto& [activity, pj] : measured) {
      const Counts counts = counts_of(activity);
      slope += counts[moved] * (pj - priced(counts, rates)) / (pj * pj);
      curvature += counts[moved] * counts[moved] / (pj * pj);
    }
    if (curvature > 0) rates[moved] = std::max(rates[moved] + slope / curvature, 0.0);
  }
  return rates;
}

EnergyRates rates_without_logic(const Flow& flow, const Point& point, const gates::Netlist& netlist) {
  require_energies(flow, netlist);
  const MemoryMap memories = flow.memories(point);
  if (memories.access_pj(0, false) <= 0)
    throw Error("the macros' liberty files give no energy for a read, which a figure of energy needs");
  EnergyRates rates{.leakage_mw = memories.leakage_mw()};
  for (const gates::Gate& gate : netlist.gates) rates.leakage_mw += gate.cell->leakage;
  for (std::size_t memory = 0; memory < rates.read_pj.size(); ++memory) {
    rates.read_pj[memory] = memories.access_pj(memory, false);
    rates.write_pj[memory] = memories.access_pj(memory, true);
  }
  return rates;
}

EnergyRates measure_rates(const Flow& flow, const Point& point, const gates::Netlist& netlist,
                          const std::string& verilog) {
  EnergyRates rates = rates_without_logic(flow, point, netlist);
  const std::string remembered =
      support::remembered("rates", {version(), flow.tools().library().hash, point.arguments(), verilog},
                          [&] { return nlohmann::json(logic_rates(flow, point, netlist)).dump(); });
  nlohmann::json::parse(remembered).get_to(rates.logic_pj);
  return rates;
}

}  // namespace mxhw::synth
