// Reads MLIR text, runs passes on it, and prints it.
#include "tinyhlo/registry.h"
#include "tinyhlo/tool.h"

int main(int argc, char **argv) { return th_opt_main(argc, argv, th_register_all); }
