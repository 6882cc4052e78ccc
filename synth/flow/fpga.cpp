#include "synth/flow/fpga.hpp"

#include <fmt/format.h>

#include <sstream>

#include "synth/flow/mapping.hpp"

namespace mxhw::synth {
namespace {

// Cells are told apart by how their names start.
struct Family {
  std::string name;
  std::string synthesis;
  std::vector<std::string> luts;
  std::string flip_flop;
  std::string dsp;
};

std::string count_cells(const Family& family, const std::map<std::string, int>& instances) {
  FpgaCounts counts;
  for (const auto& [type, count] : instances) {
    for (const std::string& lut : family.luts) counts.luts += type.starts_with(lut) ? count : 0;
    if (type.starts_with(family.flip_flop)) counts.flip_flops += count;
    if (type.starts_with(family.dsp)) counts.dsps += count;
  }
  return fmt::format("{} {} {}", counts.luts, counts.flip_flops, counts.dsps);
}

FpgaCounts synthesise(const Tools& tools, const gen::Design& design, const Family& family) {
  tools.begin_step("mapping to " + family.name);
  Job job;
  job.script = fmt::format("read_verilog *.v\n{0} -top {1}\ntee -q -o instances stat -json -top {1}\n",
                           family.synthesis, design.name);
  for (const gen::Source& source : design.sources) job.inputs[source.name + ".v"] = source.text;
  job.outputs = {"instances"};
  std::istringstream numbers(tools.yosys(job, [&](const Files& outputs) {
    return count_cells(family, instance_counts(outputs, "instances", design.name));
  }));
  FpgaCounts counts{family.name};
  numbers >> counts.luts >> counts.flip_flops >> counts.dsps;
  return counts;
}

}  // namespace

std::vector<FpgaCounts> fpga_counts(const Tools& tools, const gen::Design& design) {
  // On a 7-series part an inverter or a shift register takes a LUT.
  const Family xilinx{
      "xc7", "synth_xilinx -family xc7 -flatten -noiopad", {"LUT", "INV", "SRL"}, "FD", "DSP48"};
  const Family lattice{"ice40", "synth_ice40 -dsp", {"SB_LUT4"}, "SB_DFF", "SB_MAC16"};
  return {synthesise(tools, design, xilinx), synthesise(tools, design, lattice)};
}

}  // namespace mxhw::synth
