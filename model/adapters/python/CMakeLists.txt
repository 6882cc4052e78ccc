# The Python package: its sources, and the C interface as a shared library beside them.
if(MXHW_HAS_HIGHWAY)
  find_package(hwy REQUIRED)
  get_target_property(highway_kind hwy::hwy TYPE)
endif()

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(mxhw_python MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(mxhw_python PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,mxhw_model>")
mxhw_export_c_only(mxhw_python)
set_target_properties(mxhw_python PROPERTIES OUTPUT_NAME mxhw INSTALL_RPATH $ORIGIN)

set(in_package DESTINATION mxhw COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS mxhw_python LIBRARY ${in_package})
install(DIRECTORY mxhw/ ${in_package} PATTERN __pycache__ EXCLUDE)
# The wheel then works on a machine without Highway.
if(highway_kind STREQUAL SHARED_LIBRARY)
  get_target_property(highway_file hwy::hwy LOCATION)
  install(FILES ${highway_file} ${in_package} RENAME $<TARGET_SONAME_FILE_NAME:hwy::hwy>)
endif()
