mxhw_component(mxhw_compile mxhw_io mxhw_package mxhw_synth)
mxhw_light_optimisation(mxhw_compile)
mxhw_embed(mxhw_compile table_templates.inc ${CMAKE_CURRENT_SOURCE_DIR}/*.in)
