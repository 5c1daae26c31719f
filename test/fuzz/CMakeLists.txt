# libFuzzer targets. Without TINYHLO_FUZZ they are only compiled, so that they cannot go stale.
option(TINYHLO_FUZZ "Link the fuzzers; the `fuzz` preset sets the flags that they need" OFF)

foreach(target bytecode npy pipeline text weights)
  if(TINYHLO_FUZZ)
    add_executable(fuzz-${target} ${target}.c)
    target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${target} OBJECT ${target}.c)
  endif()
  target_link_libraries(fuzz-${target} PRIVATE tinyhlo)
endforeach()
target_sources(fuzz-text PRIVATE text_mutator.c)

# The fuzzers hardly reach the SIMD kernels, which take minutes to build with the sanitizers.
if(TINYHLO_FUZZ)
  foreach(name baseline avx2 avx512)
    if(TARGET tinyhlo_runtime_${name})
      target_compile_options(tinyhlo_runtime_${name} PRIVATE -fno-sanitize=all -O0 -g0)
    endif()
  endforeach()
endif()
