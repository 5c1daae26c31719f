cmake_minimum_required(VERSION 3.21)
project(parent C)
enable_testing()

include(FetchContent)
FetchContent_Declare(tinyhlo GIT_REPOSITORY ${TINYHLO_URL} GIT_TAG main)
FetchContent_MakeAvailable(tinyhlo)

add_executable(core-opt ../core-opt.c)
target_link_libraries(core-opt PRIVATE tinyhlo::core)

add_executable(whole-opt EXCLUDE_FROM_ALL ../core-opt.c)
target_link_libraries(whole-opt PRIVATE tinyhlo::tinyhlo)
