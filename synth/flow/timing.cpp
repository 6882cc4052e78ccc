#include "synth/flow/timing.hpp"

#include <fmt/format.h>

#include <sstream>

namespace mxhw::synth {
namespace {

// OpenSTA carries on after an error and exits with 0. Inside a procedure an error ends the work, and leaves
// no result. It also links an unknown cell as a black box with no delay, and version 3 cannot be told not to.
constexpr const char* timing_procedures = R"(
proc describe {pin port_kind} {
  if {[$pin is_top_level_port]} { return "$port_kind [get_full_name $pin]" }
  foreach output [get_pins -of_objects [$pin instance] -filter "direction == output"] {
    if {[$output net] ne "NULL"} { return "register [get_full_name [$output net]]" }
  }
}

proc time_design {library top} {
  if {![read_liberty $library] || ![read_verilog netlist.v]} { error "cannot read the design" }
  if {![link_design $top]} { error "cannot link the design" }
  foreach instance [get_cells -quiet *] {
    if {[$instance liberty_cell] eq "NULL"} { error "the library has no cell [get_name [$instance cell]]" }
  }
  set_cmd_units -time ns
  # So short that no latch lends time, which would make the delay depend on it.
  set period 0.001
  create_clock -name clock -period $period [get_ports -quiet clk]
  set_input_delay 0 -clock clock [all_inputs]
  set_output_delay 0 -clock clock [all_outputs]
  foreach port [get_ports -quiet test_enable] { set_case_analysis 0 $port }
  set end [lindex [find_timing_paths -path_delay max -sort_by_slack] 0]
  set lines 0
  if {$end ne ""} {
    set from [describe [get_property $end startpoint] input]
    set to [describe [[$end vertex] pin] output]
    set lines "[format %.4f [expr {$period - [$end slack] * 1e9}]]\n$from\n$to"
  }
  set file [open path w]
  puts $file [string map {\\ ""} $lines]
  close $file
}
)";

}  // namespace

LongestPath longest_path(const Tools& tools, const std::string& netlist, const std::string& top) {
  const Job job{fmt::format("{}time_design {} {}\n", timing_procedures, library_file, top),
                {{"netlist.v", netlist}},
                {"path"}};
  tools.begin_step("timing");
  std::istringstream lines(tools.sta(job, [](const Files& outputs) {
    number_after(outputs, "path", "");
    return outputs.at("path");
  }));
  LongestPath path;
  lines >> path.delay_ns >> std::ws;
  std::getline(lines, path.from);
  std::getline(lines, path.to);
  return path;
}

}  // namespace mxhw::synth
