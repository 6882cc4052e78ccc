mxhw_component(mxhw_tb mxhw_gen mxhw::model mxhw_io mxhw_support nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
mxhw_sources_in(mxhw_tb stimulus engine)
mxhw_light_optimisation(mxhw_tb)
