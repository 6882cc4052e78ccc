#include "synth/reports/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/spec/unit_info.hpp"

namespace mxhw::synth {
namespace {

using support::Cell;

Cell excess(const Spread& spread) {
  return Cell::fixed(spread.least > 0 ? 100 * (spread.greatest / spread.least - 1) : 0, 1, "%");
}

Cell area_cell(double area) { return metric("area").cell(area); }

void add_energy_details(Row& row, const Energy& energy) {
  row.emplace_back("Glitches", fmt::format("{:.0f}% of the nets' changes", energy.glitch_percent));
  for (const auto& [name, pj] : named_parts(energy.parts.value_or(Parts{}))) {
    if (pj > 0) row.emplace_back(fmt::format("pJ in {}", name), metric("energy_pj").cell(pj));
  }
  row.emplace_back("pJ to drive inputs",
                   fmt::format("{}, not counted above", metric("energy_pj").cell(energy.inputs_pj).shown));
}

std::string lines_of(const Row& row) {
  std::string text;
  for (const auto& [heading, cell] : row) text += fmt::format("  {:<21}{}\n", heading, cell.shown);
  return text;
}

std::string describe_layout(const LayoutFigures& layout, const Figures& synthesis) {
  const auto beside = [](const Cell& shown, double value, double before) {
    return fmt::format("{}, {:.2f} times that of synthesis", shown.shown, before > 0 ? value / before : 1);
  };
  const bool is_global = layout.wires == "global";
  const Row row{
      {"Core's area", area_cell(layout.core_area)},
      {"Cells' area",
       beside(area_cell(layout.cell_area), layout.cell_area, synthesis.timed_area.value_or(0))},
      {"Delay, ns", beside(Cell::fixed(layout.delay_ns, 2), layout.delay_ns, synthesis.path.delay_ns)},
      {"Hold slack, ns", Cell::fixed(layout.hold_slack_ns, 2)},
      {"Clock's latency, ns", Cell::fixed(layout.clock_latency_ns, 2)},
      {"Clock tree, pJ/clock",
       fmt::format("{}, with every gate open", metric("energy_pj").cell(layout.clock_tree_pj).shown)},
      {"Violations", fmt::format("{} {}", support::grouped(layout.violations),
                                 is_global ? "of the routing's capacity" : "of the LEF's rules")},
      {"Netlist", fmt::format("equals the model on {} beats", support::grouped(layout.netlist_vectors))}};
  return fmt::format("After {} routing by {}, with {} wires\n{}", is_global ? "global" : "detailed",
                     layout.openroad, layout.wires == "extracted" ? "extracted" : "estimated", lines_of(row));
}

}  // namespace

Provenance Provenance::of(const Flow& flow) {
  return {flow.tools().library().name, flow.tools().yosys_version(), flow.tools().sta_version()};
}

std::string Provenance::sentence() const {
  return fmt::format("Library {}{}, in its own unit of area; {}; {}.", library,
                     library == generic_library ? " (mxhw's own generic cells, of no real process: area "
                                                  "counts transistors, and a million stand for a mm2)"
                                                : "",
                     yosys, opensta);
}

void add_figures(Row& row, const Result& result) {
  if (result.failed()) {
    row.emplace_back("Area", "failed");
    return;
  }
  add_metrics(row, result, Metric::Group::cost);
  add_metrics(row, result, Metric::Group::energy);
}

void add_metrics(Row& row, const Result& result, Metric::Group group) {
  for (const Metric& one : metrics()) {
    const Metric::Value value = one.group == group ? one.of(result) : std::nullopt;
    if (value) row.emplace_back(one.heading, one.cell(*value));
  }
}

std::vector<std::string> work_sentences(const Result& result) {
  const detail::UnitInfo unit = detail::unit_info(result.point.unit);
  std::string work;
  if (const std::optional<EngineJob>& job = result.job) {
    work = fmt::format(", over the job {}x{}x{} at a latency of {} clocks, as the timed model counts it",
                       job->rows, job->tokens, job->depth, job->latency);
  } else if (unit.has_state) {
    const bool is_cut = values_in_a_run(result.point, result.run_length) < result.run_length;
    work = fmt::format(", over runs of {} values{}", support::grouped(result.run_length),
                       is_cut ? " or as many as --max-blocks allows" : "");
  }
  std::vector<std::string> sentences{
      fmt::format("An operation is {}.", unit.kind == detail::UnitKind::product
                                             ? "a multiplication or an addition"
                                         : unit.kind != detail::UnitKind::scale ? "one value"
                                                                                : "one scale"),
      fmt::format("Rates are at the shortest clock period{}.", work),
      "They take the timed area, which includes the buffers, as square micrometres."};
  sentences.insert(sentences.end(), result.figures.memory_sentences.begin(),
                   result.figures.memory_sentences.end());
  return sentences;
}

std::string energy_sentence(const Energy& energy) {
  const bool has_memories = energy.parts && energy.parts->memory > 0;
  return fmt::format(
      "Energy is simulated with the cells' delays, on the data '{}'. It leaves out the clock tree and the "
      "wires into the unit.{}",
      support::printable(energy.data),
      has_memories
          ? fmt::format(" It is that of the job's first {} clocks, which end with a band of rows in full "
                        "flow, weighted by the job's "
                        "cycles; the memories' is their energy for an access, times the job's accesses.",
                        support::grouped(energy.clocks))
          : "");
}

void add_extras(Row& row, const Result& result) {
  for (const auto& [key, spread] : result.noise) row.emplace_back(metric(key).noise_heading, excess(spread));
  for (const FpgaCounts& counts : result.fpga) {
    row.emplace_back(counts.family + " LUTs", counts.luts);
    row.emplace_back(counts.family + " FFs", counts.flip_flops);
    row.emplace_back(counts.family + " DSPs", counts.dsps);
  }
}

std::string describe(const Result& result, const Provenance& provenance) {
  const Figures& figures = result.figures;
  Row row;
  if (result.clock_mhz) {
    row.emplace_back("Stages",
                     fmt::format("{}, for {:g} MHz", result.point.config.stages, *result.clock_mhz));
  }
  add_figures(row, result);
  if (!figures.path.from.empty()) {
    row.emplace_back("Longest path", fmt::format("{} to {}", figures.path.from, figures.path.to));
  }
  if (figures.abc_delay_ns) row.emplace_back("ABC's delay, ns", Cell::fixed(*figures.abc_delay_ns, 2));
  if (result.netlist_vectors > 0)
    row.emplace_back("Netlist",
                     fmt::format("equals the model on {} {}", support::grouped(result.netlist_vectors),
                                 result.job ? "clocks" : "beats"));
  if (const std::string mode = result.point.mode(); !mode.empty())
    row.emplace_back("Mode", mode + ", the first of its formats, for the figures below and any energy");
  if (result.job) row.emplace_back("Cycles of the job", support::grouped(result.job->cycles));
  add_metrics(row, result, Metric::Group::work);
  add_metrics(row, result, Metric::Group::power);
  if (result.energy) add_energy_details(row, *result.energy);
  add_extras(row, result);
  if (result.parts) {
    for (const auto& [name, area] : named_parts(*result.parts)) {
      if (area > 0) row.emplace_back(fmt::format("Area of {}", name), area_cell(area));
    }
  }
  std::string text = fmt::format("{}{}\n", result.point.arguments(), result.by_module ? ", by module" : "");
  text += lines_of(row) + (result.layout ? describe_layout(*result.layout, figures) : "");
  return fmt::format("{}{}{}\n{}\n", text, fmt::join(work_sentences(result), "\n"),
                     result.energy ? "\n" + energy_sentence(*result.energy) : "", provenance.sentence());
}

std::vector<std::pair<std::string, double>> named_parts(const Parts& parts) {
  const bool is_engine = parts.tile > 0;
  std::vector<std::pair<std::string, double>> named;
  for (const auto& [name, share] : part_names) {
    if (is_engine ? parts.*share > 0 : share != &Parts::tile && share != &Parts::memory)
      named.emplace_back(name, parts.*share);
  }
  return named;
}

}  // namespace mxhw::synth
