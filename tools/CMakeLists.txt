# Loading these as shared libraries would cost a tool more than all the rest of its start-up.
find_library(TINYHLO_ISL NAMES libisl.a isl REQUIRED)
find_library(TINYHLO_GMP NAMES libgmp.a gmp REQUIRED)
find_library(TINYHLO_JANSSON NAMES libjansson.a jansson REQUIRED)
find_library(TINYHLO_ZLIB NAMES libz.a z REQUIRED)

include(CheckLinkerFlag)
check_linker_flag(C LINKER:-z,pack-relative-relocs,--fatal-warnings TINYHLO_PACKS_RELOCATIONS)

foreach(tool opt run translate)
  add_executable(tinyhlo-${tool} tinyhlo-${tool}.c)
  add_executable(tinyhlo::${tool} ALIAS tinyhlo-${tool})
  set_target_properties(tinyhlo-${tool} PROPERTIES EXPORT_NAME ${tool})
  target_link_libraries(tinyhlo-${tool} PRIVATE tinyhlo_optimized ${TINYHLO_ISL} ${TINYHLO_GMP}
    ${TINYHLO_JANSSON} ${TINYHLO_ZLIB})
  target_link_options(tinyhlo-${tool} PRIVATE LINKER:--as-needed,--gc-sections
    $<$<BOOL:${TINYHLO_PACKS_RELOCATIONS}>:LINKER:-z,pack-relative-relocs>)
endforeach()

target_sources(tinyhlo-run PRIVATE feeds.c)

# A plugin may call any of the public API, so tinyhlo-opt holds all of it and exports it.
target_link_options(tinyhlo-opt PRIVATE "LINKER:--export-dynamic-symbol=th_*"
  "LINKER:--whole-archive,$<TARGET_FILE:tinyhlo_optimized>,--no-whole-archive")

add_subdirectory(pjrt)
if(TINYHLO_PYTHON)
  add_subdirectory(python)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench)
  add_executable(list-ops list_ops.c)
  target_link_libraries(list-ops PRIVATE tinyhlo)
endif()
