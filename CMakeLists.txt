cmake_minimum_required(VERSION 3.21)
project(tinyhlo VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "MLIR-style compiler infrastructure and a tensor compiler in C11")

option(TINYHLO_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TINYHLO_INSTALL "Add the rules for installing and for CPack" ${PROJECT_IS_TOP_LEVEL})
option(TINYHLO_LIBTCC "Link libtcc, instead of running the tcc program" ON)
option(TINYHLO_PYTHON "Build the Python package" OFF)
option(TINYHLO_LTO "Optimise the compiler as a whole, in a release build by gcc" ON)
option(TINYHLO_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
elseif(NOT TINYHLO_INSTALL)
  # A parent project builds only what it uses.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# These settings reach this folder and those below it, and so never a parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The numeric rules forbid fusing a multiply with an add behind the program's back.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno
  $<$<BOOL:${TINYHLO_WERROR}>:-Werror> $<$<CONFIG:>:-O2>)
add_compile_definitions(_GNU_SOURCE TH_VERSION="${PROJECT_VERSION}")
include_directories(include lib passes)

# Sets `variable` to the C files in the given folders, at any depth.
function(tinyhlo_sources variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

add_subdirectory(lib)
add_subdirectory(tools)

if(TINYHLO_INSTALL)
  add_subdirectory(tools/package)
endif()

if(TINYHLO_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
