#include <tinyhlo/tool.h>

int main(int argc, char **argv) { return th_opt_main(argc, argv, NULL); }
