# The clock tree, and the repairs that its skew and the wires call for. There is no repair_design: it would
# replace the buffers that synthesis chose, and lengthens the period by half.
source common.tcl
source clock_tree.tcl
resume placed.odb

set long_wire_rows 25

# repair_timing leaves a weak gate on a long wire, if the wire has a single load.
proc buffer_long_wires {} {
  set buffer [master $::wire_buffer]
  set late [lmap cell [[block] getInsts] {
    set output [$cell getFirstOutput]
    if {$output eq "NULL" || [[$cell getMaster] getName] in [concat $::registers $::buffers $::tie_cells]} continue
    if {[$output getNet] eq "NULL" || [[$output getNet] getSigType] ne "SIGNAL"} continue
    expr {[get_property [sta::find_pin [$output getName]] slack_max] < 0 ? $output : [continue]}
  }]
  foreach output $late {
    set net [$output getNet]
    lassign [place_of $output] x y
    set far [lmap pin [inputs_of $net] {
      lassign [place_of $pin] to_x to_y
      expr {abs($to_x - $x) + abs($to_y - $y) > $::long_wire_rows * [$buffer getHeight] ? $pin : [continue]}
    }]
    if {[llength $far] > 0} { [inputs_of [add_driver wire_buffer $buffer $far [list $x $y]]] connect $net }
  }
}

proc settle {} {
  detailed_placement
  estimate_parasitics -placement
}

if {[has_clock]} build_clock_tree
settle
follow_clock_tree
foreach pass {1 2} {
  buffer_long_wires
  settle
  repair_timing -setup -repair_tns 100 -skip_last_gasp
  settle
}
repair_timing -hold -hold_margin [expr {$period / 50}]
settle
global_connect
check_placement
write_db clocked.odb
