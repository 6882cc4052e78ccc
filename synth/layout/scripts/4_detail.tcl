# Detailed routing, and the extraction of its wires where the process has rules for that.
source common.tcl
source results.tcl
resume routed.odb
detailed_route -output_drc violations.rpt -verbose 1
if {[file exists extraction.rules]} {
  define_process_corner -ext_model_index 0 typical
  extract_parasitics -ext_model_file extraction.rules
  write_spef layout.spef
  read_spef layout.spef
  write_results violations.rpt extracted
} else {
  estimate_parasitics -global_routing
  write_results violations.rpt detailed
}
