# Stand-ins for NVIDIA's libraries, which a test puts first on the loader's path.
function(tinyhlo_stand_in name version)
  add_library(stand_in_${name} SHARED ${name}.c ${ARGN})
  set_target_properties(stand_in_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
    C_VISIBILITY_PRESET default)
  target_compile_options(stand_in_${name} PRIVATE -fno-sanitize=all)
endfunction()

tinyhlo_stand_in(cuda 1 cuda_graph.c)
# Its version is the one that the stand-in for NVRTC reports. A test may leave its folder out.
tinyhlo_stand_in(cublas 0)
set_target_properties(stand_in_cublas PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cublas)
target_link_libraries(stand_in_cublas PRIVATE stand_in_cuda)
tinyhlo_stand_in(nvrtc 13)
target_compile_definitions(stand_in_nvrtc PRIVATE
  "KERNEL_HEADER=\"${CMAKE_CURRENT_SOURCE_DIR}/on_the_cpu.hh\"")

add_executable(device-api device_api.c)
set_target_properties(device-api PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(device-api PRIVATE tinyhlo)
