#include <fmt/format.h>

#include <algorithm>
#include <mxhw/error.hpp>

#include "cli/clock.hpp"
#include "export/package.hpp"

namespace mxhw::cli::gen_command {
namespace {

std::string design_name(const Arguments& arguments) {
  if (arguments.has("name")) return arguments.text("name");
  std::string name = fmt::format("mx_{}", unit_name(arguments.unit()));
  std::ranges::replace(name, '-', '_');
  return name;
}

int run(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("output");
  if (folder.empty()) throw Error("--output must name a folder");
  const std::string name = design_name(arguments);
  const Clocked point = clocked(arguments);
  const gen::Design design = gen::generate(arguments.unit(), point.config, name);
  const package::Extras extras{
      .for_chip = arguments.has("package"), .systemc = arguments.has("systemc"), .clock = point.clock};
  const package::Files files = package::make_files(design, extras);
  package::write_folder(folder, name, files);

  if (arguments.has("json")) {
    fmt::print("{}", files.at(package::manifest_name(name)));
  } else {
    fmt::print("Wrote {} files to {}: top module {}{}\n", files.size(), folder.string(), name,
               design.interface() == detail::Interface::bus
                   ? ""
                   : fmt::format(", latency {}", design.config.stages));
  }
  return exit_done;
}

void declare(Command& command) {
  command.name = "gen";
  command.summary = "Write a unit's Verilog, its file list and its manifest";
  command.example =
      "mxhw gen --preset tile-mxfp4 --name tile -o tile --package\n"
      "mxhw gen mac --scale-bits 4 --acc exact --name mac4 -o mac4";
  command.run = run;
  command.unit();
  command.option("name", "NAME", "The top module, and the prefix of the others; mx_UNIT if not given");
  command.option("output", "DIR", "The folder to write").required();
  command.flag(
      "package",
      "Add an SDC file, a FuseSoC core, an AXI4-Stream wrapper or a driver, a bench and a data sheet");
  command.flag("systemc", "Add a SystemC model with the same ports");
  command.flag("json", "Print the manifest");
  add_clock_options(command);
  command.config_options();
  command.put_first({"name", "package", "clock-mhz"});
}

const Registration registration(declare);

}  // namespace
}  // namespace mxhw::cli::gen_command
