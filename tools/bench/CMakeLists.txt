# Not built by default: cmake --build build --target compare_openblas
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
endif()
if(OPENBLAS_FOUND)
  add_executable(compare_openblas EXCLUDE_FROM_ALL compare_openblas.c)
  target_link_libraries(compare_openblas PRIVATE tinyhlo_runtime PkgConfig::OPENBLAS)
endif()
