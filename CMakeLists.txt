cmake_minimum_required(VERSION 3.21)
project(tinyhlo VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "MLIR-style compiler infrastructure and a tensor compiler in C11")

option(TINYHLO_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TINYHLO_LIBTCC "Link libtcc, instead of running the tcc program" ON)
option(TINYHLO_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The numeric rules forbid fusing a multiply with an add behind the program's back.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno
  $<$<BOOL:${TINYHLO_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE TH_VERSION="${PROJECT_VERSION}")
include_directories(include lib passes)

# Sets `variable` to the C files in the given folders, at any depth.
function(tinyhlo_sources variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

add_subdirectory(lib/runtime)

# The IR, its text, the pass manager and the driver. This needs only libc.
tinyhlo_sources(core_sources lib/support lib/ir lib/text lib/pass lib/driver
  lib/dialects/builtin lib/dialects/func passes/cleanup)
list(APPEND core_sources ${PROJECT_SOURCE_DIR}/lib/analysis/facts.c) # for bound hooks
add_library(tinyhlo_core STATIC ${core_sources})

# The other dialects and the tensor compiler.
tinyhlo_sources(compiler_sources lib passes)
list(REMOVE_ITEM compiler_sources ${core_sources})
tinyhlo_sources(runtime_sources lib/runtime)
list(REMOVE_ITEM compiler_sources ${runtime_sources})

# Generated C carries parts of the runtime, so the library holds its text.
file(GLOB_RECURSE runtime_text CONFIGURE_DEPENDS lib/runtime/*.[ch])
add_custom_command(OUTPUT runtime_files.c DEPENDS ${runtime_text} lib/emit/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=runtime_files.c "-DSOURCES=${runtime_text}"
    -DROOT=${PROJECT_SOURCE_DIR}/lib -P ${PROJECT_SOURCE_DIR}/lib/emit/embed.cmake)

# These two files are twins.
if(TINYHLO_LIBTCC)
  list(FILTER compiler_sources EXCLUDE REGEX "/tcc_program\\.c$")
  find_library(TCC_LIBRARY tcc REQUIRED)
else()
  list(FILTER compiler_sources EXCLUDE REGEX "/tcc_library\\.c$")
endif()
add_library(tinyhlo STATIC ${compiler_sources} runtime_files.c)
# Loading these two as shared libraries would cost a tool more than all the rest of its start-up.
find_library(ISL_LIBRARY NAMES libisl.a isl REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)
target_link_libraries(tinyhlo PUBLIC tinyhlo_core tinyhlo_runtime
  ${TCC_LIBRARY} ${ISL_LIBRARY} ${GMP_LIBRARY} ${CMAKE_DL_LIBS} m)

file(GLOB tool_sources CONFIGURE_DEPENDS tools/tinyhlo-*.c)
foreach(source ${tool_sources})
  cmake_path(GET source STEM tool)
  add_executable(${tool} ${source})
  target_link_libraries(${tool} PRIVATE tinyhlo)
endforeach()

# A plugin may call any of the public API, so tinyhlo-opt holds all of it and exports it.
target_link_options(tinyhlo-opt PRIVATE "LINKER:--export-dynamic-symbol=th_*"
  "LINKER:--whole-archive,$<TARGET_FILE:tinyhlo>,$<TARGET_FILE:tinyhlo_core>,--no-whole-archive")

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools/bench)
endif()

if(TINYHLO_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
