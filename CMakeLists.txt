cmake_minimum_required(VERSION 3.24)
# The version stands once, where every release of the wheel's builder can read it.
file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(mxhw VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Generator and bit-accurate model of OCP Microscaling (MX) hardware")

# A project that embeds mxhw gets the model alone.
option(MXHW_TOOLS "Build the mxhw program" ${PROJECT_IS_TOP_LEVEL})
option(MXHW_TESTS "Build the tests" OFF)
option(MXHW_INTEGRATION_TESTS "With the tests, build those that need SystemC" ON)
option(MXHW_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
include(GNUInstallDirs)
include(mk/cmake/Require.cmake)
include(mk/cmake/Targets.cmake)

add_subdirectory(model)
# The libraries are static C++, so a C program must link the C++ runtime too.
target_link_libraries(mxhw_spec INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)
get_target_property(model_dependencies mxhw_model LINK_LIBRARIES)
set(MXHW_HAS_HIGHWAY OFF)
if(hwy::hwy IN_LIST model_dependencies)
  set(MXHW_HAS_HIGHWAY ON)
endif()

add_subdirectory(model/adapters/systemc)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(model/adapters/dpi)
  add_subdirectory(python binding) # the build's python/ holds the package alone
endif()

if(MXHW_TOOLS)
  mxhw_require_compiler(GNU 12 Clang 14)
  mxhw_require_package(fmt 9.1 libfmt-dev)
  mxhw_require_package(nlohmann_json 3.11 nlohmann-json3-dev)
  find_package(Threads REQUIRED)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects every function that takes a temporary and returns a reference into another argument.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
  endif()
  foreach(component support checkpoint checkpoint/analysis gen tb export synth compile explore verify cli)
    add_subdirectory(${component})
  endforeach()
endif()

if(MXHW_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(MXHW_TOOLS AND MXHW_HAS_HIGHWAY)
  add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(mk/cmake/Install.cmake)
endif()
