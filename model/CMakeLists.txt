# The specification alone. The generator links to this, so it cannot reach the model's arithmetic.
file(GLOB spec_sources CONFIGURE_DEPENDS spec/*.cpp)
add_library(mxhw_spec STATIC ${spec_sources})
target_compile_features(mxhw_spec PUBLIC cxx_std_17)
target_include_directories(mxhw_spec PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/spec/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(mxhw_spec PRIVATE MXHW_VERSION="${PROJECT_VERSION}")
mxhw_warnings(mxhw_spec)

find_package(Threads REQUIRED)
file(GLOB model_sources CONFIGURE_DEPENDS *.cpp reference/*.cpp fast/*.cpp fast/panels/*.cpp cycle/*.cpp engine/*.cpp program/*.cpp tuning/*.cpp adapters/c/*.cpp)
list(FILTER model_sources EXCLUDE REGEX "kernels.cpp$")
add_library(mxhw_model STATIC ${model_sources})
target_include_directories(mxhw_model
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mxhw_model PUBLIC mxhw_spec PRIVATE Threads::Threads)
mxhw_warnings(mxhw_model)
# Highway includes the kernels again for each instruction set, and hosts should link only what they use.
set_target_properties(mxhw_model PROPERTIES UNITY_BUILD OFF)
# The kernels depend on IEEE arithmetic as written, whatever flags a host project builds with.
target_compile_options(mxhw_model PRIVATE -fno-fast-math -ffp-contract=off -fno-lto)
# Copying two fields as one vector, just after they were stored apart, stalls a short call.
set_source_files_properties(tensor.cpp fast/runs.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
# A host that names no build type still gets a fast model.
target_compile_options(mxhw_model PRIVATE $<$<CONFIG:>:-O3>)

find_package(hwy 1.0 CONFIG QUIET)
if(hwy_FOUND)
  target_sources(mxhw_model PRIVATE fast/kernels.cpp fast/panels/kernels.cpp)
  target_link_libraries(mxhw_model PRIVATE hwy::hwy)
else()
  message(STATUS "mxhw: Highway was not found, so tensors run on the scalar reference: same results, much slower")
  target_sources(mxhw_model PRIVATE fast/no_kernels.cpp)
endif()
add_library(mxhw::model ALIAS mxhw_model)
