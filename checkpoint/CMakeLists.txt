mxhw_component(mxhw_io mxhw::model mxhw_support nlohmann_json::nlohmann_json)
