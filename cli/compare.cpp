#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>

#include "cli/flow_options.hpp"
#include "synth/flow/presets.hpp"
#include "synth/reports/axes.hpp"
#include "synth/reports/datapath_tables.hpp"
#include "synth/reports/scale_table.hpp"
#include "synth/reports/tile_tables.hpp"

namespace mxhw::cli::compare_command {
namespace {

synth::Comparison read_comparison(const Arguments& arguments) {
  synth::Comparison comparison;
  for (const auto& [option, text] : arguments.config_text()) {
    if (option == "format") {
      comparison.formats.clear();
      for (const std::string& name : synth::parse_values(option, text))
        comparison.formats.push_back(parse_format(name));
    } else if (option == "scale-bits") {
      comparison.scale_bits.clear();
      for (const std::string& bits : synth::parse_values(option, text))
        comparison.scale_bits.push_back(std::stoi(bits));
    } else {
      set_option(comparison.config, option, text);
    }
  }
  validate(comparison.config);
  comparison.activation_bits = comparison.config.scale_bits_b.value_or(comparison.activation_bits);
  comparison.config.scale_bits_b.reset();
  return comparison;
}

std::vector<synth::Point> read_points(const Arguments& arguments) {
  std::vector<synth::Point> points = synth::comparison_points(read_comparison(arguments));
  std::vector<Unit> wanted;
  for (const std::string& name : arguments.all("UNIT")) wanted.push_back(parse_unit(name));
  if (wanted.empty()) return points;
  std::erase_if(points,
                [&](const synth::Point& point) { return std::ranges::count(wanted, point.unit) == 0; });
  if (points.empty()) throw Error("dot has no scales to compare: try mxhw compare mac");
  return points;
}

synth::Report scale_report(const Arguments& arguments) {
  const std::vector<synth::Point> points = read_points(arguments);
  const synth::Study study = read_study(arguments);
  const int jobs = read_jobs(arguments);
  const synth::Flow flow = read_flow(arguments);
  return synth::scale_table(synth::Provenance::of(flow), synth::evaluate_all(flow, points, study, jobs));
}

synth::Report fixed_report(const Arguments& arguments, const std::string& name) {
  const std::map<std::string, decltype(&synth::peer_table)> tables = {{"peer", synth::peer_table},
                                                                      {"pipelines", synth::pipeline_table},
                                                                      {"tiles", synth::tile_area_table},
                                                                      {"break-even", synth::break_even_table},
                                                                      {"area-time", synth::area_time_table}};
  if (!tables.contains(name)) {
    throw Error(
        fmt::format("--table takes scales, peer, pipelines, tiles, break-even or area-time, not '{}'", name));
  }
  if (!arguments.config_text().empty() || arguments.has("UNIT") || arguments.has("list") ||
      arguments.has("by-module")) {
    throw Error(
        fmt::format("--table {} has fixed designs and a fixed method: use mxhw sweep for others", name));
  }
  return tables.at(name)(read_flow(arguments), read_study(arguments), read_jobs(arguments));
}

int run(const Arguments& arguments) {
  const std::string table = arguments.text("table");
  if (table == "scales" && arguments.has("list")) {
    for (const synth::Point& point : read_points(arguments)) fmt::print("{}\n", point.gen_command());
    return exit_done;
  }
  check_report_options(arguments);
  return deliver(arguments, table == "scales" ? scale_report(arguments) : fixed_report(arguments, table),
                 table);
}

void declare(Command& command) {
  command.name = "compare";
  command.summary = "Price narrow against 8-bit scales in area and delay";
  command.example =
      "mxhw compare\n"
      "mxhw compare mac --format mxfp4 --scale-bits 3,4 --scale-bits-b 6 --noise 3\n"
      "mxhw compare --table area-time --liberty cells.lib";
  command.run = run;
  command.positionals("UNIT", "Only the rows of these units").required(false);
  command.option("table", "NAME", "scales, or a fixed table: peer, pipelines, tiles, break-even or area-time",
                 "scales");
  command.flag("list", "Print the command that generates each design, and synthesise nothing");
  add_flow_options(command);
  add_study_options(command);
  add_report_options(command);
  command.option("format", "LIST", "Element formats", "mxfp4,mxfp8").is_configuration = true;
  command.option("scale-bits", "LIST", "Scale widths to set against 8", "4,5").is_configuration = true;
  command.option("scale-bits-b", "N", "The activations' width in the MACs with two widths", "5")
      .is_configuration = true;
  command.config_options({"format-b", "block-size", "scale-nan", "scale-rule", "rounding", "overflow",
                          "anchor", "in-type", "out-type", "max-blocks", "stages", "rows", "cols", "ports"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::compare_command
