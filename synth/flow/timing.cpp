#include "synth/flow/timing.hpp"

#include <fmt/format.h>

#include <sstream>

#include "synth/flow/memories.hpp"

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

proc worst_path {period clocks} {
  set end [lindex [find_timing_paths -path_delay max -sort_by_slack] 0]
  if {$end eq ""} { return 0 }
  set from [describe [get_property $end startpoint] input]
  set to [describe [[$end vertex] pin] output]
  return "[format %.4f [expr {($period - [$end slack] * 1e9) / $clocks}]]\n$from\n$to"
}

proc time_design {library top clocks} {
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
  set accesses {}
  set file [open macros.tcl]
  eval [read $file]
  close $file
  set lines [worst_path $period 1]
  if {[llength $accesses] > 0} {
    # Each access is made later than any other path can be, so that the worst path is one of theirs.
    foreach {ports access} $accesses { set_input_delay [expr {$access + 1000}] -clock clock [get_ports $ports] }
    set of_macro [worst_path [expr {$period - 1000}] $clocks]
    if {[lindex [split $of_macro \n] 0] > [lindex [split $lines \n] 0]} { set lines $of_macro }
  }
  set file [open path w]
  puts $file [string map {\\ ""} $lines]
  close $file
}
)";

std::string macro_constraints(const std::vector<gates::Bus>& ports) {
  std::string script;
  for (const gates::Bus& port : ports) {
    if (port.time == 0 && port.load == 0) continue;
    const std::string bits = fmt::format("{{{}{}}}", port.name, port.nets.size() > 1 ? "[*]" : "");
    script +=
        port.is_input
            ? fmt::format("lappend accesses {} {}\n", bits, port.time)
            : fmt::format(
                  "set ports [get_ports {}]\nset_load {} $ports\nset_output_delay {} -clock clock $ports\n",
                  bits, port.load, port.time);
  }
  return script;
}

}  // namespace

LongestPath longest_path(const Tools& tools, const std::string& netlist, const std::string& top,
                         const std::vector<gates::Bus>& ports) {
  const Job job{fmt::format("{}time_design {} {} {}\n", timing_procedures, library_file, top, memory_clocks),
                {{"netlist.v", netlist}, {"macros.tcl", macro_constraints(ports)}},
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
