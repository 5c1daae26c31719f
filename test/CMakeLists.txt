find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# Each folder of unit/ is one program, which runs the suites that its files register.
function(tinyhlo_unit_tests folder library)
  tinyhlo_sources(sources unit/${folder})
  if(sources)
    add_executable(unit-${folder} unit/main.c ${sources})
    set_target_properties(unit-${folder} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(unit-${folder} PRIVATE unit)
    target_link_libraries(unit-${folder} PRIVATE ${library} PkgConfig::CHECK m)
    add_test(NAME unit-${folder} COMMAND unit-${folder})
  endif()
endfunction()

tinyhlo_unit_tests(runtime tinyhlo_runtime)
