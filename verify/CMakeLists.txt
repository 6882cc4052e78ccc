# The program behind `make verify`. It is for the project's own use, and is not installed.
mxhw_component(mxhw_verify_parts mxhw_explore mxhw_tb)
mxhw_light_optimisation(mxhw_verify_parts)
set_source_files_properties(gate_device.cpp three_valued.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_executable(mxhw_verify program/main.cpp)
target_link_libraries(mxhw_verify PRIVATE mxhw_verify_parts)
mxhw_warnings(mxhw_verify)
set_target_properties(mxhw_verify PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_target_properties(mxhw_verify mxhw_verify_parts PROPERTIES EXCLUDE_FROM_ALL ON)
