cmake_minimum_required(VERSION 3.21)
project(ship C)
add_compile_options(-O2)

# tinyhlo is needed to write softmax.c and softmax.h, but not to compile or to run them.
find_package(tinyhlo REQUIRED)
set(model ${PROJECT_SOURCE_DIR}/../softmax.mlir)
add_custom_command(OUTPUT softmax.c softmax.h DEPENDS ${model} VERBATIM
  COMMAND tinyhlo::translate --emit-c --standalone --prefix=softmax ${model} -o softmax.c)

add_executable(ship ship.c softmax.c)
target_include_directories(ship PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(ship PRIVATE m)
