mxhw_test(fuzz mxhw_io mxhw_explore)

# `make fuzz` builds this, with clang. Linking mxhw_explore would compile the whole generator too.
add_executable(mxhw_fuzz EXCLUDE_FROM_ALL readers.cpp libfuzzer/target.cpp ${PROJECT_SOURCE_DIR}/explore/sweep/axes.cpp)
target_link_libraries(mxhw_fuzz PRIVATE mxhw_io)
target_link_options(mxhw_fuzz PRIVATE -fsanitize=fuzzer)
mxhw_warnings(mxhw_fuzz)
