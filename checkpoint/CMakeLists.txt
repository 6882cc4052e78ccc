mxhw_component(mxhw_io mxhw::model mxhw_support nlohmann_json::nlohmann_json)
mxhw_sources_in(mxhw_io tensors formats weights conversion)
mxhw_embed(mxhw_io layer_names.inc ${CMAKE_CURRENT_SOURCE_DIR}/weights/layer_names.json)
mxhw_embed(mxhw_io loaders.inc ${CMAKE_CURRENT_SOURCE_DIR}/conversion/loaders.json)
