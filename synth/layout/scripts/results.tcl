# Writes the figures, the DEF, the netlist, the worst paths and the cells' places.

# Of the tree's buffers and gates, with their wires and the registers' clock pins, while every gate is open.
proc clock_tree_pj {} {
  foreach port [get_ports -quiet test_enable] { unset_case_analysis $port }
  set_power_activity -input -activity 0 -duty 1
  set watts [lindex [sta::design_power [sta::cmd_corner]] 15]
  expr {$watts * $::period * 1000}
}

proc kind_of {instance} {
  set output [$instance getFirstOutput]
  if {$output ne "NULL" && [$output getNet] ne "NULL" && [[$output getNet] getSigType] eq "CLOCK"} { return clock }
  expr {[[$instance getMaster] getName] in $::registers ? "register" : "logic"}
}

proc write_places {} {
  set lines {}
  set add {{kind box} { upvar lines lines; lappend lines "$kind [$box xMin] [$box yMin] [$box xMax] [$box yMax]" }}
  apply $add die [[block] getDieArea]
  foreach instance [[block] getInsts] { apply $add [kind_of $instance] [$instance getBBox] }
  foreach port [[block] getBTerms] {
    foreach pin [$port getBPins] {
      foreach box [$pin getBoxes] { apply $add [expr {[$port isSpecial] ? "power" : "pin"}] $box }
    }
  }
  write_text places.txt [join $lines \n]
}

proc write_results {violations wires} {
  set ::latency 0
  follow_clock_tree
  report_checks -path_delay max -group_path_count 3 -fields {fanout cap} -digits 3 > paths.rpt
  set core [[block] getCoreArea]
  set figures [dict create \
    core_area [expr {[microns [$core dx]] * [microns [$core dy]]}] \
    cell_area [expr {[rsz::design_area] * 1e12}] \
    delay_ns [expr {$::period - [sta::worst_slack -max]}] \
    hold_slack_ns [sta::worst_slack -min] \
    clock_latency_ns $::latency \
    clock_tree_pj [clock_tree_pj] \
    wires "\"$wires\"" \
    violations [regexp -all {violation type} [text_of $violations]]]
  write_text figures.json "{[join [lmap {key value} $figures { format {"%s": %s} $key $value }] {, }]}"
  write_def layout.def
  write_verilog layout.v
  set constants [lmap {name level} [constant_nets] { string cat " assign $name = 1'b$level;\n" }]
  write_text layout.v [string map [list \nendmodule \n[join $constants ""]endmodule] [text_of layout.v]]
  write_places
}
