#include "synth/reports/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/spec/unit_info.hpp"

namespace mxhw::synth {
namespace {

using support::Cell;

// A heading that is new goes after the one before it in its row.
std::vector<std::string> headings_of(const std::vector<Row>& rows) {
  std::vector<std::string> headings;
  for (const Row& row : rows) {
    auto next = headings.begin();
    for (const auto& [heading, cell] : row) {
      auto place = std::find(headings.begin(), headings.end(), heading);
      if (place == headings.end()) place = headings.insert(next, heading);
      next = place + 1;
    }
  }
  return headings;
}

support::Table table_of(const std::vector<Row>& rows) {
  const std::vector<std::string> headings = headings_of(rows);
  support::Table table(headings);
  for (const Row& row : rows) {
    std::vector<Cell> cells(headings.size());
    for (const auto& [heading, cell] : row) {
      cells[std::find(headings.begin(), headings.end(), heading) - headings.begin()] = cell;
    }
    table.add_row(std::move(cells));
  }
  return table;
}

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

std::string energy_sentence(const Energy& energy) {
  return fmt::format(
      "Energy is simulated with the cells' delays, on the data '{}'. It leaves out the clock tree and the "
      "wires into the unit.",
      support::printable(energy.data));
}

std::vector<std::string> closing_lines(const Report& report) {
  std::vector<std::string> lines;
  if (!report.legend.empty()) lines.push_back(report.legend);
  const auto measured =
      std::ranges::find_if(report.results, [](const Result& result) { return result.energy.has_value(); });
  if (measured != report.results.end()) lines.push_back(energy_sentence(*measured->energy));
  const auto is_timed = [](const Result& result) { return result.point.config.mapping == Mapping::timing; };
  if (std::ranges::any_of(report.results, is_timed))
    lines.emplace_back("With --mapping timing, the area includes every buffer.");
  lines.push_back(report.provenance.sentence());
  return lines;
}

}  // namespace

Provenance Provenance::of(const Flow& flow) {
  return {flow.tools().library().name, flow.tools().yosys_version(), flow.tools().sta_version()};
}

std::string Provenance::sentence() const {
  return fmt::format("Library {}{}, in its own unit of area; {}; {}.", library,
                     library == generic_library ? " (mxhw's own generic cells, of no real process)" : "",
                     yosys, opensta);
}

bool Report::any_failed() const {
  return std::any_of(results.begin(), results.end(), [](const Result& result) { return result.failed(); });
}

support::Table Report::table() const { return table_of(rows); }

std::string Report::terminal() const {
  std::string text = table().terminal() + '\n';
  for (const std::string& note : notes) text += support::printable(note) + '\n';
  for (const std::string& line : closing_lines(*this)) text += line + '\n';
  return text;
}

std::string Report::markdown() const {
  std::string text = table().markdown() + '\n';
  for (const std::string& note : notes) text += fmt::format("- {}\n", support::printable(note));
  for (const std::string& line : closing_lines(*this)) text += fmt::format("- {}\n", line);
  return text;
}

std::string Report::csv() const {
  std::vector<Row> full = rows;
  for (std::size_t i = 0; i < full.size(); ++i) {
    if (results[i].parts) {
      for (const auto& [name, area] : named_parts(*results[i].parts))
        full[i].emplace_back(name, area_cell(area));
    }
    full[i].insert(full[i].end(), {{"Command", results[i].point.gen_command()},
                                   {"Error", results[i].error},
                                   {"Library", provenance.library},
                                   {"Yosys", provenance.yosys},
                                   {"OpenSTA", provenance.opensta}});
  }
  return table_of(full).csv();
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

std::string work_sentence(const Result& result) {
  const detail::UnitInfo unit = detail::unit_info(result.point.unit);
  return fmt::format(
      "An operation is {}. Rates are at the shortest clock period{}, and take areas as square micrometres.",
      unit.kind == detail::UnitKind::product ? "a multiplication or an addition"
      : unit.has_elements()                  ? "one value"
                                             : "one scale",
      unit.has_state ? fmt::format(", over runs of {} values", support::grouped(result.run_length)) : "");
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
                     fmt::format("equals the model on {} beats", support::grouped(result.netlist_vectors)));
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
  for (const auto& [heading, cell] : row) text += fmt::format("  {:<21}{}\n", heading, cell.shown);
  return fmt::format("{}{}{}\n{}\n", text, work_sentence(result),
                     result.energy ? "\n" + energy_sentence(*result.energy) : "", provenance.sentence());
}

std::vector<std::pair<std::string, double>> named_parts(const Parts& parts) {
  return {{"multipliers", parts.multipliers}, {"tree", parts.tree},
          {"scale path", parts.scale_path},   {"accumulator", parts.accumulator},
          {"conversion", parts.conversion},   {"control", parts.control},
          {"registers", parts.registers}};
}

}  // namespace mxhw::synth
