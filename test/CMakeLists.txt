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
tinyhlo_unit_tests(core tinyhlo_core)
tinyhlo_unit_tests(compiler tinyhlo)

# The files of unit tests that start threads, for ThreadSanitizer. One forks and then starts more.
function(tinyhlo_thread_tests folder file)
  add_test(NAME threads-${file} COMMAND unit-${folder})
  set_tests_properties(threads-${file} PROPERTIES
    ENVIRONMENT "CK_RUN_CASE=${file};TSAN_OPTIONS=halt_on_error=1:die_after_fork=0")
endfunction()

if(CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  tinyhlo_thread_tests(runtime pool)
  tinyhlo_thread_tests(compiler program)
  tinyhlo_thread_tests(compiler ownership)
  tinyhlo_thread_tests(compiler cancel)
  tinyhlo_thread_tests(compiler devices)
endif()

# Debian keeps LLVM's tools in a folder for each version; the newest will do.
file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_program(FILECHECK FileCheck HINTS ${llvm_folders} PATH_SUFFIXES bin REQUIRED)
find_program(LIT NAMES lit.py lit llvm-lit
  HINTS ${llvm_folders} PATH_SUFFIXES build/utils/lit REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
cmake_path(GET FILECHECK PARENT_PATH LLVM_TOOLS)
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/lit)

add_subdirectory(differential)
add_subdirectory(fuzz)
add_subdirectory(gpu)

# These link against the libraries with flags of their own, which a sanitized build would not bear.
if(TINYHLO_INSTALL AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_subdirectory(package)
endif()
