#include "synth/flow/cells.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>
#include <regex>
#include <utility>

namespace mxhw::synth {
namespace {

using liberty::Statement;

// Cells that are slow on purpose have a buffer's function, and only their names tell them from one:
// dlygate4sd1, DEL005, DLY2X1, HB1xp67, holdbuf.
bool is_named_as_delay(const Statement& cell) {
  static const std::regex marks("dly|delay|hold|(^|_)(del|hb)[0-9]|(^|_)del([a-d]|$)", std::regex::icase);
  return std::regex_search(cell.word().substr(0, 200), marks) ||
         std::regex_search(cell.word("cell_footprint").substr(0, 200), marks);
}

// sky130 leaves its power-gating and probe cells usable, and ABC would build logic from them.
bool is_special(const std::string& name) {
  return name.find("lpflow") != std::string::npos || name.find("probe") != std::string::npos ||
         name == stand_in_name;
}

bool is_inverter(const gates::Cell& cell) {
  return !cell.storage && cell.inputs == 1 && cell.pin_count() == 2 &&
         cell.pins[1].function == ~gates::variable(0);
}

bool is_wanted(const gates::Cell& cell, const Statement& group) {
  if (is_special(cell.name) || ((cell.is_buffer() || is_inverter(cell)) && is_named_as_delay(group)))
    return false;
  return cell.is_usable || cell.clock_gate;
}

// Makes a buffer, of twice the area and delay, of an inverter or of one of its members.
void double_inverter(Statement& statement, const std::string& input, bool is_of_delay = false) {
  if (statement.name == "function") statement.values = {input};
  if (statement.name == "timing_sense") statement.values = {"positive_unate"};
  if (statement.name == "area" || (statement.name == "values" && is_of_delay)) {
    for (std::string& row : statement.values) {
      const Statement numbers{"", {std::exchange(row, "")}};
      for (const std::string_view item : liberty::items_of(numbers))
        row += fmt::format("{}{:.10g}", row.empty() ? "" : ", ", 2 * liberty::as_number(item).value_or(0));
    }
  }
  for (Statement& member : statement.members)
    double_inverter(member, input, statement.name.starts_with("cell_"));
}

std::string two_inverters(const gates::Cell& inverter) {
  return fmt::format(
      "module {0}(input \\{2} , output \\{3} );\n  wire between;\n  \\{1} first (.\\{2} (\\{2} ), .\\{3} "
      "(between));\n"
      "  \\{1} second (.\\{2} (between), .\\{3} (\\{3} ));\nendmodule\n",
      stand_in_name, inverter.name, inverter.pins[0].name, inverter.pins[1].name);
}

}  // namespace

void choose_cells(Library& library, Statement merged) {
  library.model = gates::CellLibrary(merged);
  auto& cells = library.model.cells;
  std::erase_if(merged.members, [&](const Statement& group) {
    if (group.name != "cell") return false;
    const auto cell = cells.find(group.word());
    if (cell != cells.end() && !is_wanted(cell->second, group)) cells.erase(cell);
    return !cells.contains(group.word());
  });

  const Statement* smallest_inverter = nullptr;
  bool has_buffer = false;
  std::vector<const gates::Cell*> in_order;
  for (const Statement* group : merged.all("cell")) {
    const gates::Cell& cell = *in_order.emplace_back(&cells.at(group->word()));
    has_buffer = has_buffer || cell.is_buffer();
    if (is_inverter(cell) && (smallest_inverter == nullptr || cell.area < smallest_inverter->number("area")))
      smallest_inverter = group;
  }
  if (smallest_inverter == nullptr) {
    throw Error(
        fmt::format("{} has no inverter to use: if the library has more files, give each with --add-liberty",
                    library.source));
  }
  if (!has_buffer) {
    const gates::Cell& inverter = cells.at(smallest_inverter->word());
    library.stand_in_buffer = two_inverters(inverter);
    Statement buffer = *smallest_inverter;
    buffer.values = {stand_in_name};
    double_inverter(buffer, inverter.pins[0].name);
    merged.members.push_back(std::move(buffer));
  }
  library.flip_flops = describe_flip_flops(in_order);
  library.text = liberty::print(merged);
}

}  // namespace mxhw::synth
