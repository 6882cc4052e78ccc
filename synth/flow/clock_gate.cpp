#include "synth/flow/clock_gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mxhw/error.hpp>

namespace mxhw::synth {
namespace {

using Joints = std::vector<std::string>;

std::string joint(const std::string& pin, std::string_view net) {
  return fmt::format(".\\{} ({})", pin, net);
}

// For a cell with no test pin.
constexpr const char* either_enable = "enable | test_enable";

Joints as_integrated_gate(const gates::Cell& cell) {
  if (!cell.clock_gate) return {};
  const gates::ClockGatePins& gate = *cell.clock_gate;
  const std::map<std::string, const char*> nets{{gate.clock, "clk"},
                                                {gate.enable, gate.test.empty() ? either_enable : "enable"},
                                                {gate.test, "test_enable"},
                                                {gate.output, "gated_clk"}};
  Joints joints;
  for (const gates::Pin& pin : cell.pins)
    joints.push_back(joint(pin.name, nets.contains(pin.name) ? nets.at(pin.name)
                                     : pin.is_output         ? ""
                                                             : "1'b0"));
  return joints;
}

// Open while the clock is low, with any clear or preset held off.
Joints as_latch(const gates::Cell& cell) {
  if (!cell.is_usable || !cell.storage || !cell.storage->is_latch) return {};
  const gates::Storage& latch = *cell.storage;
  Joints joints;
  for (int index = 0; index < cell.pin_count(); ++index) {
    const gates::Pin& pin = cell.pins[index];
    const gates::Function& high = gates::variable(index);
    const std::vector<std::pair<bool, const char*>> roles{
        {pin.is_output, pin.function == gates::variable(cell.pin_count()) ? "held" : ""},
        {latch.data == high, either_enable},
        {latch.clock == high, "~clk"},
        {latch.clock == ~high, "clk"},
        {latch.clear == high || latch.preset == high, "1'b0"},
        {latch.clear == ~high || latch.preset == ~high, "1'b1"}};
    const auto role = std::ranges::find(roles, true, [](const auto& one) { return one.first; });
    if (role == roles.end()) return {};
    joints.push_back(joint(pin.name, role->second));
  }
  const bool shows_its_bit =
      std::ranges::any_of(joints, [](const std::string& one) { return one.ends_with("(held)"); });
  return shows_its_bit ? joints : Joints();
}

}  // namespace

ClockGate clock_gate_of(const gates::CellLibrary& library, const std::string& module,
                        const std::string& source) {
  for (const auto connect : {as_integrated_gate, as_latch}) {
    const gates::Cell* smallest = nullptr;
    for (const auto& [name, cell] : library.cells) {
      if (!connect(cell).empty() && (smallest == nullptr || cell.area < smallest->area)) smallest = &cell;
    }
    if (smallest == nullptr) continue;
    return {
        smallest->name,
        fmt::format(
            "module {}(input clk, enable, test_enable, output gated_clk);\n{}  \\{} gate ({});\nendmodule\n",
            module, smallest->clock_gate ? "" : "  wire held;\n  assign gated_clk = clk & held;\n",
            smallest->name, fmt::join(connect(*smallest), ", "))};
  }
  throw Error(
      fmt::format("{} has no clock gate and no latch for --clock-gating: if the library has more files, give "
                  "each with --add-liberty",
                  source));
}

std::string clock_gate_models(const gates::CellLibrary& library) {
  std::string text;
  for (const auto& [name, cell] : library.cells) {
    if (!cell.clock_gate) continue;
    Joints ports;
    for (const gates::Pin& pin : cell.pins)
      ports.push_back(fmt::format("{} \\{} ", pin.is_output ? "output" : "input", pin.name));
    text += fmt::format(
        "module \\{0} ({1});\n  reg held;\n  always @* if (!\\{2} ) held = \\{3} {5};\n  assign \\{4} = "
        "\\{2} & "
        "held;\nendmodule\n",
        name, fmt::join(ports, ", "), cell.clock_gate->clock, cell.clock_gate->enable,
        cell.clock_gate->output,
        cell.clock_gate->test.empty() ? "" : fmt::format("| \\{} ", cell.clock_gate->test));
  }
  return text;
}

}  // namespace mxhw::synth
