# The least version of what the program is built with: Debian 12's. docs/reference/build.md lists them.

# Takes pairs of a compiler's CMake name and its least version.
function(mxhw_require_compiler)
  cmake_parse_arguments(least "" "GNU;Clang" "" ${ARGN})
  set(least "${least_${CMAKE_CXX_COMPILER_ID}}")
  if(least AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS least)
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}, which is too old: the mxhw "
      "program needs g++ ${least_GNU} or Clang ${least_Clang} or later. -DMXHW_TOOLS=OFF builds the model alone.")
  endif()
endfunction()

# Compares the version itself, as a package may call its own later major versions incompatible.
macro(mxhw_require_package name least debian_name)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "mxhw needs ${name} ${least} or later, and found none. On Debian it is ${debian_name}.")
  elseif(${name}_VERSION AND ${name}_VERSION VERSION_LESS ${least})
    message(FATAL_ERROR "${name} ${${name}_VERSION} is too old: mxhw needs ${name} ${least} or later.")
  endif()
endmacro()
