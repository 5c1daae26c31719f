# Defines the libraries tinyhlo::tinyhlo, ::core, ::shared and ::headers, and the programs
# tinyhlo::opt, ::run and ::translate.
include(${CMAKE_CURRENT_LIST_DIR}/tinyhlo-targets.cmake)
