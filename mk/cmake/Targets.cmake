function(mxhw_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${MXHW_WERROR}>:-Werror>)
endfunction()

# For code whose speed nobody waits on: it builds in half the time.
function(mxhw_light_optimisation target)
  target_compile_options(${target} PRIVATE -O1)
endfunction()

# An internal C++20 library of the sources in this folder. Its headers are included from the repository's root.
function(mxhw_component target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} STATIC ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC fmt::fmt ${ARGN})
  mxhw_warnings(${target})
endfunction()

# Adds the sources of these subfolders to a component.
function(mxhw_sources_in target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
endfunction()

# The program carries these files, so that it works wherever it is copied. Including `output` gives a list of
# {name without its last ending, text}.
function(mxhw_embed target output pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file ${files})
    cmake_path(GET file STEM LAST_ONLY name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# A shared library that shows its C functions and nothing else, so that it cannot clash with its host.
function(mxhw_export_c_only target)
  set(exports ${PROJECT_SOURCE_DIR}/mk/cmake/exports.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()
