mxhw_component(mxhw_analysis mxhw_io)

# Only the measuring loops are worth the time that full optimisation takes to compile.
mxhw_light_optimisation(mxhw_analysis)
set_source_files_properties(scale_statistics.cpp survey.cpp width_error.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_executable(accumulator_error tools/accumulator_error.cpp)
target_link_libraries(accumulator_error PRIVATE mxhw_analysis)
set_target_properties(accumulator_error PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
mxhw_warnings(accumulator_error)
mxhw_light_optimisation(accumulator_error)
