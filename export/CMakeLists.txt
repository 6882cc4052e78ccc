mxhw_component(mxhw_package mxhw_gen mxhw_support mxhw_tb nlohmann_json::nlohmann_json)
mxhw_light_optimisation(mxhw_package)
mxhw_sources_in(mxhw_package engine)
mxhw_embed(mxhw_package engine_templates.inc ${CMAKE_CURRENT_SOURCE_DIR}/engine/*.in)
