# What `cmake --install` puts in place, and the Debian package of it. The installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tinyhlo tinyhlo_core tinyhlo_shared tinyhlo_headers
  tinyhlo-opt tinyhlo-run tinyhlo-translate
  EXPORT tinyhlo INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TINYHLO_LIBTCC)
  install(TARGETS tinyhlo_tcc EXPORT tinyhlo)
endif()
install(TARGETS tinyhlo_pjrt DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tinyhlo TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

# ---- find_package(tinyhlo)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tinyhlo)
install(EXPORT tinyhlo NAMESPACE tinyhlo:: FILE tinyhlo-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tinyhlo-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES tinyhlo-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tinyhlo-config-version.cmake
  DESTINATION ${package_folder})

# ---- pkg-config

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(libraries tinyhlo LINK_LIBRARIES)
list(JOIN libraries " -l" libraries)
configure_file(tinyhlo.pc.in tinyhlo.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tinyhlo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- cpack

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The tinyhlo authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Compiles JAX and TensorFlow programs to machine code or to standalone C.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  # The static library is linked with these. Without libtcc both libraries run tcc, which links
  # against libc.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libisl-dev, libjansson-dev, zlib1g-dev")
  if(NOT TINYHLO_LIBTCC)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", tcc, libc6-dev")
  endif()
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler")
  include(CPack)
endif()
