# `differential-sanitized` is the same program with the sanitizers' run-time libraries, which the
# code that it has the C compiler instrument needs.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|guards)\\.c$")
add_library(differential_checks OBJECT ${sources})

foreach(program differential differential-sanitized)
  add_executable(${program} main.c guards.c)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  target_link_libraries(${program} PRIVATE differential_checks tinyhlo)
endforeach()

set(sanitizers -fsanitize=address,undefined)
target_compile_options(differential-sanitized PRIVATE ${sanitizers})
target_link_options(differential-sanitized PRIVATE ${sanitizers})
target_compile_definitions(differential-sanitized PRIVATE
  "SANITIZING_COMPILER=\"${CMAKE_C_COMPILER} ${sanitizers} -fno-sanitize-recover=all\"")

add_test(NAME differential-tcc COMMAND differential --count=3000)
add_test(NAME differential-cc COMMAND differential --cc --count=10)
add_test(NAME differential-sanitized COMMAND differential-sanitized --cc --guard --seed=11 --count=4)
