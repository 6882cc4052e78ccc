#include "synth/flow/cells.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>
#include <optional>
#include <regex>

#include "synth/gates/liberty.hpp"

namespace mxhw::synth {
namespace {

using liberty::Statement;

// A buffer or an inverter.
struct Repeater {
  const Statement* cell;
  const Statement* input;
  const Statement* output;
  bool inverts;

  double area() const { return std::strtod(cell->word("area").c_str(), nullptr); }
};

std::optional<Repeater> as_repeater(const Statement& cell) {
  std::vector<const Statement*> pins;
  for (const Statement& member : cell.members) {
    if (member.name == "pin") pins.push_back(&member);
  }
  if (pins.size() != 2) return std::nullopt;
  if (pins[0]->word("direction") == "output") std::swap(pins[0], pins[1]);
  std::string function = pins[1]->word("function");
  std::erase_if(function, [](char c) { return c == '(' || c == ')'; });
  const std::size_t negations = std::erase_if(function, [](char c) { return c == '!' || c == '\''; });
  if (function.empty() || function != pins[0]->word()) return std::nullopt;
  return Repeater{&cell, pins[0], pins[1], negations % 2 == 1};
}

// Cells that are slow on purpose have a buffer's function, and only their names tell them from one:
// dlygate4sd1, DEL005, DLY2X1, HB1xp67, holdbuf.
bool is_named_as_delay(const Statement& cell) {
  static const std::regex marks("dly|delay|hold|(^|_)(del|hb)[0-9]|(^|_)del([a-d]|$)", std::regex::icase);
  return std::regex_search(cell.word().substr(0, 200), marks) ||
         std::regex_search(cell.word("cell_footprint").substr(0, 200), marks);
}

// sky130 leaves its power-gating and probe cells usable, and ABC would build logic from them.
bool is_special(const Statement& cell) {
  const std::string name = cell.word();
  return name.find("lpflow") != std::string::npos || name.find("probe") != std::string::npos;
}

std::string stand_in_cell(const Repeater& inverter) {
  liberty::Edits edits(inverter.cell->whole);
  edits.replace(inverter.cell->value, stand_in_name);
  if (const Statement* area = inverter.cell->find("area"))
    edits.replace(area->value, liberty::scaled(area->value, 2));
  edits.replace(inverter.output->find("function")->value, fmt::format("\"{}\"", inverter.input->word()));
  for (const Statement& arc : inverter.output->members) {
    for (const Statement& member : arc.members) {
      if (member.name == "timing_sense") edits.replace(member.value, "positive_unate");
      const Statement* delays = member.name.starts_with("cell_") ? member.find("values") : nullptr;
      if (delays != nullptr) edits.replace(delays->value, liberty::scaled(delays->value, 2));
    }
  }
  return fmt::format("  {}\n", edits.result());
}

std::string two_inverters(const Repeater& inverter) {
  return fmt::format(
      "module {0}(input \\{2} , output \\{3} );\n  wire between;\n  \\{1} first (.\\{2} (\\{2} ), .\\{3} "
      "(between));\n"
      "  \\{1} second (.\\{2} (between), .\\{3} (\\{3} ));\nendmodule\n",
      stand_in_name, inverter.cell->word(), inverter.input->word(), inverter.output->word());
}

}  // namespace

void choose_cells(Library& library) {
  const Statement parsed = liberty::parse_library(library.text, library.source);
  library.name = parsed.word();
  liberty::Edits edits(library.text);
  std::optional<Repeater> smallest_inverter;
  bool has_buffer = false;
  bool has_stand_in = false;  // as the copy in a folder of jobs may
  for (const Statement& cell : parsed.members) {
    if (cell.name != "cell" || cell.word("dont_use") == "true") continue;
    const std::optional<Repeater> repeater = as_repeater(cell);
    if (is_special(cell) || (repeater && is_named_as_delay(cell))) {
      if (const Statement* allowed = cell.find("dont_use")) edits.replace(allowed->whole, "");
      edits.prepend(cell, " dont_use : true;");
    } else if (!repeater) {
      library.has_flip_flop |= cell.find("ff") != nullptr;
    } else if (!repeater->inverts) {
      (cell.word() == stand_in_name ? has_stand_in : has_buffer) = true;
    } else if (!smallest_inverter || repeater->area() < smallest_inverter->area()) {
      smallest_inverter = repeater;
    }
  }
  if (!smallest_inverter) {
    throw Error(
        fmt::format("{} has no inverter to use: if the library has more files, give each with --add-liberty",
                    library.source));
  }
  if (!has_buffer) {
    library.stand_in_buffer = two_inverters(*smallest_inverter);
    if (!has_stand_in) edits.append(parsed, stand_in_cell(*smallest_inverter));
  }
  library.text = edits.result();
}

}  // namespace mxhw::synth
