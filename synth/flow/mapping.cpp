#include "synth/flow/mapping.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "synth/flow/clock_gate.hpp"
#include "synth/gates/genlib.hpp"

namespace mxhw::synth {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mapped, area, flip_flop_area, flip_flops, abc_delay_ns, instances, netlist,
                                   buffered_netlist)

namespace {

// ABC maps once. It saves the mapping and goes on to buffer it for timing; the second call only hands the
// saved mapping back to Yosys, which gives the reference flow's netlist at a fraction of the cost of mapping
// again.
constexpr const char* mapping_script = R"({cells}{black_boxes}read_verilog *.v
{preparation}synth -flatten -noabc -top {top}
dfflibmap -liberty flip_flops.lib
{tie_inputs}select -set flip_flops t:* t:$* %d{not_boxes}
design -save unmapped
abc -liberty {library} -script +write_blif,first.blif;{shuffle}strash;{map};topo;write_blif,mapped.blif;{drive_inputs}buffer,-p,-N,10;topo;stime
{replace_stand_in}splitnets
opt_clean -purge
{buffer_controls}write_verilog -noattr -noexpr -simple-lhs buffered.netlist
design -load unmapped
abc -liberty {library} -script +write_blif,second.blif;read_blif,mapped.blif
{replace_stand_in}opt_clean -purge
select -assert-none t:$*
tee -q -o area stat -liberty {library}
tee -q -o flip_flop_area stat -liberty {library} @flip_flops
tee -q -o flip_flops select -count @flip_flops
tee -q -o instances stat -json -top {top}
write_verilog -noattr -noexpr mapped.netlist
)";

constexpr const char* for_area = "dch;amap,-m,-F,20";
// Balances the logic for few levels, and recovers area where there is slack. ABC can buffer only a mapping
// that is on the liberty file's cells, so the result is read again on those.
constexpr const char* for_timing =
    "read_library,cells.genlib;&get,-n;&st;&sopb,-R,10;&st;&dch;&nf,-R,12;&put;topo;write_blif,timed.blif;"
    "empty;"
    "read_lib,-w,cells.lib;read_blif,timed.blif";

constexpr const char* buffer_controls =
    "iopadmap -bits -inpad control_buffer y:a i:* s:1 %i i:clk* %d i:rst_n %d\n";

// Yosys prints no area where there are no cells, and ABC is not run where there is no logic.
Mapped read_mapped(const Files& outputs, const Block& block) {
  Mapped mapped;
  mapped.instances = instance_counts(outputs, "instances", block.top);
  mapped.flip_flops = static_cast<int>(number_after(outputs, "flip_flops", ""));
  int cells = 0;
  for (const auto& [type, count] : mapped.instances) {
    if (!block.black_boxes.contains(type)) cells += count;
  }
  if (cells > 0) mapped.area = number_after(outputs, "area", "':");
  if (mapped.flip_flops > 0) mapped.flip_flop_area = number_after(outputs, "flip_flop_area", "':");
  if (outputs.at(log_file).find("Delay =") != std::string::npos)
    mapped.abc_delay_ns = number_after(outputs, log_file, "Delay =") / 1000;
  mapped.netlist = outputs.at("mapped.netlist");
  mapped.buffered_netlist = outputs.at("buffered.netlist");
  return mapped;
}

// The saved mapping names its signals by number, so it fits only the very logic that it was made from.
void check_same_logic(const Files& outputs) {
  const auto logic = [&](const std::string& file) {
    const std::string& text = outputs.at(file);
    return std::string_view(text).substr(text.find('\n') + 1);  // the first line is a date
  };
  if (logic("first.blif") != logic("second.blif")) {
    throw support::ToolError("this Yosys numbers signals differently on each call of ABC",
                             outputs.at(log_file));
  }
}

Mapped inverter(const Tools& tools) {
  return map_block(
      tools, {"inverter", {{"inverter", "module inverter(input a, output y); assign y = ~a; endmodule\n"}}});
}

}  // namespace

std::string control_buffer(const Tools& tools) {
  return inverter(tools).buffered_netlist +
         "module control_buffer(a, y);\n  input a;\n  output y;\n  wire n;\n"
         "  inverter first (.a(a), .y(n));\n  inverter second (.a(n), .y(y));\nendmodule\n";
}

Mapped map_block(const Tools& tools, const Block& block, int order) {
  Job job;
  std::string not_boxes;
  for (const auto& [name, text] : block.black_boxes) {
    job.inputs[name + ".box"] = text;
    not_boxes += fmt::format(" t:{} %d", name);
  }
  std::string cells;
  for (const auto& [name, text] : block.sources) {
    job.inputs[name + ".v"] = text;
    if (!name.ends_with("_clock_gate")) continue;
    const ClockGate gate = clock_gate_of(tools.cells(), name, tools.library().source);
    job.inputs[name + ".v"] = gate.verilog;
    cells = fmt::format("read_liberty -lib {}\n", library_file);
    not_boxes += " c:*.gate %d";
  }
  const bool is_timed = block.mapping == Mapping::timing;
  if (is_timed) job.inputs["cells.genlib"] = gates::genlib_text(tools.cells(), stand_in_name);
  const bool drives_inputs = block.is_submodule || block.buffers_inputs || is_timed;
  if (drives_inputs) {
    // ABC buffers an input only if it knows what drives it.
    job.inputs["driver"] = fmt::format("set_driving_cell {}\n", inverter(tools).instances.begin()->first);
  }
  const std::string& stand_in = tools.library().stand_in_buffer;
  if (!stand_in.empty()) job.inputs["stand_in"] = stand_in;
  const FlipFlops& flip_flops = tools.library().flip_flops;
  job.inputs["flip_flops.lib"] = flip_flops.liberty;
  if (!flip_flops.stand_ins.empty()) job.inputs["tied"] = flip_flops.stand_ins;
  job.script =
      fmt::format(mapping_script, fmt::arg("top", block.top), fmt::arg("library", library_file),
                  fmt::arg("black_boxes", block.black_boxes.empty() ? "" : "read_verilog -lib *.box\n"),
                  fmt::arg("not_boxes", not_boxes), fmt::arg("preparation", block.preparation),
                  fmt::arg("tie_inputs", flip_flops.stand_ins.empty() ? "" : "techmap -map tied\n"),
                  fmt::arg("cells", cells), fmt::arg("map", is_timed ? for_timing : for_area),
                  fmt::arg("replace_stand_in", stand_in.empty() ? "" : "techmap -map stand_in\n"),
                  fmt::arg("buffer_controls", block.is_submodule && !is_timed ? buffer_controls : ""),
                  fmt::arg("drive_inputs", drives_inputs ? "read_constr,driver;" : ""),
                  fmt::arg("shuffle", order == 0 ? "" : fmt::format("strash;permute,-S,{};", order)));
  job.inputs["first.blif"] = job.inputs["second.blif"] = "";  // as they stay if there is no logic
  job.outputs = {"first.blif", "second.blif", "area",           "flip_flop_area",
                 "flip_flops", "instances",   "mapped.netlist", "buffered.netlist"};
  tools.begin_step(fmt::format("mapping {:.24}", block.top));
  const std::string result = tools.yosys(job, [&](const Files& outputs) {
    check_same_logic(outputs);
    return nlohmann::json(read_mapped(outputs, block)).dump();
  });
  return nlohmann::json::parse(result).get<Mapped>();
}

std::map<std::string, int> instance_counts(const Files& outputs, const std::string& file,
                                           const std::string& top) {
  try {
    const auto statistics = nlohmann::json::parse(outputs.at(file));
    return statistics.at("modules").at(fmt::format("\\{}", top)).at("num_cells_by_type");
  } catch (const nlohmann::json::exception&) {
    throw support::ToolError("yosys left no cell counts", outputs.at(log_file));
  }
}

}  // namespace mxhw::synth
