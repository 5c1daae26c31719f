# The kernels that generated code calls.
add_library(tinyhlo_runtime INTERFACE)
