file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|guards)\\.c$")
add_library(differential_checks OBJECT ${sources})

function(tinyhlo_differential name)
  add_executable(${name} main.c guards.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  target_compile_definitions(${name} PRIVATE "CACHE_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}\"")
  target_link_libraries(${name} PRIVATE differential_checks tinyhlo)
endfunction()

tinyhlo_differential(differential)
set(count 2500)
if(CMAKE_C_FLAGS MATCHES "sanitize")
  set(count 600) # each takes four times as long
endif()
add_test(NAME differential-tcc COMMAND differential --count=${count})
add_test(NAME differential-cc COMMAND differential --cc --count=12)

# The same program, which has the C compiler instrument the generated code. It must link the
# sanitizers' libraries itself, and they cannot share a process with ThreadSanitizer's.
if(NOT CMAKE_C_FLAGS MATCHES "sanitize=thread")
  set(sanitizers -fsanitize=address,undefined)
  tinyhlo_differential(differential-sanitized)
  target_compile_options(differential-sanitized PRIVATE ${sanitizers})
  target_link_options(differential-sanitized PRIVATE ${sanitizers})
  target_compile_definitions(differential-sanitized PRIVATE
    "SANITIZING_COMPILER=\"${CMAKE_C_COMPILER} ${sanitizers} -fno-sanitize-recover=all\"")
  add_test(NAME differential-sanitized
    COMMAND differential-sanitized --cc --guard --seed=13 --count=5)
endif()
