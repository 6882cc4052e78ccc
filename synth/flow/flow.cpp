#include "synth/flow/flow.hpp"

#include <fmt/format.h>

#include <mxhw/error.hpp>
#include <nlohmann/json.hpp>

#include "model/spec/timing.hpp"
#include "support/cache.hpp"
#include "support/process.hpp"
#include "synth/flow/clock_gate.hpp"
#include "synth/flow/hierarchy.hpp"
#include "synth/gates/refine.hpp"
#include "synth/gates/ties.hpp"

namespace mxhw::synth {
namespace {

// In an engine's netlist. The hand-written logic has the group 0.
constexpr int tile_group = 1;
constexpr int conversion_group = 2;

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

// As attributes of the gates, in a netlist that print_verilog wrote. OpenSTA would not read them.
std::string with_groups(const std::string& verilog, const std::vector<int>& groups) {
  std::string marked;
  std::size_t done = 0;
  for (std::size_t gate = 0; gate < groups.size(); ++gate) {
    const std::size_t line = verilog.rfind('\n', verilog.find(fmt::format(" _g{}_ (", gate), done)) + 1;
    marked +=
        fmt::format("{}(* group = {} *)", std::string_view(verilog).substr(done, line - done), groups[gate]);
    done = line;
  }
  return marked + verilog.substr(done);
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

double& Parts::of_engine(int group) {
  return group == tile_group ? tile : group == conversion_group ? conversion : control;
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

MemoryMap Flow::memories(const Point& point) const {
  return {detail::signature_of(point.unit, point.config).memories, tools_.sram().macros, nand_area_, cells()};
}

Figures Flow::finish(Figures figures, Mapping mapping, const MemoryMap& memories,
                     const std::string& marks) const {
  const auto timed = [&] {
    tools_.begin_step(mapping == Mapping::timing ? "refining" : "reading the netlist");
    gates::Netlist netlist = read_gates(tools_, figures.netlist, figures.top, marks);
    memories.constrain(netlist);
    if (mapping == Mapping::timing) netlist = gates::refine(std::move(netlist), cells());
    gates::tie_constants(netlist, cells());
    double flip_flop_area = 0;
    Parts parts;
    std::vector<int> groups;
    for (const gates::Gate& gate : netlist.gates) {
      flip_flop_area += gate.cell->is_flip_flop() ? gate.cell->area : 0;
      parts.of_engine(gate.group) += gate.cell->area;
      if (!marks.empty()) groups.push_back(gate.group);
    }
    nlohmann::json ports;
    for (const gates::Bus& port : netlist.ports)
      ports.push_back({port.name, port.is_input, port.nets.size(), port.load, port.time});
    return nlohmann::json{netlist.area(), flip_flop_area, gates::print_verilog(netlist),
                          ports,          groups,         {parts.tile, parts.conversion, parts.control}}
        .dump();
  };
  std::vector<std::string_view> key{gates::refinement_version, tools_.library().hash, figures.netlist};
  if (!marks.empty()) key.insert(key.end(), tools_.sram().texts.begin(), tools_.sram().texts.end());
  const auto known =
      nlohmann::json::parse(mapping == Mapping::timing ? support::remembered("synth", key, timed) : timed());
  figures.timed_area = known.at(0).get<double>() + figures.memory_area;
  figures.netlist = known.at(2);
  figures.groups = known.at(4).get<std::vector<int>>();
  if (mapping == Mapping::timing) {
    figures.area = known.at(0);
    figures.flip_flop_area = known.at(1);
    figures.parts = {
        .conversion = known.at(5).at(1), .control = known.at(5).at(2), .tile = known.at(5).at(0)};
    figures.abc_delay_ns.reset();
  }
  figures.parts.memory = figures.memory_area;
  figures.area += figures.memory_area;
  figures.gate_equivalents = figures.area / nand_area_;
  std::vector<gates::Bus> ports;
  for (const auto& port : known.at(3))
    ports.push_back(
        {port.at(0), port.at(1), std::vector<int>(port.at(2).get<std::size_t>()), port.at(3), port.at(4)});
  figures.path = longest_path(tools_, figures.netlist, figures.top, ports);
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
  const MemoryMap map = memories(point);
  std::string marks;
  for (const MappedBlock& block : map_by_module(tools_, design, Cut::below_top, map)) {
    figures.area += block.copies * block.mapped.area;
    figures.flip_flops += block.copies * block.mapped.flip_flops;
    figures.flip_flop_area += block.copies * block.mapped.flip_flop_area;
    figures.netlist += block.mapped.buffered_netlist;
    if (!point.has_bus()) continue;
    const int group = block.is_in_tile ? tile_group : block.name == design.name ? 0 : conversion_group;
    figures.parts.of_engine(group) += block.copies * block.mapped.area;
    marks += fmt::format("setattr -set group {} {}/t:*\n", group, block.name);
  }
  figures.memory_area = map.area();
  figures.memory_sentences = map.sentences();
  return finish(std::move(figures), design.config.mapping, map, marks);
}

Parts Flow::parts(const Point& point, const Figures& whole) const {
  if (point.has_bus()) return whole.parts;
  Parts parts;
  for (const MappedBlock& block : map_by_module(tools_, under_common_name(point), Cut::every_module))
    parts.of(block.part) += block.copies * (block.mapped.area - block.mapped.flip_flop_area);
  return parts.fitted(whole.area, whole.flip_flop_area);
}

gates::Netlist Flow::gates(const Figures& figures, const MemoryMap& memories) const {
  gates::Netlist netlist = read_gates(tools_, with_groups(figures.netlist, figures.groups), figures.top);
  memories.constrain(netlist);
  return netlist;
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
