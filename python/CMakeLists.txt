# The Python package: its sources, and the C interface as a shared library beside them.
if(MXHW_HAS_HIGHWAY)
  find_package(hwy REQUIRED)
  get_target_property(highway_kind hwy::hwy TYPE)
endif()

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(mxhw_python MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(mxhw_python PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,mxhw_model>")
mxhw_export_c_only(mxhw_python)
set_target_properties(mxhw_python PROPERTIES
  OUTPUT_NAME mxhw INSTALL_RPATH $ORIGIN LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/mxhw)

# The build's folder python/ holds a working package, which `mxhw eval` runs.
file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py *.json *.txt)
list(REMOVE_ITEM python_sources CMakeLists.txt)
foreach(source ${python_sources})
  set(copy ${PROJECT_BINARY_DIR}/python/${source})
  add_custom_command(OUTPUT ${copy} DEPENDS ${source} COMMENT ""
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${copy} VERBATIM)
  list(APPEND python_copies ${copy})
endforeach()
set(layer_names ${PROJECT_SOURCE_DIR}/checkpoint/weights/layer_names.json)
configure_file(${layer_names} ${PROJECT_BINARY_DIR}/python/mxhw/layer_names.json COPYONLY)
add_custom_target(mxhw_python_sources DEPENDS ${python_copies})
add_dependencies(mxhw_python mxhw_python_sources)

set(in_package DESTINATION mxhw COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS mxhw_python LIBRARY ${in_package})
install(DIRECTORY mxhw/ ${in_package} PATTERN __pycache__ EXCLUDE)
install(FILES ${layer_names} ${in_package})
# The wheel then works on a machine without Highway.
if(highway_kind STREQUAL SHARED_LIBRARY)
  get_target_property(highway_file hwy::hwy LOCATION)
  install(FILES ${highway_file} ${in_package} RENAME $<TARGET_SONAME_FILE_NAME:hwy::hwy>)
endif()

# An installed program has a copy of its own, at a fixed place from its folder.
if(MXHW_TOOLS)
  cmake_path(SET private NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/mxhw/python)
  install(TARGETS mxhw_python LIBRARY DESTINATION ${private}/mxhw)
  install(DIRECTORY mxhw DESTINATION ${private} PATTERN __pycache__ EXCLUDE)
  install(FILES ${layer_names} DESTINATION ${private}/mxhw)
  install(FILES run_command.py DESTINATION ${private})
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/capture_activations.py DESTINATION ${CMAKE_INSTALL_DATADIR}/mxhw)
endif()
