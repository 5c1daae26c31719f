# The libraries. Each source is compiled once, and its object serves every library that holds it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_subdirectory(runtime)

# ---- Objects

set(passes ${PROJECT_SOURCE_DIR}/passes)
tinyhlo_sources(core_sources support ir text bytecode pass driver dialects/builtin dialects/func
  ${passes}/cleanup)
list(APPEND core_sources ${CMAKE_CURRENT_SOURCE_DIR}/analysis/facts.c) # for bound hooks
add_library(tinyhlo_core_objects OBJECT ${core_sources})

# Generated C carries parts of the runtime, so the library holds its text.
file(GLOB_RECURSE runtime_text CONFIGURE_DEPENDS runtime/*.[ch])
add_custom_command(OUTPUT runtime_files.c DEPENDS ${runtime_text} emit/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=runtime_files.c "-DSOURCES=${runtime_text}"
    -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/emit/embed.cmake)

tinyhlo_sources(compiler_sources ${CMAKE_CURRENT_SOURCE_DIR} ${passes})
list(REMOVE_ITEM compiler_sources ${core_sources} ${runtime_text})
if(TINYHLO_LIBTCC)
  list(REMOVE_ITEM compiler_sources ${CMAKE_CURRENT_SOURCE_DIR}/exec/tcc_program.c)
else()
  list(REMOVE_ITEM compiler_sources ${CMAKE_CURRENT_SOURCE_DIR}/exec/tcc_library.c)
endif()
add_library(tinyhlo_compiler_objects OBJECT ${compiler_sources} runtime_files.c)

set(all_objects $<TARGET_OBJECTS:tinyhlo_core_objects> $<TARGET_OBJECTS:tinyhlo_compiler_objects>
  ${runtime_objects})

# The tools and the Python package are optimised as a whole, once, into one ordinary object. The
# libraries keep an object for each file, so that a program links only the parts that it uses, and
# keep the tables for unwinding, which a host may need.
set(optimized_objects ${all_objects})
if(TINYHLO_LTO AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release)
  # These need isl, which tinyhlo-run does without.
  tinyhlo_sources(apart analysis ${passes}/bounds)
  list(APPEND apart ${passes}/registry_bounds.c ${passes}/loops/affine_loop_tile.c
    ${passes}/loops/dependence.c)
  set(together ${core_sources} ${compiler_sources})
  list(REMOVE_ITEM together ${apart})
  add_library(tinyhlo_apart OBJECT ${apart} runtime_files.c)
  add_library(tinyhlo_together OBJECT ${together})
  set_target_properties(tinyhlo_apart tinyhlo_together PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(flags -flto=auto -fno-asynchronous-unwind-tables -fno-align-jumps -fno-align-loops)
  target_compile_options(tinyhlo_together PRIVATE ${flags})
  tinyhlo_sources(seldom_hot bytecode dialects driver gpu interp mpi tensor ${passes}/distribute
    ${passes}/legalize ${passes}/loops ${passes}/lower/gpu ${passes}/lower/kernels
    ${passes}/lower/loops ${passes}/lower/narrow ${passes}/lower/tensors)
  set_source_files_properties(${seldom_hot} PROPERTIES COMPILE_OPTIONS -Os)
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/together.o)
  add_custom_command(OUTPUT ${joined} VERBATIM COMMAND_EXPAND_LISTS
    DEPENDS tinyhlo_together $<TARGET_OBJECTS:tinyhlo_together>
    COMMAND ${CMAKE_C_COMPILER} -r -O2 ${flags} -flinker-output=nolto-rel -ffunction-sections
      $<TARGET_OBJECTS:tinyhlo_together> -o ${joined})
  add_custom_target(tinyhlo_joined DEPENDS ${joined})
  add_dependencies(tinyhlo_apart tinyhlo_joined tinyhlo_compiler_objects) # they make these files
  set(optimized_objects ${joined} $<TARGET_OBJECTS:tinyhlo_apart> ${runtime_objects})
endif()

# ---- Libraries. A parent project knows each by the name that the installed package gives it.

function(tinyhlo_library target name)
  add_library(${target} ${ARGN})
  add_library(tinyhlo::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

# For a plugin, which finds the functions in the tool that loads it.
tinyhlo_library(tinyhlo_headers headers INTERFACE)

# The IR, its text, the pass manager and the driver. This needs only libc.
tinyhlo_library(tinyhlo_core core STATIC $<TARGET_OBJECTS:tinyhlo_core_objects>)

tinyhlo_library(tinyhlo tinyhlo STATIC ${all_objects})
tinyhlo_library(tinyhlo_shared shared SHARED ${all_objects})
# For the tools and the Python package.
add_library(tinyhlo_optimized STATIC ${optimized_objects})
if(TINYHLO_LIBTCC)
  # libtcc exports names such as `next` and `file`, which would clash with a program's own. This
  # copy hides all but the functions that are called. exec/tcc_library.c says why four imports are
  # renamed.
  find_library(TINYHLO_TCC libtcc.a REQUIRED)
  set(exports new delete set_error_func set_options set_output_type compile_string add_symbol
    relocate get_symbol)
  list(TRANSFORM exports PREPEND --keep-global-symbol=tcc_)
  set(imports stdout stderr environ mprotect)
  list(TRANSFORM imports REPLACE ".+" "--redefine-sym=\\0=th_tcc_\\0")
  add_custom_command(OUTPUT libtcc.o DEPENDS ${TINYHLO_TCC} VERBATIM
    COMMAND ${CMAKE_LINKER} -r -d --whole-archive ${TINYHLO_TCC} -o libtcc.o
    COMMAND ${CMAKE_OBJCOPY} ${exports} ${imports} libtcc.o)
  add_library(tinyhlo_tcc STATIC libtcc.o)
  set_target_properties(tinyhlo_tcc PROPERTIES LINKER_LANGUAGE C EXPORT_NAME tcc)
  list(APPEND dependencies tinyhlo_tcc)
  target_link_options(tinyhlo_shared PRIVATE LINKER:--exclude-libs,libtinyhlo_tcc.a)
endif()
foreach(library tinyhlo tinyhlo_shared tinyhlo_optimized)
  target_link_libraries(${library} PRIVATE ${dependencies} isl jansson z ${runtime_libraries})
endforeach()
target_link_options(tinyhlo_shared PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(tinyhlo_shared PROPERTIES OUTPUT_NAME tinyhlo
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
