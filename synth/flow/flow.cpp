#include "synth/flow/flow.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>
#include <nlohmann/json.hpp>

#include "model/spec/timing.hpp"
#include "support/cache.hpp"
#include "support/process.hpp"
#include "synth/flow/clock_gate.hpp"
#include "synth/flow/hierarchy.hpp"
#include "synth/flow/memories.hpp"
#include "synth/gates/refine.hpp"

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
  const bool needs_reset = detail::reset_of(config).is_asynchronous;
  if (config.stages == 0 || (needs_reset ? library.flip_flops.has_reset : library.flip_flops.has_any)) return;
  throw Error(fmt::format(
      "{} has no flip-flop {}: if the library has more files, give each with --add-liberty", library.source,
      library.flip_flops.has_any ? "with an asynchronous reset, so use --reset sync-low or sync-high"
                                 : "to use"));
}

// Under one name, the modules that several points have in common are mapped only once.
gen::Design under_common_name(const Point& point) { return gen::generate(point.unit, point.config, "mx"); }

// `marks` are Yosys commands for the modules, before they are flattened.
gates::Netlist read_gates(const Tools& tools, const std::string& verilog, const std::string& top,
                          const std::string& marks = "") {
  const Job job{fmt::format("read_liberty -lib {}\nread_verilog netlist.v\n{}hierarchy -top "
                            "{}\nflatten\nsplitnets\nopt_clean -purge\n"
                            "setattr -unset src -unset hdlname -unset module_not_derived\nwrite_blif -attr "
                            "-conn netlist.blif\n",
                            library_file, marks, top),
                {{"netlist.v", verilog}},
                {"netlist.blif"}};
  return gates::read_blif(tools.yosys(job, [](const Files& outputs) { return outputs.at("netlist.blif"); }),
                          tools.cells());
}

}  // namespace

double& Parts::of(gen::Part part) {
  switch (part) {
    case gen::Part::multipliers:
      return multipliers;
    case gen::Part::tree:
      return tree;
    case gen::Part::scale_path:
      return scale_path;
    case gen::Part::accumulator:
      return accumulator;
    case gen::Part::conversion:
      return conversion;
    case gen::Part::control:
      break;
  }
  return control;
}

Parts Parts::fitted(double total, double all_registers) const {
  const double logic = multipliers + tree + scale_path + accumulator + conversion + control + tile;
  const double scale = logic > 0 ? (total - all_registers) / logic : 0;
  return {scale * multipliers, scale * tree,       scale * scale_path,
          scale * accumulator, scale * conversion, logic > 0 ? scale * control : total - all_registers,
          all_registers,       scale * tile};
}

Flow::Flow(Platform platform, std::chrono::seconds time_limit)
    : tools_(std::move(platform), time_limit), nand_area_(nand_area(tools_)) {}

Figures Flow::finish(Figures figures, Mapping mapping) const {
  const auto timed = [&] {
    tools_.begin_step(mapping == Mapping::timing ? "refining" : "reading the netlist");
    gates::Netlist netlist = gates(figures);
    if (mapping == Mapping::timing) netlist = gates::refine(std::move(netlist), cells());
    double flip_flop_area = 0;
    for (const gates::Gate& gate : netlist.gates)
      flip_flop_area += gate.cell->is_flip_flop() ? gate.cell->area : 0;
    return nlohmann::json{netlist.area(), flip_flop_area, gates::print_verilog(netlist)}.dump();
  };
  const auto known = nlohmann::json::parse(
      mapping == Mapping::timing
          ? support::remembered("synth", {gates::refinement_version, tools_.library().hash, figures.netlist},
                                timed)
          : timed());
  figures.timed_area = known.at(0).get<double>() + figures.memory_area;
  if (mapping == Mapping::timing) {
    figures.area = known.at(0);
    figures.flip_flop_area = known.at(1);
    figures.netlist = known.at(2);
    figures.abc_delay_ns.reset();
  }
  figures.area += figures.memory_area;
  figures.gate_equivalents = figures.area / nand_area_;
  figures.path = longest_path(tools_, known.at(2), figures.top);
  return figures;
}

Figures Flow::measure(const gen::Design& design, int order) const {
  require_flip_flop(tools_.library(), design.config);
  const Block block = whole_design(design);
  const Mapped mapped = map_block(tools_, block, order);
  return finish({.area = mapped.area,
                 .flip_flops = mapped.flip_flops,
                 .flip_flop_area = mapped.flip_flop_area,
                 .abc_delay_ns = mapped.abc_delay_ns,
                 .top = block.top,
                 .netlist = mapped.buffered_netlist},
                block.mapping);
}

Figures Flow::measure_by_module(const Point& point) const {
  require_flip_flop(tools_.library(), point.config);
  const gen::Design design = under_common_name(point);
  Figures figures{.top = design.name, .netlist = control_buffer(tools_)};
  for (const MappedBlock& block : map_by_module(tools_, design, Cut::below_top)) {
    figures.area += block.copies * block.mapped.area;
    figures.flip_flops += block.copies * block.mapped.flip_flops;
    figures.flip_flop_area += block.copies * block.mapped.flip_flop_area;
    figures.netlist += block.mapped.buffered_netlist;
  }
  figures.memory_area = nand_area_ * estimated_gate_equivalents(design.signature().memories);
  return finish(std::move(figures), design.config.mapping);
}

Parts Flow::parts(const Point& point, const Figures& whole) const {
  Parts parts;
  if (point.has_bus()) {
    const std::vector<MappedBlock> blocks = map_by_module(tools_, under_common_name(point), Cut::below_top);
    for (const MappedBlock& block : blocks) {
      (block.is_in_tile          ? parts.tile
       : &block == blocks.data() ? parts.control
                                 : parts.conversion) += block.copies * block.mapped.area;
    }
    parts = parts.fitted(whole.area - whole.memory_area, 0);
    parts.memory = whole.memory_area;
    return parts;
  }
  for (const MappedBlock& block : map_by_module(tools_, under_common_name(point), Cut::every_module))
    parts.of(block.part) += block.copies * (block.mapped.area - block.mapped.flip_flop_area);
  return parts.fitted(whole.area, whole.flip_flop_area);
}

gates::Netlist Flow::gates(const Figures& figures) const {
  return read_gates(tools_, figures.netlist, figures.top);
}

gates::Netlist Flow::gates_by_part(const Point& point) const {
  const gen::Design design = under_common_name(point);
  std::string verilog;
  std::string marks;
  for (const MappedBlock& block : map_by_module(tools_, design, Cut::every_module)) {
    verilog += block.mapped.buffered_netlist;
    marks += fmt::format("setattr -set group {} {}/t:*\n", static_cast<int>(block.part), block.name);
  }
  return read_gates(tools_, verilog, design.name, marks);
}

std::string Flow::netlist(const gen::Design& design) const {
  return design.config.mapping == Mapping::timing ? measure(design).netlist
                                                  : map_block(tools_, whole_design(design)).netlist;
}

std::string Flow::cell_models() const {
  const Job job{
      fmt::format("read_liberty -ignore_miss_func {}\nwrite_verilog -noattr cells.v\n", library_file),
      {},
      {"cells.v"}};
  return tools_.yosys(job, [](const Files& outputs) { return outputs.at("cells.v"); }) +
         clock_gate_models(cells());
}

}  // namespace mxhw::synth
