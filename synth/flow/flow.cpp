#include "synth/flow/flow.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>

#include "support/process.hpp"
#include "synth/flow/hierarchy.hpp"

namespace mxhw::synth {
namespace {

// Also the first use of the library, so one that Yosys cannot use is named before any real work.
double nand_area(const Tools& tools) {
  const Block nand{"gate", {{"gate", "module gate(input a, b, output y); assign y = ~(a & b); endmodule\n"}}};
  try {
    return map_block(tools, nand).area;
  } catch (const support::ToolError& error) {
    throw Error(fmt::format("cannot map a NAND gate to {}: {}", tools.library().source, error.what()));
  }
}

void require_flip_flop(const Library& library, const Config& config) {
  if (library.has_flip_flop || config.stages == 0) return;
  throw Error(
      fmt::format("{} has no flip-flop to use: if the library has more files, give each with --add-liberty",
                  library.source));
}

// Under one name, the modules that several points have in common are mapped only once.
gen::Design under_common_name(const Point& point) { return gen::generate(point.unit, point.config, "mx"); }

double& part_of(Parts& parts, gen::Part part) {
  switch (part) {
    case gen::Part::multipliers:
      return parts.multipliers;
    case gen::Part::tree:
      return parts.tree;
    case gen::Part::scale_path:
      return parts.scale_path;
    case gen::Part::accumulator:
      return parts.accumulator;
    case gen::Part::conversion:
      return parts.conversion;
    case gen::Part::control:
      break;
  }
  return parts.control;
}

}  // namespace

Flow::Flow(const std::vector<std::filesystem::path>& liberty, std::chrono::seconds time_limit)
    : tools_(load_library(liberty), time_limit), nand_area_(nand_area(tools_)) {}

Figures Flow::measure(const gen::Design& design, int order) const {
  require_flip_flop(tools_.library(), design.config);
  const Mapped mapped = map_block(tools_, whole_design(design), order);
  return {.area = mapped.area,
          .gate_equivalents = mapped.area / nand_area_,
          .flip_flops = mapped.flip_flops,
          .flip_flop_area = mapped.flip_flop_area,
          .abc_delay_ns = mapped.abc_delay_ns,
          .path = longest_path(tools_, mapped.buffered_netlist, design.name)};
}

Figures Flow::measure_by_module(const Point& point) const {
  require_flip_flop(tools_.library(), point.config);
  const gen::Design design = under_common_name(point);
  Figures figures;
  std::string netlist = control_buffer(tools_);
  for (const MappedBlock& block : map_by_module(tools_, design, Cut::below_top)) {
    figures.area += block.copies * block.mapped.area;
    figures.flip_flops += block.copies * block.mapped.flip_flops;
    figures.flip_flop_area += block.copies * block.mapped.flip_flop_area;
    netlist += block.mapped.buffered_netlist;
  }
  figures.gate_equivalents = figures.area / nand_area_;
  figures.path = longest_path(tools_, netlist, design.name);
  return figures;
}

Parts Flow::parts(const Point& point, const Figures& whole) const {
  const std::vector<MappedBlock> blocks = map_by_module(tools_, under_common_name(point), Cut::every_module);
  const auto logic_area = [](const MappedBlock& block) {
    return block.copies * (block.mapped.area - block.mapped.flip_flop_area);
  };
  double sum = 0;
  for (const MappedBlock& block : blocks) sum += logic_area(block);
  const double scale = sum > 0 ? (whole.area - whole.flip_flop_area) / sum : 0;
  Parts parts{.registers = whole.flip_flop_area};
  for (const MappedBlock& block : blocks) part_of(parts, block.part) += scale * logic_area(block);
  return parts;
}

std::string Flow::netlist(const gen::Design& design) const {
  return map_block(tools_, whole_design(design)).netlist;
}

std::string Flow::cell_models() const {
  const Job job{
      fmt::format("read_liberty -ignore_miss_func {}\nwrite_verilog -noattr cells.v\n", library_file),
      {},
      {"cells.v"}};
  return tools_.yosys(job, [](const Files& outputs) { return outputs.at("cells.v"); });
}

}  // namespace mxhw::synth
