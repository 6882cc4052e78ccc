# What every step shares. Lengths are in the database's units, times in ns and capacitances in pF.
source design.tcl
read_liberty cells.lib
set_cmd_units -time ns -capacitance pF -resistance kohm -distance um -power W

proc block {} { ord::get_db_block }
proc microns {length} { expr {double($length) / [[block] getDbUnitsPerMicron]} }
proc is_vertical {layer} { expr {[$layer getDirection] eq "VERTICAL"} }
proc master {name} { [ord::get_db] findMaster $name }
proc place_of {pin} { [$pin getInst] getLocation }
proc inputs_of {owner} { lmap pin [$owner getITerms] { expr {[$pin isInputSignal] ? $pin : [continue]} } }

# A new cell at this place, which drives the pins on a new net. Its name starts with `kind`.
proc add_driver {kind master pins place} {
  set name ${kind}_[incr ::added($kind)]
  set cell [odb::dbInst_create [block] $master $name]
  $cell setLocation {*}$place
  $cell setPlacementStatus PLACED
  set net [odb::dbNet_create [block] ${name}_net]
  foreach pin [list [$cell getFirstOutput] {*}$pins] { $pin connect $net }
  return $cell
}

proc routing_layers {} {
  lmap layer [[ord::get_db_tech] getLayers] { expr {[$layer getRoutingLevel] > 0 ? $layer : [continue]} }
}

# The first metal is the cells' own, and one of more than twice the second's pitch is for power.
proc signal_layers {} {
  set layers [lrange [routing_layers] 1 end]
  set widest [expr {2 * [[lindex $layers 0] getPitch]}]
  lmap layer $layers { expr {[$layer getPitch] <= $widest ? $layer : [break]} }
}

proc describe_wires {} {
  set names [lmap layer [signal_layers] { $layer getName }]
  set_routing_layers -signal [lindex $names 0]-[lindex $names end]
  foreach layer [routing_layers] {
    set width [microns [$layer getWidth]]
    set capacitance [expr {$::wire_capacitance > 0 ? $::wire_capacitance :
                           $width * [$layer getCapacitance] + 2 * [$layer getEdgeCapacitance]}]
    set_layer_rc -layer [$layer getName] -capacitance $capacitance \
      -resistance [expr {[$layer getResistance] / $width / 1000}]
  }
  set_wire_rc -signal -layer [lindex $names 0]
  set_wire_rc -clock -layer [lindex $names 1]
}

# The nets that OpenROAD makes of a netlist's constants, with their levels.
proc constant_nets {} {
  concat {*}[lmap {name level} {zero_ 0 one_ 1} { expr {[[block] findNet $name] ne "NULL" ? "$name $level" : ""} }]
}

proc has_clock {} { expr {[llength [get_ports -quiet clk]] > 0} }

# As in synthesis, inputs arrive and outputs are due on the clock's edge, as the registers see it.
proc constrain {} {
  create_clock -name ports -period $::period
  if {[has_clock]} { create_clock -name clock -period $::period [get_ports clk] }
  foreach port [[block] getBTerms] {
    if {[$port isSpecial] || [$port getName] eq "clk"} continue
    set_[string tolower [$port getIoType]]_delay 0 -clock ports [get_ports [$port getName]]
  }
  foreach port [get_ports -quiet test_enable] { set_case_analysis 0 $port }
}

proc follow_clock_tree {} {
  if {![has_clock]} return
  set_propagated_clock [get_clocks clock]
  report_clock_latency -digits 4 > clock.rpt
  regexp {(\S+) +(\S+) latency} [regsub -all {[^\n]* (source|network) latency} [text_of clock.rpt] ""] -> earliest latest
  set ::latency [expr {($earliest + $latest) / 2}]
  set_clock_latency -source $::latency [get_clocks ports]
}

proc resume {database} {
  read_db $database
  describe_wires
  constrain
}

proc text_of {name} {
  set file [open $name]
  try { read $file } finally { close $file }
}

proc write_text {name text} {
  set file [open $name w]
  try { puts $file $text } finally { close $file }
}
