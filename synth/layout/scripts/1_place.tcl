# The floorplan, the power grid and the placement.
source common.tcl
foreach lef $lefs { read_lef $lef }
read_verilog synthesised.v
link_design $top

proc area_of {instance} { expr {double([[$instance getMaster] getWidth]) * [[$instance getMaster] getHeight]} }

# A layer has tracks across its own direction too, for its vias to the next.
proc tracks {width height} {
  set lines {}
  set layers [routing_layers]
  foreach layer $layers neighbour [list [lindex $layers 1] {*}[lrange $layers 0 end-1]] {
    set across [expr {[$layer getPitch] > 2 * [$neighbour getPitch] ? $layer : $neighbour}]
    foreach axis {X Y} length [list $width $height] {
      set owner [expr {[is_vertical $layer] == ($axis eq "X") ? $layer : $across}]
      set pitch [$owner getPitch]
      set first [expr {[$owner getOffset] + $pitch}]
      lappend lines "TRACKS $axis $first DO [expr {($length - $first) / $pitch}] STEP $pitch LAYER [$layer getName] ;"
    }
  }
  return $lines
}

# A square core. The margin round it grows until the die's edge has room for the pins.
proc plan_floor {} {
  set site [[[lindex [[block] getInsts] 0] getMaster] getSite]
  set step [$site getWidth]
  set row_height [$site getHeight]
  set area [expr {[tcl::mathop::+ {*}[lmap instance [[block] getInsts] { area_of $instance }]] * 100 / $::utilisation}]
  set rows [expr {max(round(sqrt($area) / $row_height), 8)}]
  set sites [expr {max(int(ceil($area / $rows / $row_height / $step)), 8 * $row_height / $step)}]
  set side_for_pins [expr {[llength [[block] getBTerms]] * [[lindex [signal_layers] 0] getPitch]}]
  set margin [expr {max(2 * $row_height, ($side_for_pins - $rows * $row_height) / 2)}]
  set left [expr {($margin + $step - 1) / $step * $step}]
  set bottom [expr {($margin + $row_height - 1) / $row_height * $row_height}]
  set width [expr {2 * $left + $sites * $step}]
  set height [expr {2 * $bottom + $rows * $row_height}]
  set lines [list "VERSION 5.8 ;" "DESIGN $::top ;" "UNITS DISTANCE MICRONS [[block] getDbUnitsPerMicron] ;" \
    "DIEAREA ( 0 0 ) ( $width $height ) ;"]
  for {set row 0} {$row < $rows} {incr row} {
    lappend lines "ROW row$row [$site getName] $left [expr {$bottom + $row * $row_height}]\
      [lindex {N FS} [expr {$row % 2}]] DO $sites BY 1 STEP $step 0 ;"
  }
  write_text floorplan.def [join [list {*}$lines {*}[tracks $width $height] "END DESIGN"] \n]
  read_def -floorplan_initialize floorplan.def
}

proc first_of_direction {layers wants_vertical} {
  foreach layer $layers {
    if {[is_vertical $layer] == $wants_vertical} { return $layer }
  }
  error "the process has too few metals: the signals need one of each direction above the first"
}

# That of the supply pin which lies across the cell's lower edge.
proc rail_width {master} {
  foreach pin [$master getMTerms] {
    foreach port [$pin getMPins] {
      foreach box [$port getGeometry] {
        if {[$box yMin] < 0} { return [microns [expr {-2 * [$box yMin]}]] }
      }
    }
  }
  microns [[lindex [routing_layers] 0] getWidth]
}

# Rails in the rows, under a mesh on the highest of the signals' layers.
proc build_power_grid {} {
  set master [[lindex [[block] getInsts] 0] getMaster]
  foreach pin [$master getMTerms] {
    if {[$pin getSigType] eq "POWER"} { add_global_connection -net VDD -pin_pattern ^[$pin getName]$ -power }
    if {[$pin getSigType] eq "GROUND"} { add_global_connection -net VSS -pin_pattern ^[$pin getName]$ -ground }
  }
  global_connect
  set_voltage_domain -name CORE -power VDD -ground VSS
  set layers [lreverse [signal_layers]]
  set horizontal [first_of_direction $layers 0]
  set vertical [first_of_direction [lrange $layers [lsearch -exact $layers $horizontal] end] 1]
  define_pdn_grid -name grid -voltage_domains CORE -pins [$horizontal getName]
  set rails [[lindex [routing_layers] 0] getName]
  add_pdn_stripe -grid grid -layer $rails -followpins -width [rail_width $master]
  foreach layer [list $vertical $horizontal] {
    set track [microns [$layer getPitch]]
    add_pdn_stripe -grid grid -layer [$layer getName] -width [expr {3 * $track}] -spacing [expr {3 * $track}] \
      -pitch [expr {160 * $track}] -offset [expr {30 * $track}]
  }
  add_pdn_connect -grid grid -layers [list $rails [$vertical getName]]
  add_pdn_connect -grid grid -layers [list [$vertical getName] [$horizontal getName]]
  pdngen
}

# The netlist has one tie cell for each constant. Its pins are taken off it, so that they pull no cells together.
proc release_tied_pins {} {
  set tied {}
  foreach instance [[block] getInsts] {
    if {[[$instance getMaster] getName] ni $::tie_cells} continue
    foreach pin [inputs_of [[$instance getFirstOutput] getNet]] {
      lappend tied $pin [$instance getMaster]
      $pin disconnect
    }
  }
  return $tied
}

# Each square of sixteen rows gets a tie cell of its own.
proc tie_by_region {tied} {
  set regions {}
  foreach {pin master} $tied {
    dict lappend regions [list $master {*}[lmap at [place_of $pin] { expr {$at / 16 / [$master getHeight]} }]] $pin
  }
  dict for {region pins} $regions { add_driver tie [lindex $region 0] $pins [place_of [lindex $pins 0]] }
}

# With no tie cells, the constants are routed as two nets with no driver.
foreach {name level} [constant_nets] { [[block] findNet $name] setSigType SIGNAL }
plan_floor
build_power_grid
describe_wires
constrain
set tied [release_tied_pins]
set density [expr {min($utilisation / 100.0 + 0.03, 1)}]
global_placement -density $density -skip_io
place_pins -hor_layers [[first_of_direction [signal_layers] 0] getName] \
  -ver_layers [[first_of_direction [signal_layers] 1] getName]
global_placement -density $density -timing_driven -keep_resize_below_overflow 0
tie_by_region $tied
detailed_placement
improve_placement
optimize_mirroring
write_db placed.odb
