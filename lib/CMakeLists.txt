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
  target_link_libraries(tinyhlo PRIVATE tinyhlo_tcc)
  target_link_libraries(tinyhlo_shared PRIVATE tinyhlo_tcc)
  target_link_options(tinyhlo_shared PRIVATE LINKER:--exclude-libs,libtinyhlo_tcc.a)
endif()
target_link_libraries(tinyhlo PRIVATE isl jansson z ${runtime_libraries})
target_link_libraries(tinyhlo_shared PRIVATE isl jansson z ${runtime_libraries})
target_link_options(tinyhlo_shared PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(tinyhlo_shared PROPERTIES OUTPUT_NAME tinyhlo
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
