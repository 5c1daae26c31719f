# Installs the build into a folder, and then uses it as the manual says.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_test(NAME install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DPREFIX=${prefix}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME package COMMAND ${Python3_EXECUTABLE} ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(package PROPERTIES FIXTURES_REQUIRED installed)
