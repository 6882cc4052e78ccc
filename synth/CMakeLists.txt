mxhw_component(mxhw_synth mxhw_gen mxhw_support nlohmann_json::nlohmann_json)
mxhw_sources_in(mxhw_synth flow reports)
mxhw_light_optimisation(mxhw_synth)
