"""The command line that OpenROAD's Python module lacks: `-version`, or any options and then a script."""

import os
import sys

import openroad

# The module's Tcl starts without its library, which defines these.
PRELUDE = f"""
proc tcl::mathfunc::min {{args}} {{ lindex [lsort -real $args] 0 }}
proc tcl::mathfunc::max {{args}} {{ lindex [lsort -real $args] end }}
set_thread_count {len(os.sched_getaffinity(0))}
"""
RUN = """
set failed [catch {source $::env(SCRIPT)} message]
if {$failed} { puts "Error: $::errorInfo" }
flush stdout
set failed
"""

if sys.argv[-1] == "-version":
    print("0.0.1, as a Python module")
    sys.exit()
os.environ["SCRIPT"] = sys.argv[-1]
technology = openroad.Tech()
design = openroad.Design(technology)
# Its destructors crash.
os._exit(int(design.evalTclString(PRELUDE + RUN)))
