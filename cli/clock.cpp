#include "cli/clock.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "cli/flow_options.hpp"

namespace mxhw::cli {

void add_clock_options(Command& command) {
  command.option("clock-mhz", "F", "Use the fewest stages that meet this clock on the cell library");
  add_flow_options(command);
}

std::optional<double> read_clock_mhz(const Arguments& arguments) {
  if (!arguments.has("clock-mhz")) return std::nullopt;
  if (arguments.was_typed("stages")) throw Error("--clock-mhz chooses the stages, so leave out --stages");
  return arguments.positive("clock-mhz");
}

Clocked clocked(const Arguments& arguments) {
  const std::optional<double> mhz = read_clock_mhz(arguments);
  for (const char* option : {"liberty", "add-liberty", "sram"}) {
    if (!mhz && arguments.has(option)) throw Error(fmt::format("--{} is used only with --clock-mhz", option));
  }
  if (!mhz) return {arguments.config()};
  const synth::Request request{{arguments.unit(), arguments.config()}, mhz};
  validate(request.point.unit, request.point.config);
  synth::Flow flow = read_flow(arguments);
  const synth::Result result = synth::evaluate_alone(flow, request);
  const synth::Library& library = flow.tools().library();
  const double delay_ns = result.figures.path.delay_ns;
  fmt::print(stderr, "--stages {} meets {:g} MHz on {}: the longest path takes {:.2f} ns\n",
             result.point.config.stages, *mhz, library.name, delay_ns);
  return {result.point.config,
          package::Clock{*mhz, library.time_unit_ns, library.name, result.figures.area, delay_ns}};
}

}  // namespace mxhw::cli
