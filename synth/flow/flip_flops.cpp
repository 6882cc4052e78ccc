#include "synth/flow/flip_flops.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace mxhw::synth {
namespace {

using gates::Function;
using Ties = std::map<int, bool>;  // the level of each input that is held still

struct Literal {
  int pin = -1;  // none
  bool is_high = true;

  Function function() const { return is_high ? gates::variable(pin) : ~gates::variable(pin); }
};

// One way to use a cell as a flip-flop.
struct Wiring {
  const gates::Cell* cell = nullptr;
  Ties ties = {};
  Literal clock = {}, data = {}, enable = {}, clear = {}, preset = {};

  bool has_reset() const { return clear.pin >= 0 || preset.pin >= 0; }
};

Function under(Function function, const Ties& ties) {
  for (const auto& [pin, level] : ties) {
    function &= Literal{pin, level}.function();
    function |= level ? function >> (1U << pin) : function << (1U << pin);
  }
  return function;
}

std::vector<Literal> literals_of(const gates::Cell& cell) {
  std::vector<Literal> all;
  for (int pin = 0; pin < cell.inputs; ++pin) all.insert(all.end(), {{pin, true}, {pin, false}});
  return all;
}

// Empty unless every input that is not tied has exactly one role.
std::optional<Wiring> wiring_with(const gates::Cell& cell, const Ties& ties, Literal enable = {}) {
  Wiring wiring{.cell = &cell, .ties = ties, .enable = enable};
  Function data = cell.storage->data;
  std::set<int> used;
  if (enable.pin >= 0) {
    if (under(data, {{enable.pin, !enable.is_high}}) != gates::variable(cell.pin_count()))
      return std::nullopt;
    data = under(data, {{enable.pin, enable.is_high}});
    used.insert(enable.pin);
  }
  const auto assign = [&](Literal& role, const Function& given, bool is_needed) {
    const Function function = under(given, ties);
    for (const Literal& literal : literals_of(cell)) {
      if (function == literal.function()) role = literal;
    }
    return role.pin >= 0 ? used.insert(role.pin).second : !is_needed && function.none();
  };
  const bool fits = assign(wiring.clock, cell.storage->clock, true) && assign(wiring.data, data, true) &&
                    assign(wiring.clear, cell.storage->clear, false) &&
                    assign(wiring.preset, cell.storage->preset, false);
  return fits && std::ssize(used) + std::ssize(ties) == cell.inputs ? std::optional(wiring) : std::nullopt;
}

// With the fewest ties, and D rather than the scan input for its data.
std::optional<Wiring> best_wiring(const gates::Cell& cell, Ties ties = {}, int pin = 0) {
  if (pin == cell.inputs) return wiring_with(cell, ties);
  const auto cost = [&](const Wiring& one) {
    return std::pair(one.ties.size(), cell.pins[one.data.pin].name.size());
  };
  std::optional<Wiring> best = best_wiring(cell, ties, pin + 1);
  for (const bool level : {false, true}) {
    ties[pin] = level;
    const std::optional<Wiring> other = best_wiring(cell, ties, pin + 1);
    if (other && (!best || cost(*other) < cost(*best))) best = other;
  }
  return best;
}

std::string name_of(const Wiring& wiring) {
  return (wiring.ties.empty() ? "" : "mxhw_tied_") + wiring.cell->name;
}

// Where the cell stores the inverse of D, the inverse of its bit is called the state, so clear and preset
// change places.
std::string ideal_cell(const Wiring& wiring) {
  const gates::Cell& cell = *wiring.cell;
  const bool inverts = !wiring.data.is_high;
  const auto text = [&](int pin, bool is_high) { return (is_high ? "" : "!") + cell.pins[pin].name; };
  const auto attribute = [&](const char* name, const Literal& role) {
    return role.pin < 0 ? "" : fmt::format(" {} : \"{}\";", name, text(role.pin, role.is_high));
  };
  std::string next = text(wiring.data.pin, true);
  if (const auto [pin, is_high] = wiring.enable; pin >= 0)
    next = fmt::format("({}&{})|(STATE&{})", next, text(pin, is_high), text(pin, !is_high));
  std::string body = fmt::format("    ff (STATE, INVERSE) {{ next_state : \"{}\";{}{}{} }}\n", next,
                                 attribute("clocked_on", wiring.clock),
                                 attribute(inverts ? "preset" : "clear", wiring.clear),
                                 attribute(inverts ? "clear" : "preset", wiring.preset));
  std::set<bool> shown;  // a scan output repeats Q, and must not drive its net too
  for (int index = 0; index < cell.pin_count(); ++index) {
    if (wiring.ties.contains(index)) continue;
    const gates::Pin& pin = cell.pins[index];
    std::string function;
    for (const bool is_high : {true, false}) {
      const bool shows = under(pin.function, wiring.ties) == Literal{cell.pin_count(), is_high}.function();
      if (shows && shown.insert(is_high).second)
        function = fmt::format(" function : \"{}\";", is_high != inverts ? "STATE" : "INVERSE");
    }
    body += fmt::format("    pin ({}) {{ direction : {};{} }}\n", pin.name,
                        pin.is_output ? "output" : "input", function);
  }
  return fmt::format("  cell (\"{}\") {{\n    area : {};\n{}  }}\n", name_of(wiring), cell.area, body);
}

std::string tied_cell(const Wiring& wiring) {
  std::vector<std::string> ports;
  std::vector<std::string> joints;
  for (int index = 0; index < wiring.cell->pin_count(); ++index) {
    const gates::Pin& pin = wiring.cell->pins[index];
    const auto tie = wiring.ties.find(index);
    if (tie == wiring.ties.end())
      ports.push_back(fmt::format("{} \\{} ", pin.is_output ? "output" : "input", pin.name));
    joints.push_back(tie == wiring.ties.end() ? fmt::format(".\\{0} (\\{0} )", pin.name)
                                              : fmt::format(".\\{} (1'b{:d})", pin.name, tie->second));
  }
  return fmt::format("module \\{} ({});\n  \\{} _TECHMAP_REPLACE_ ({});\nendmodule\n", name_of(wiring),
                     fmt::join(ports, ", "), wiring.cell->name, fmt::join(joints, ", "));
}

}  // namespace

FlipFlops describe_flip_flops(const std::vector<const gates::Cell*>& cells) {
  FlipFlops found{"library (flip_flops) {\n", ""};
  const auto add = [&](const Wiring& wiring) {
    found.liberty += ideal_cell(wiring);
    found.has_any = found.has_any || wiring.enable.pin < 0;
    found.has_reset = found.has_reset || (wiring.enable.pin < 0 && wiring.has_reset());
  };
  std::vector<const gates::Cell*> others;
  for (const gates::Cell* cell : cells) {
    if (!cell->is_flip_flop()) continue;
    if (const auto plain = wiring_with(*cell, {})) {
      add(*plain);
      continue;
    }
    others.push_back(cell);
    // Newer versions of Yosys use these, and older ones pass over them.
    for (const Literal& enable : literals_of(*cell)) {
      if (const auto enabled = wiring_with(*cell, {}, enable)) add(*enabled);
    }
  }
  // Inputs are tied only for what no simpler cell can do.
  const FlipFlops untied = found;
  for (const gates::Cell* cell : others) {
    const std::optional<Wiring> wiring = untied.has_reset ? std::nullopt : best_wiring(*cell);
    if (!wiring || (untied.has_any && !wiring->has_reset())) continue;
    add(*wiring);
    found.stand_ins += tied_cell(*wiring);
  }
  found.liberty += "}\n";
  return found;
}

}  // namespace mxhw::synth
