mxhw_component(mxhw_gen mxhw_spec)
mxhw_sources_in(mxhw_gen expr pipeline netlist verilog arith units)
mxhw_light_optimisation(mxhw_gen)

# The program carries the modules of rtl/lib, so that it works wherever it is copied.
file(GLOB library_modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/lib/*.v)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_modules})
foreach(module ${library_modules})
  cmake_path(GET module STEM name)
  file(READ ${module} text)
  string(APPEND library_files "{\"${name}\", R\"verilog(${text})verilog\"},\n")
endforeach()
file(CONFIGURE OUTPUT library_files.inc CONTENT "@library_files@" @ONLY)
target_include_directories(mxhw_gen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
