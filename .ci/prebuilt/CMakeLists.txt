# Stands in for the project when the wheel is made, so that it takes the library that BUILD has compiled already.
cmake_minimum_required(VERSION 3.24)
project(prebuilt NONE)
add_custom_target(mxhw_python)
install(SCRIPT ${BUILD}/cmake_install.cmake COMPONENT python)
