#include "synth/reports/report.hpp"

#include <fmt/format.h>

#include <algorithm>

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

Cell spread(double least, double greatest) {
  return Cell::fixed(least > 0 ? 100 * (greatest / least - 1) : 0, 1, "%");
}

// Some libraries count area in units so large that a small design has less than ten of them.
Cell area_cell(double area) { return Cell::fixed(area, area > 0 && area < 100 ? 2 : 0); }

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
  return text + provenance.sentence() + '\n';
}

std::string Report::markdown() const {
  std::string text = table().markdown() + '\n';
  for (const std::string& note : notes) text += fmt::format("- {}\n", support::printable(note));
  return text + fmt::format("- {}\n", provenance.sentence());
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
  row.emplace_back("Area", area_cell(result.figures.area));
  row.emplace_back("GE", Cell::fixed(result.figures.gate_equivalents, 0));
  row.emplace_back("Flip-flops", result.figures.flip_flops);
  row.emplace_back("Delay, ns", Cell::fixed(result.figures.path.delay_ns, 2));
}

void add_extras(Row& row, const Result& result) {
  if (const auto& noise = result.noise) {
    row.emplace_back("Area noise", spread(noise->least_area, noise->greatest_area));
    row.emplace_back("Delay noise", spread(noise->least_delay_ns, noise->greatest_delay_ns));
  }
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
  if (!result.by_module) row.emplace_back("ABC's delay, ns", Cell::fixed(figures.abc_delay_ns, 2));
  add_extras(row, result);
  if (result.parts) {
    for (const auto& [name, area] : named_parts(*result.parts)) {
      if (area > 0) row.emplace_back(fmt::format("Area of {}", name), area_cell(area));
    }
  }
  std::string text = fmt::format("{}{}\n", result.point.arguments(), result.by_module ? ", by module" : "");
  for (const auto& [heading, cell] : row) text += fmt::format("  {:<21}{}\n", heading, cell.shown);
  return text + provenance.sentence() + '\n';
}

std::vector<std::pair<std::string, double>> named_parts(const Parts& parts) {
  return {{"multipliers", parts.multipliers}, {"tree", parts.tree},
          {"scale path", parts.scale_path},   {"accumulator", parts.accumulator},
          {"conversion", parts.conversion},   {"control", parts.control},
          {"registers", parts.registers}};
}

}  // namespace mxhw::synth
