# The Python package's extension, which holds the library and the PJRT plugin. pyproject.toml builds
# it into a wheel. It also goes into build/python, so that PYTHONPATH can name the package there.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(tinyhlo_python MODULE native.c interrupts.c $<TARGET_OBJECTS:tinyhlo_pjrt_objects>)
target_include_directories(tinyhlo_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_link_libraries(tinyhlo_python PRIVATE tinyhlo_optimized)
# ctypes may call any of the public API.
target_link_options(tinyhlo_python PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,libtinyhlo_tcc.a
  "LINKER:--whole-archive,$<TARGET_FILE:tinyhlo_optimized>,--no-whole-archive")
set(package ${PROJECT_BINARY_DIR}/python/tinyhlo)
set_target_properties(tinyhlo_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tinyhlo tinyhlo/*.py*)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tinyhlo/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS tinyhlo_python DESTINATION tinyhlo)
  install(TARGETS tinyhlo-opt tinyhlo-run tinyhlo-translate DESTINATION ${SKBUILD_SCRIPTS_DIR})
  # wheel.sh gathers what a wheel that is handed on must carry.
  if(TINYHLO_NOTICES)
    install(DIRECTORY ${TINYHLO_NOTICES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  endif()
endif()
