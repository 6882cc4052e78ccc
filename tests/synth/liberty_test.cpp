// However a library is spelled, split or scaled, the tools get the same text and we get the same figures.
#include <fmt/format.h>

#include <regex>

#include "support/cache.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "synth/flow/library.hpp"
#include "tests/catch.hpp"

using namespace mxhw;
using namespace mxhw::synth;

namespace {

// The first `given` of them are the library's files, and the others may be included by their numbers.
Library library_of(const std::vector<std::string>& texts, std::size_t given = 1) {
  const support::ScratchFolder folder;
  std::vector<std::filesystem::path> files;
  for (const std::string& text : texts)
    support::write_file(files.emplace_back(folder.path() / fmt::format("{}.lib", files.size())), text);
  files.resize(given);
  return load_library(files);
}

const std::string& plain_library() {
  static const std::string text = support::read_text("tests/synth/by_hand.lib");
  return text;
}

std::string respelled(const std::string& pattern, const std::string& with) {
  std::string text = std::regex_replace(plain_library(), std::regex(pattern), with);
  REQUIRE(text != plain_library());
  return text;
}

}  // namespace

TEST_CASE("Every spelling of a library gives the tools one text") {
  const std::vector<std::pair<std::string, std::string>> spellings{
      {R"(\(1,ff\))", "( \\\n 1.0, \\  \r\n \"FF\" \\\n)"},
      {"([(,:{])", "$1\\\n"},
      {"capacitance", "capaci\\\ntance"},
      {"\n", "\r\n"},
      {"\n", "\r"},
      {";", ""},
      {"[;\n]", " "},
      {"([;}])", "$1;"},
      {" : ", ":"},
      {" : ", "\n:\n"},
      {" : ", " /* ; } \" */ : // {\n"},
      {R"( : "([^"]*)\")", " : $1"},
      {R"( : ([\w.]+);)", " : \" $1 \";"},
      {R"((cell|pin|wire_load) \((\w+)\))", "$1(\"$2\")"},
      {R"("0, 10")", "0, +1e1"},
      {R"("0, 10")", "\"0\" \"10.\""},
      {R"((\d), (\d))", "$1 $2"},
      {"\"1ps\"", "\"0.001 NS\""},
      {"\"A'\"", "! ( A )"},
      {"area : 1;", "half = 0.5; area : (3 - half * 2) / 2"},
      {"area : 1;", "area : 1; test_cell () { ff (A, B) { clear : !RN; } } dc_current (x) { values (a); }"},
      {"delay_model", R"(define (mine, cell, string); input_voltage (v) { vih : 0.7 * VDD; } $&)"},
      {"\n  cell \\(INV", "\n  lu_table_template (unused) { variable_1 : time; }$&"},
  };
  const std::string expected = library_of({plain_library()}).text;
  for (const auto& [pattern, with] : spellings) {
    INFO(pattern << " as " << with);
    CHECK(library_of({respelled(pattern, with)}).text == expected);
  }
  CHECK(library_of({expected}).model.cells.size() == library_of({plain_library()}).model.cells.size());

  const std::size_t cells = plain_library().find("  cell (INV)");
  CHECK(library_of({plain_library().substr(0, cells) + "include_file (1.lib) }",
                    plain_library().substr(cells, plain_library().rfind('}') - cells)})
            .text == expected);
}

TEST_CASE("A further file keeps its own units, defaults and thresholds") {
  const std::string added = R"(library (added) {
    time_unit : 10ps; capacitive_load_unit (10, ff); voltage_unit : 100mV; leakage_power_unit : 10uW;
    nom_voltage : 20; default_cell_leakage_power : 2; default_input_pin_cap : 0.5;
    slew_lower_threshold_pct_rise : 30; slew_upper_threshold_pct_rise : 70; slew_derate_from_library : 0.5;
    lu_table_template (energy) { variable_1 : total_output_net_capacitance; index_1 ("0, 1"); }
    cell (AND) {
      pin (A, B) { direction : input; }
      bus (unrelated) { }
    }
    cell (OR) {
      pin (A, B) { direction : input; }
      pin (Y) {
        direction : output; function : A + B;
        timing () {
          related_pin : "A B"; timing_sense : positive_unate;
          cell_rise (energy) { values ("3, 5"); }
          rise_transition (scalar) { values (8); }
        }
        internal_power () { power (scalar) { values ("7"); } }
      }
    }
  })";
  const Library library = library_of({plain_library(), added}, 2);
  CHECK(library.time_unit_ns == Approx(0.001));
  CHECK(library.model.volts == 2);
  CHECK(library.model.cells.at("INV").leakage == Approx(3e-6));
  CHECK_FALSE(library.model.cells.contains("AND"));
  const gates::Cell& cell = library.model.cells.at("OR");
  CHECK(cell.leakage == Approx(0.02));
  CHECK(cell.pins.at(1).capacitance[0] == Approx(0.005));
  REQUIRE(cell.arcs.size() == 2);
  CHECK(cell.arcs[1].delay(0, 0.005F) == Approx(0.04));
  // 40 ps from 30 to 70% are 60 ps from 20 to 80%.
  CHECK(cell.arcs[1].slew(0, 0) == Approx(0.06));
  // 10 fF times (0.1 V)^2 is 0.1 fJ.
  CHECK(cell.energies.at(0).energy[1](0, 0) == Approx(7e-4));
}
