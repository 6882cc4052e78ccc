# Global routing, whose routes give the wires' estimates.
source common.tcl
source results.tcl
resume clocked.odb
set_global_routing_layer_adjustment * 0.15
write_text congestion.rpt ""
global_route -allow_congestion -congestion_iterations 30 -congestion_report_file congestion.rpt -verbose
estimate_parasitics -global_routing
write_db routed.odb
write_results congestion.rpt global
