mxhw_component(mxhw_gen mxhw_spec)
mxhw_sources_in(mxhw_gen expr pipeline netlist verilog arith units)
mxhw_light_optimisation(mxhw_gen)
