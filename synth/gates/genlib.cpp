#include "synth/gates/genlib.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "synth/gates/forms.hpp"

namespace mxhw::synth::gates {
namespace {

constexpr int typical_fanout = 2;

std::string formula_of(const Cell& cell) {
  std::vector<std::string> rows;
  for (unsigned row = 0; row < 1U << cell.inputs; ++row) {
    std::vector<std::string> literals;
    literals.reserve(cell.inputs);
    for (int pin = 0; pin < cell.inputs; ++pin)
      literals.push_back(((row >> pin & 1) != 0 ? "" : "!") + cell.pins[pin].name);
    if (cell.pins.back().function[row]) rows.push_back(fmt::format("{}", fmt::join(literals, "*")));
  }
  return fmt::format("{}", fmt::join(rows, "+"));
}

// The mean over a pin's arcs.
float mean_of(const Cell& cell, int pin, Table Arc::*table, float slew, float load) {
  float sum = 0;
  int arcs = 0;
  for (const Arc& arc : cell.arcs) {
    if (arc.from != pin) continue;
    sum += (arc.*table)(slew, load);
    ++arcs;
  }
  return sum / static_cast<float>(std::max(arcs, 1));
}

}  // namespace

std::string genlib_text(const CellLibrary& library, const std::string& stand_in_buffer) {
  std::vector<const Cell*> cells = smallest_cells(library);
  Cell buffer;
  if (std::ranges::none_of(cells, &Cell::is_buffer)) {
    buffer = **std::ranges::find(cells, 1, &Cell::inputs);
    buffer.name = stand_in_buffer;
    buffer.area *= 2;
    buffer.pins[1].function.flip();
    cells.push_back(&buffer);
  }
  const auto count = static_cast<float>(cells.size());
  float load = library.wire_capacitance(typical_fanout);
  for (const Cell* cell : cells) load += typical_fanout * cell->pins[0].worst_capacitance[1] / count;
  float slew = 0;
  for (const Cell* cell : cells) slew += mean_of(*cell, 0, &Arc::slew, 0, load) / count;

  std::string text = "GATE _const0_ 0 z=CONST0;\nGATE _const1_ 0 z=CONST1;\n";
  for (const Cell* cell : cells) {
    text +=
        fmt::format("GATE {} {} {}={};\n", cell->name, cell->area, cell->pins.back().name, formula_of(*cell));
    for (int pin = 0; pin < cell->inputs; ++pin) {
      const float picoseconds = std::max(1000 * mean_of(*cell, pin, &Arc::delay, slew, load), 1.F);
      text += fmt::format("  PIN {0} UNKNOWN 1 999 {1:.2f} 0 {1:.2f} 0\n", cell->pins[pin].name, picoseconds);
    }
  }
  return text;
}

}  // namespace mxhw::synth::gates
