mxhw_component(mxhw_gen mxhw_spec)
mxhw_sources_in(mxhw_gen expr pipeline netlist verilog arith units engine)
mxhw_light_optimisation(mxhw_gen)
mxhw_embed(mxhw_gen library_files.inc "${PROJECT_SOURCE_DIR}/rtl/lib/*.v;${PROJECT_SOURCE_DIR}/rtl/lib/engine/*.v")
