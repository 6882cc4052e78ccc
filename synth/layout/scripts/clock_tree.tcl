# Builds the clock tree, from the placed registers up.
set pins_on_a_leaf 20
set leaves_on_a_branch 8
set branches_on_a_trunk 6

# Halves the pins along their longer side, until there are groups of at most so many.
proc neighbours {pins most} {
  set groups [expr {([llength $pins] + $most - 1) / $most}]
  if {$groups <= 1} { return [list $pins] }
  set placed [lmap pin $pins { list {*}[place_of $pin] $pin }]
  lassign [lmap axis {0 1} {
    set sorted [lsort -integer -index $axis $placed]
    expr {[lindex $sorted end $axis] - [lindex $sorted 0 $axis]}
  }] width height
  set sorted [lmap item [lsort -integer -index [expr {$height > $width}] $placed] { lindex $item 2 }]
  set first [expr {[llength $pins] * ($groups / 2) / $groups}]
  concat [neighbours [lrange $sorted 0 $first-1] $most] [neighbours [lrange $sorted $first end] $most]
}

# A new cell amid the pins, which drives them.
proc drive {master pins} {
  set cell [add_driver clock_tree $master $pins [lmap axis {0 1} {
    expr {[tcl::mathop::+ {*}[lmap pin $pins { lindex [place_of $pin] $axis }]] / [llength $pins]}
  }]]
  [[$cell getFirstOutput] getNet] setSigType CLOCK
  return $cell
}

# Returns the new buffers' inputs.
proc buffer {pins most} {
  if {[llength $pins] == 0} return
  lmap group [neighbours $pins $most] { inputs_of [drive [master $::clock_buffer] $group] }
}

proc branches_for {pins} { buffer [buffer $pins $::pins_on_a_leaf] $::leaves_on_a_branch }

# Replaces a clock gate by a copy for each branch of its registers, and returns their clock pins.
proc copy_gate {clock_pin} {
  set gate [$clock_pin getInst]
  set net [[$gate getFirstOutput] getNet]
  set copies {}
  foreach branch [branches_for [inputs_of $net]] {
    set copy [drive [$gate getMaster] $branch]
    foreach pin [inputs_of $gate] { [$copy findITerm [[$pin getMTerm] getName]] connect [$pin getNet] }
    lappend copies [$copy findITerm [[$clock_pin getMTerm] getName]]
  }
  odb::dbInst_destroy $gate
  odb::dbNet_destroy $net
  return $copies
}

# Every register is about as far from the port, with a gate or without. OpenROAD's own
# clock_tree_synthesis builds a tree behind each gate, which left a tile with 0.6 ns of skew.
proc build_clock_tree {} {
  set clock [[block] findNet clk]
  $clock setSigType CLOCK
  set branches {}
  set ungated {}
  foreach pin [inputs_of $clock] {
    if {[[[$pin getInst] getMaster] getName] in $::registers} {
      lappend ungated $pin
    } else {
      lappend branches {*}[copy_gate $pin]
    }
  }
  set ungated [branches_for $ungated]
  # A gate takes as long as three buffers.
  if {[llength $branches] > 0} { set ungated [buffer [buffer [buffer $ungated 1] 1] 1] }
  lappend branches {*}$ungated
  while {[llength $branches] > 1} { set branches [buffer $branches $::branches_on_a_trunk] }
  [lindex $branches 0] connect $clock
}
