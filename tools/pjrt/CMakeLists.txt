# The PJRT plugin. The Python package links the objects; other clients load the module.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tinyhlo_pjrt_objects OBJECT ${sources})
set_target_properties(tinyhlo_pjrt_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(tinyhlo_pjrt MODULE $<TARGET_OBJECTS:tinyhlo_pjrt_objects>)
target_link_libraries(tinyhlo_pjrt PRIVATE tinyhlo_shared)
set_target_properties(tinyhlo_pjrt PROPERTIES INSTALL_RPATH $ORIGIN)
