# Headers only, so they follow whichever SystemC and C++ standard the host builds with. The host links SystemC.
add_library(mxhw_systemc INTERFACE)
target_include_directories(mxhw_systemc INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(mxhw_systemc INTERFACE mxhw_model)
add_library(mxhw::systemc ALIAS mxhw_systemc)
