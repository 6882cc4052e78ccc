#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mxhw/error.hpp>

#include "cli/flow_options.hpp"
#include "cli/report_options.hpp"
#include "explore/sweep/axes.hpp"
#include "explore/tables/fixed_table.hpp"
#include "explore/tables/scale_designs.hpp"
#include "explore/tables/scale_table.hpp"

namespace mxhw::cli::compare_command {
namespace {

std::vector<std::string> listed(const Arguments& arguments, const std::string& option) {
  return explore::parse_values(option, arguments.text(option));
}

// Once formats or mantissas are typed, the table has those and no others.
void read_operands(const Arguments& arguments, explore::Comparison& comparison) {
  comparison.formats.clear();
  comparison.with_mantissa.clear();
  comparison.in_full = true;
  const std::vector<std::string> widths =
      arguments.has("scale-bits") ? listed(arguments, "scale-bits") : std::vector<std::string>{"8"};
  const std::vector<std::string> mantissas =
      arguments.has("scale-mantissa") ? listed(arguments, "scale-mantissa") : std::vector<std::string>{};
  for (const std::string& format : listed(arguments, "format")) {
    if (parse_format(format).has_float_scale()) {
      comparison.with_mantissa.push_back({{"format", format}});
      continue;
    }
    comparison.formats.push_back(parse_format(format));
    for (const std::string& mantissa : mantissas) {
      for (const std::string& bits : widths) {
        if (mantissa != "0")
          comparison.with_mantissa.push_back(
              {{"format", format}, {"scale-bits", bits}, {"scale-mantissa", mantissa}});
      }
    }
  }
  if (comparison.formats.empty()) detail::configure(arguments.config_text());
}

explore::Comparison read_comparison(const Arguments& arguments) {
  explore::Comparison comparison;
  if (arguments.has("format") || arguments.has("scale-mantissa")) read_operands(arguments, comparison);
  comparison.scale_bits.clear();
  for (const std::string& bits : listed(arguments, "scale-bits"))
    comparison.scale_bits.push_back(std::stoi(bits));
  for (const auto& [option, text] : arguments.config_text()) {
    if (option == "scale-bits-b") {
      comparison.activation_bits = detail::configure({{option, text}}).operand_b().scale_bits;
    } else if (option != "format" && option != "scale-bits" && option != "scale-mantissa") {
      comparison.others.emplace_back(option, text);
    }
  }
  return comparison;
}

std::vector<synth::Point> read_points(const Arguments& arguments) {
  std::vector<synth::Point> points = explore::comparison_points(read_comparison(arguments));
  std::vector<Unit> wanted;
  for (const std::string& name : arguments.all("UNIT")) wanted.push_back(parse_unit(name));
  if (wanted.empty()) return points;
  std::erase_if(points,
                [&](const synth::Point& point) { return std::ranges::count(wanted, point.unit) == 0; });
  if (points.empty())
    throw Error(fmt::format("{} has no scales to compare here: try mxhw compare mac", unit_name(wanted[0])));
  return points;
}

std::string fixed_tables() { return fmt::to_string(fmt::join(explore::FixedTable::names(), ", ")); }

int list(const std::vector<synth::Point>& points) {
  for (const synth::Point& point : points) fmt::print("{}\n", point.gen_command());
  return exit_done;
}

int compare_scales(const Arguments& arguments) {
  const std::vector<synth::Point> points = read_points(arguments);
  if (arguments.has("list")) return list(points);
  check_report_options(arguments, "scales");
  std::vector<explore::Request> requests;
  requests.reserve(points.size());
  for (const synth::Point& point : points) requests.push_back({{point}});
  const synth::Study study = read_study(arguments);
  const int jobs = read_jobs(arguments);
  const synth::Flow flow = read_flow(arguments);
  return deliver(
      arguments,
      explore::scale_table(synth::Provenance::of(flow), explore::evaluate_all(flow, requests, study, jobs)),
      "scales");
}

int run(const Arguments& arguments) {
  const std::string name = arguments.text("table");
  if (name == "scales") return compare_scales(arguments);
  if (std::ranges::count(explore::FixedTable::names(), name) == 0)
    throw Error(fmt::format("--table takes scales, {}; not '{}'", fixed_tables(), name));
  if (arguments.config_text().size() > (arguments.has("mapping") ? 1 : 0) || arguments.has("UNIT") ||
      arguments.has("by-module")) {
    throw Error(
        fmt::format("--table {} has fixed designs and a fixed method: use mxhw sweep for others", name));
  }
  const explore::FixedTable table(name);
  const Mapping mapping = detail::configure(arguments.config_text()).mapping;
  if (arguments.has("list")) {
    if (table.searches(mapping))
      throw Error(fmt::format("--table {} searches for its designs, so --list needs --mapping timing", name));
    return list(table.points(mapping));
  }
  check_report_options(arguments, name);
  return deliver(arguments,
                 table.measure(read_flow(arguments), mapping, read_study(arguments), read_jobs(arguments)),
                 name);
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
  command.option("table", "NAME", fmt::format("scales, or a fixed table: {}", fixed_tables()), "scales");
  command.flag("list", "Print the command that generates each design, and synthesise nothing");
  add_flow_options(command);
  add_study_options(command);
  add_report_options(command);
  command.option("format", "LIST", "Element formats; nvfp4 is one", "mxfp4,mxfp8").is_configuration = true;
  command.option("scale-bits", "LIST", "Scale widths to set against 8", "4,5").is_configuration = true;
  command.option("scale-bits-b", "N", "The activations' width in the MACs with two widths", "5")
      .is_configuration = true;
  command.option("scale-mantissa", "LIST", "Also price scales of which so many bits are a fraction")
      .is_configuration = true;
  // The table itself varies the accumulator and the adapter, and has no engine.
  std::vector<std::string_view> others;
  for (const detail::OptionInfo& option : detail::options()) {
    const bool is_declared = std::ranges::count(command.parameters, option.name, &Parameter::name) > 0;
    if (!is_declared && option.name != "acc" && option.name != "scale-adapter" &&
        option.units != std::vector{Unit::engine})
      others.push_back(option.name);
  }
  command.config_options(others);
  command.put_first({"table", "format", "scale-bits", "liberty", "output"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::compare_command
