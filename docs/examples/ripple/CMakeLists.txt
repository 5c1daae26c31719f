cmake_minimum_required(VERSION 3.21)
project(ripple C)
find_package(tinyhlo REQUIRED)

add_executable(ripple main.c dialect.c read.c infer.c simplify.c lower.c)
target_link_libraries(ripple PRIVATE tinyhlo::tinyhlo)
