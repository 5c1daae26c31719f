// Calls softmax.mlir as standalone C, without tinyhlo.
#include "softmax.h"

#include <stdio.h>

_Alignas(SOFTMAX_WORKSPACE_ALIGNMENT) static char workspace[SOFTMAX_WORKSPACE_SIZE];

int main(void) {
  float x[2][3] = {{1, 2, 3}, {0, 0, 0}}, y[2][3];
  if (softmax_call((void *[]){x}, (void *[]){y}, workspace, NULL) != 0)
    return 1;
  printf("%.3f %.3f %.3f\n", y[0][0], y[0][1], y[0][2]);
  return 0;
}
