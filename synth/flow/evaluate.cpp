#include "synth/flow/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>
#include <mxhw/version.hpp>

#include "support/cache.hpp"
#include "support/process.hpp"
#include "synth/flow/clock.hpp"
#include "synth/flow/metrics.hpp"
#include "synth/flow/netlist_device.hpp"

namespace mxhw::synth {
namespace {

std::uint64_t simulate_once(const gen::Design& design, const Study& study) {
  std::vector<std::string_view> key = {version()};
  for (const gen::Source& source : design.sources) key.push_back(source.text);
  return std::stoull(
      support::remembered("checked", key, [&] { return std::to_string(study.simulate(design)); }));
}

Noise measure_noise(const Flow& flow, const gen::Design& design, Result trial, int reorderings) {
  Noise noise;
  for (int order = 0; order <= reorderings; ++order) {
    trial.figures = flow.measure(design, order);
    for (const Metric& noisy : metrics()) {
      const Metric::Value value = noisy.noise_heading.empty() ? std::nullopt : noisy.of(trial);
      if (!value) continue;
      Spread& spread = noise.emplace(noisy.key, Spread{*value, *value}).first->second;
      spread = {std::min(spread.least, *value), std::max(spread.greatest, *value)};
    }
  }
  return noise;
}

// A library can mislead the tools, so no netlist is priced until it has agreed with the model.
void examine_netlist(Result& result, const Flow& flow, const Study& study) {
  const Point& point = result.point;
  flow.tools().begin_step("checking the netlist");
  gates::Netlist netlist = flow.gates(result.figures, flow.memories(point));
  result.netlist_vectors = std::stoull(support::remembered(
      "checked", {version(), flow.tools().library().hash, point.arguments(), result.figures.netlist},
      [&] { return std::to_string(check_against_model(netlist, flow.cells(), point.unit, point.config)); }));
  if (study.activity)
    result.energy = point.has_bus() ? measure_engine_energy(flow, point, netlist, *study.activity)
                                    : measure_energy(flow, point, netlist, *study.activity, study.run_length,
                                                     study.splits_energy);
  if (study.rates) result.rates = measure_rates(flow, point, netlist, result.figures.netlist);
  result.figures.groups.clear();
  netlist.name = point.name();
  result.figures.netlist = study.keeps_netlist ? gates::print_verilog(netlist) : "";
}

void refuse_for_engine(const Study& study) {
  const auto refuse = [](bool is_asked, std::string_view option, std::string_view why) {
    if (is_asked)
      throw Error(fmt::format("{} does not go with engine, {}; for its tile alone, use array --double-buffer",
                              option, why));
  };
  refuse(study.activity && (study.activity->is_idle() || study.activity->is_checkpoint()), "That --energy",
         "which is measured on a job of gaussian values or of zeros");
  refuse(study.keeps_netlist, "--netlist", "whose memories are no cells of the library");
  refuse(study.reorderings > 0, "--noise", "which is mapped by module");
}

void fill(Result& result, const Flow& flow, const Study& study) {
  Point& point = result.point;
  point.validate();
  if (point.has_bus()) refuse_for_engine(study);
  result.by_module = study.by_module || point.has_bus();
  if (result.clock_mhz) point.config.stages = fewest_stages(flow, point, *result.clock_mhz, result.by_module);
  const gen::Design design = point.design();
  if (study.simulate) result.vectors = simulate_once(design, study);
  result.figures = result.by_module ? flow.measure_by_module(point) : flow.measure(design);
  examine_netlist(result, flow, study);
  if (study.parts || point.has_bus()) result.parts = flow.parts(point, result.figures);
  if (point.has_bus()) {
    flow.tools().begin_step("counting a job's cycles");
    result.job = usual_job(point);
  }
  if (study.reorderings > 0) result.noise = measure_noise(flow, design, result, study.reorderings);
  if (study.fpga) result.fpga = fpga_counts(flow.tools(), design);
}

}  // namespace

Result failure(const Request& request, std::string error, std::string log) {
  return {.point = request.point,
          .clock_mhz = request.clock_mhz,
          .error = std::move(error),
          .log = std::move(log)};
}

Result evaluate(const Flow& flow, const Request& request, const Study& study) {
  Result result{.point = request.point, .clock_mhz = request.clock_mhz};
  try {
    fill(result, flow, study);
  } catch (const support::ToolError& error) {
    result = failure(result.request(), error.what(), error.log());
  } catch (const std::exception& error) {
    result = failure(result.request(), error.what());
  }
  result.run_length = study.run_length;
  return result;
}

Result evaluate_alone(Flow& flow, const Request& request, const Study& study) {
  support::Progress progress("Synthesising", 1);
  flow.tools().show_steps_in(&progress);
  Result result = evaluate(flow, request, study);
  flow.tools().show_steps_in(nullptr);
  if (result.failed()) throw Error(result.error);
  return result;
}

}  // namespace mxhw::synth
