#include "synth/layout/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/cache.hpp"
#include "support/process.hpp"
#include "synth/flow/netlist_device.hpp"
#include "synth/gates/ties.hpp"
#include "synth/layout/picture.hpp"

namespace mxhw::synth {
namespace {

constexpr const char* file_set = "the layout";
constexpr const char* picture_file = "layout.svg";
// As multiples of the smallest buffer's area.
constexpr double wire_buffer_size = 1.4;
constexpr double clock_buffer_size = 3;

const Files scripts{
#include "layout_scripts.inc"
};

// A cell's name may hold any character, and must stay one word.
std::string tcl_list(const std::vector<std::string>& words) {
  std::string list = "[list";
  for (const std::string& word : words) {
    list += ' ';
    for (const unsigned char c : word)
      list += std::isalnum(c) != 0 || c == '_' || c == '.' ? std::string(1, static_cast<char>(c))
                                                           : fmt::format("\\u{:04x}", c);
  }
  return list + "]";
}

std::string cells_that(const gates::CellLibrary& library,
                       const std::function<bool(const gates::Cell&)>& are_wanted) {
  std::vector<std::string> names;
  for (const auto& [name, cell] : library.cells) {
    if (are_wanted(cell)) names.push_back(name);
  }
  return tcl_list(names);
}

std::string buffer_of_size(const gates::CellLibrary& library, double size) {
  const std::vector<const gates::Cell*> buffers = library.buffers();
  if (buffers.empty())
    throw Error("--layout needs a library with a buffer, for its clock tree and its long wires");
  const auto miss = [&](const gates::Cell* buffer) {
    return std::abs(buffer->area - size * buffers[0]->area);
  };
  return tcl_list({(*std::ranges::min_element(buffers, {}, miss))->name});
}

}  // namespace

Layout::Layout(const Flow& flow, const LayoutOptions& options, const std::filesystem::path& folder)
    : flow_(flow), options_(options), folder_(folder) {
  const std::string printed =
      support::run_checked({.arguments = {"openroad", "-version"}, .time_limit = flow.tools().time_limit()});
  version_ = fmt::format("OpenROAD {}", printed.substr(0, printed.find('\n')));
  for (const auto& [name, text] : inputs_for({})) folder_.check(file_set, name);
  for (const std::string& name : outputs()) folder_.check(file_set, name);
}

std::vector<Layout::Step> Layout::steps() const {
  std::vector<Step> all{
      {"1_place", "placing"}, {"2_clock", "building the clock tree"}, {"3_route", "routing globally"}};
  if (options_.routes_in_detail) all.push_back({"4_detail", "routing in detail"});
  return all;
}

Files Layout::inputs_for(const Result& result) const {
  const Platform& platform = flow_.tools().platform();
  Files files{{"cells.lib", platform.cells.text}, {"synthesised.v", result.figures.netlist}};
  for (const auto& [name, text] : scripts) files[name + ".tcl"] = text;
  std::vector<std::string> lefs;
  for (const std::string& text : platform.lef)
    files[lefs.emplace_back(fmt::format("process{}.lef", lefs.size() + 1))] = text;
  if (!platform.extraction_rules.empty()) files["extraction.rules"] = platform.extraction_rules;
  const gates::CellLibrary& cells = flow_.cells();
  files["design.tcl"] = fmt::format(
      "# This design's settings. Run the numbered scripts in turn, as in: openroad -exit 1_place.tcl\n"
      "set top {}\nset period {}\nset utilisation {}\nset wire_capacitance {}\nset lefs {}\nset tie_cells "
      "{}\nset registers {}\n"
      "set buffers {}\nset wire_buffer {}\nset clock_buffer {}\n",
      result.point.name(), result.figures.path.delay_ns, options_.utilisation_percent,
      options_.wire_pf_per_um, tcl_list(lefs), cells_that(cells, gates::is_tie),
      cells_that(cells, [](const gates::Cell& cell) { return cell.storage && !cell.clock_gate; }),
      cells_that(cells, &gates::Cell::is_buffer), buffer_of_size(cells, wire_buffer_size),
      buffer_of_size(cells, clock_buffer_size));
  return files;
}

std::vector<std::string> Layout::outputs() const {
  std::vector<std::string> names{"layout.def", "layout.v", picture_file, "paths.rpt", "congestion.rpt"};
  for (const Step& step : steps()) names.push_back(fmt::format("{}.log", step.script));
  if (options_.routes_in_detail) names.emplace_back("violations.rpt");
  if (!flow_.tools().platform().extraction_rules.empty()) names.emplace_back("layout.spef");
  return names;
}

LayoutFigures Layout::make(const Result& result) {
  const support::ScratchFolder scratch;
  const auto read = [&](const std::string& name) { return support::read_text(scratch.path() / name); };
  for (const auto& [name, text] : inputs_for(result)) {
    support::write_file(scratch.path() / name, text);
    folder_.add(file_set, name).write(text);
  }
  support::Progress progress("Laying out", 1);
  std::string log;
  for (const auto& [script, doing] : steps()) {
    progress.begin_step(doing);
    log = support::run_checked(
        {{"openroad", "-no_init", "-no_splash", "-threads", "max", "-exit", fmt::format("{}.tcl", script)},
         scratch.path(),
         flow_.tools().time_limit()});
    support::write_file(scratch.path() / fmt::format("{}.log", script), log);
  }
  if (!std::filesystem::exists(scratch.path() / "figures.json"))
    throw support::ToolError("openroad ended without its figures", log);

  progress.begin_step("checking the netlist");
  const auto json = nlohmann::json::parse(read("figures.json"));
  LayoutFigures figures{.core_area = json.at("core_area"),
                        .cell_area = json.at("cell_area"),
                        .delay_ns = json.at("delay_ns"),
                        .hold_slack_ns = json.at("hold_slack_ns"),
                        .clock_latency_ns = json.at("clock_latency_ns"),
                        .clock_tree_pj = json.at("clock_tree_pj"),
                        .violations = json.at("violations"),
                        .wires = json.at("wires"),
                        .netlist_vectors = check_against_model(
                            flow_.gates({.top = result.point.name(), .netlist = read("layout.v")}),
                            flow_.cells(), result.point.unit, result.point.config),
                        .openroad = version_};
  support::write_file(
      scratch.path() / picture_file,
      layout_picture(read("places.txt"),
                     fmt::format("{}: a core of {:.3f} mm2, at {:.2f} ns", unit_name(result.point.unit),
                                 figures.core_area / 1e6, figures.delay_ns)));
  for (const std::string& name : outputs()) folder_.add(file_set, name).write(read(name));
  folder_.commit();
  return figures;
}

}  // namespace mxhw::synth
