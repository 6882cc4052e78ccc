mxhw_require_package(CLI11 2.1 libcli11-dev)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mxhw ${sources})
target_compile_features(mxhw PRIVATE cxx_std_20)
target_include_directories(mxhw PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mxhw PRIVATE
  mxhw_analysis mxhw_explore mxhw_gen mxhw_io mxhw_package mxhw_support mxhw_synth mxhw_tb
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(mxhw PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
mxhw_warnings(mxhw)
mxhw_embed(mxhw python_commands.inc ${PROJECT_SOURCE_DIR}/python/mxhw/commands/*.json)
# `mxhw eval` runs the Python package, which that target stages in the build folder.
if(TARGET mxhw_python)
  add_dependencies(mxhw mxhw_python)
endif()
# This code only parses and prints, and optimising it would double its build time.
target_compile_options(mxhw PRIVATE -O0)
# The linker keeps its first copy of each template, so the readers' optimised ones must come before this code's.
target_link_options(mxhw PRIVATE $<TARGET_OBJECTS:mxhw_io> $<TARGET_OBJECTS:mxhw_support>)
