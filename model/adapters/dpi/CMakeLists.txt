# Shared and self-contained, as simulators load a DPI library at run time.
add_library(mxhw_dpi SHARED mxhw_dpi.cpp)
target_link_libraries(mxhw_dpi PRIVATE mxhw_model)
mxhw_export_c_only(mxhw_dpi)
mxhw_warnings(mxhw_dpi)
add_library(mxhw::dpi ALIAS mxhw_dpi)
