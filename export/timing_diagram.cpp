#include "export/timing_diagram.hpp"

#include <fmt/format.h>

#include <mxhw/cycle.hpp>

#include "export/parts.hpp"

namespace mxhw::package {
namespace {

constexpr int beats_shown = 3;

// The levels of the signals just before each rising edge, one character a signal.
std::vector<std::string> trace(const gen::Design& design, const std::vector<std::string>& signals) {
  CycleModel model(design.unit, design.config);
  model.tick();  // a registered handshake is ready only after an edge
  const bool has_runs = has_port(design, "in_last");
  std::vector<std::string> clocks;
  int sent = 0;
  bool has_stalled = false;
  for (bool is_done = false; !is_done; model.tick()) {
    const bool is_offered = model.get("out_valid") != 0;
    model.set("in_valid", sent < beats_shown);
    if (has_runs) model.set("in_last", sent == beats_shown - 1);
    model.set("out_ready", !is_offered || has_stalled);

    std::string& levels = clocks.emplace_back();
    for (const std::string& signal : signals) {
      const bool is_meaningless = signal == "out_last" && !is_offered;
      levels += model.get(signal) != 0 && !is_meaningless ? '1' : '0';
    }
    if (model.get("in_valid") != 0 && model.get("in_ready") != 0) ++sent;
    is_done = has_stalled && !is_offered;
    has_stalled = has_stalled || is_offered;
  }
  return clocks;
}

}  // namespace

std::string timing_diagram(const gen::Design& design) {
  std::vector<std::string> signals{"in_valid", "in_last", "in_ready", "out_valid", "out_last", "out_ready"};
  std::erase_if(signals, [&](const std::string& signal) { return !has_port(design, signal); });
  const std::vector<std::string> clocks = trace(design, signals);

  std::string heading = fmt::format("{:<10}", "edge");
  std::vector<std::string> rows;
  rows.reserve(signals.size());
  for (const std::string& signal : signals) rows.push_back(fmt::format("{:<10}", signal));
  for (std::size_t clock = 0; clock < clocks.size(); ++clock) {
    // The inside of a long steady stretch is left out; the edges' numbers show the gap.
    const bool is_steady = clock >= beats_shown && clock + 1 < clocks.size() &&
                           clocks[clock - 2] == clocks[clock] && clocks[clock - 1] == clocks[clock] &&
                           clocks[clock + 1] == clocks[clock];
    if (is_steady) continue;
    heading += fmt::format("{:>5}", clock);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const bool is_high = clocks[clock][row] == '1';
      const bool changes = clock > 0 && clocks[clock - 1][row] != clocks[clock][row];
      const std::string level = is_high ? "‾" : "_";
      const std::string edge = is_high ? "/" : "\\";
      rows[row] += fmt::format("{0}{1}{1}{1}{1}", changes ? edge : level, level);
    }
  }
  for (const std::string& row : rows) heading += "\n" + row;
  return heading;
}

}  // namespace mxhw::package
