find_package(ZLIB REQUIRED)
add_subdirectory(gates)
mxhw_component(mxhw_synth mxhw_gates mxhw_gen mxhw_tb mxhw_support nlohmann_json::nlohmann_json ZLIB::ZLIB)
mxhw_sources_in(mxhw_synth flow layout reports)
mxhw_embed(mxhw_synth layout_scripts.inc "${CMAKE_CURRENT_SOURCE_DIR}/layout/scripts/*.tcl")
mxhw_light_optimisation(mxhw_synth)

# The program carries the generic library, so that it works wherever it is copied.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS flow/generic.lib)
file(READ flow/generic.lib generic_library)
file(CONFIGURE OUTPUT generic_library.inc CONTENT "R\"liberty(@generic_library@)liberty\"\n" @ONLY)
target_include_directories(mxhw_synth PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
