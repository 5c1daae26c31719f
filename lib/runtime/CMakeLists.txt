# The kernels that generated code calls. Those in simd/ are compiled once for each instruction set.
file(GLOB plain_sources CONFIGURE_DEPENDS *.c)
add_library(tinyhlo_runtime_objects OBJECT ${plain_sources})
set(objects $<TARGET_OBJECTS:tinyhlo_runtime_objects>)

# The private LAPACK: the reference archives, linked to our BLAS, with all their names hidden. On
# Debian the plain liblapack.a may be OpenBLAS's, which has threads and memory of its own.
find_file(TINYHLO_LAPACK lapack/liblapack.a PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} REQUIRED
  DOC "The reference LAPACK, as a static library (Debian: liblapack-dev)")
find_file(TINYHLO_BLAS blas/libblas.a PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} REQUIRED
  DOC "The reference BLAS, as a static library (Debian: libblas-dev)")
add_library(tinyhlo_fortran_base OBJECT fortran/private_lapack.c)
target_compile_options(tinyhlo_fortran_base PRIVATE -fno-lto)
set(lapack_object ${CMAKE_CURRENT_BINARY_DIR}/lapack.o)
set(lapack_inputs $<TARGET_OBJECTS:tinyhlo_fortran_base> ${TINYHLO_LAPACK} ${TINYHLO_BLAS})
add_custom_command(OUTPUT ${lapack_object} DEPENDS tinyhlo_fortran_base ${lapack_inputs} VERBATIM
  COMMAND ${CMAKE_LINKER} -r ${lapack_inputs} -o ${lapack_object}
  COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=th_rt_call_fortran --remove-section=.eh_frame
    ${lapack_object})
add_custom_target(tinyhlo_lapack DEPENDS ${lapack_object})
add_dependencies(tinyhlo_runtime_objects tinyhlo_lapack)
list(APPEND objects ${lapack_object})

tinyhlo_sources(simd_sources simd)
function(tinyhlo_instruction_set name)
  add_library(tinyhlo_runtime_${name} OBJECT ${simd_sources})
  # immintrin.h takes longer to read than most of these files, so they are compiled several at once.
  set_target_properties(tinyhlo_runtime_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
  target_compile_definitions(tinyhlo_runtime_${name} PRIVATE TH_RT_ISA=${name})
  # Nothing unwinds through a kernel, so they need no tables for it.
  target_compile_options(tinyhlo_runtime_${name} PRIVATE -fno-asynchronous-unwind-tables ${ARGN})
  set(objects ${objects} $<TARGET_OBJECTS:tinyhlo_runtime_${name}> PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  tinyhlo_instruction_set(baseline $<$<CONFIG:Release>:-Os>) # few machines still run it
  set_source_files_properties(short_strips.c PROPERTIES COMPILE_OPTIONS
    "-fno-asynchronous-unwind-tables;$<$<CONFIG:Release>:-Os>")
  set(avx2_flags -mavx2 -mfma -mf16c)
  tinyhlo_instruction_set(avx2 ${avx2_flags})
  tinyhlo_instruction_set(avx512 ${avx2_flags} -mavx512bw -mavx512dq -mavx512vl)
else()
  tinyhlo_instruction_set(baseline)
endif()

set(libraries m pthread ${CMAKE_DL_LIBS})
set(runtime_objects ${objects} PARENT_SCOPE)
set(runtime_libraries ${libraries} PARENT_SCOPE)

# The runtime alone, for its tests and benchmarks.
add_library(tinyhlo_runtime STATIC ${objects})
target_link_libraries(tinyhlo_runtime PUBLIC ${libraries})
