// Prints the error of each op of checks.mlir that succeeds on a good value and fails on a bad one.
#include "checks.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

_Alignas(MODEL_WORKSPACE_ALIGNMENT) static char workspace[MODEL_WORKSPACE_SIZE];

int main(int argc, char **argv) {
  for (int32_t op = 0; argc == 2 && op < atoi(argv[1]); op++) {
    model_state state = {0};
    int32_t good = 0, bad = 1, result;
    if (!model_call((void *[]){&op, &good}, (void *[]){&result}, workspace, &state) &&
        model_call((void *[]){&op, &bad}, (void *[]){&result}, workspace, &state))
      puts(state.error);
  }
  return 0;
}
