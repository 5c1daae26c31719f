cmake_minimum_required(VERSION 3.21)
project(toy C)
find_package(tinyhlo REQUIRED)

add_executable(toy-opt toy-opt.c dialect.c lower.c)
target_link_libraries(toy-opt PRIVATE tinyhlo::tinyhlo)

add_library(toy MODULE plugin.c dialect.c lower.c)
target_link_libraries(toy PRIVATE tinyhlo::headers)
