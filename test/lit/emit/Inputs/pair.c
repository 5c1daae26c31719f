#include "first.h"
#include "second.h"

#include <stdio.h>

const char *first_custom_call(const char *target, const char *config, size_t config_size,
                              const char *options, const first_buffer *buffers, int operand_count,
                              int result_count) {
  (void)target, (void)config, (void)config_size, (void)options, (void)result_count;
  const int32_t *in = buffers[0].data;
  int32_t *out = buffers[operand_count].data;
  for (int i = 0; i < buffers[0].type->sizes[0]; i++)
    out[i] = 2 * in[i];
  return in[0] < 0 ? "negative input" : NULL;
}

int main(void) {
  _Alignas(FIRST_WORKSPACE_ALIGNMENT) static char
      workspace[FIRST_WORKSPACE_SIZE + SECOND_WORKSPACE_SIZE];
  first_state state = {0};
  int32_t y[2];
  int status = first_call((void *[]){(int32_t[]){3, 4}}, (void *[]){y}, workspace, &state);
  printf("%d: %d %d\n", status, y[0], y[1]);
  status = first_call((void *[]){(int32_t[]){-3, 4}}, (void *[]){y}, workspace, &state);
  printf("%d: %s\n", status, state.error);

  float x = 1 + 0x1p-12f, rounded_square = 1 + 0x1p-11f, error;
  status = second_call((void *[]){&x, &rounded_square}, (void *[]){&error}, workspace, NULL);
  printf("%d: %g\n", status, error);
  return 0;
}
