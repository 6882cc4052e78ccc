find_package(hwy 1.0 CONFIG REQUIRED)

add_executable(mxhw_bench main.cpp ggml.cpp openblas.cpp table.cpp)
target_compile_features(mxhw_bench PRIVATE cxx_std_20)
target_link_libraries(mxhw_bench PRIVATE mxhw::model hwy::hwy fmt::fmt ${CMAKE_DL_LIBS})
mxhw_warnings(mxhw_bench)
mxhw_light_optimisation(mxhw_bench)
