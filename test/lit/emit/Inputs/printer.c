#include "host_functions.h"

#include <stdio.h>
#include <string.h>

static void print(const model_buffer *buffer) {
  int64_t count = 1;
  printf("print %s [", buffer->type->element);
  for (int i = 0; i < buffer->type->rank; i++) {
    printf(i ? " %d" : "%d", (int)buffer->type->sizes[i]);
    count *= buffer->type->sizes[i];
  }
  printf("]");
  for (int i = 0; i < count; i++)
    printf(" %d", ((int32_t *)buffer->data)[i]);
  printf("\n");
}

// Fills the first buffer with the second, and returns that too.
static void fill(const model_buffer *buffers) {
  int32_t value = *(int32_t *)buffers[1].data;
  for (int i = 0; i < buffers[0].type->sizes[0]; i++)
    ((int32_t *)buffers[0].data)[i] = value;
  *(int32_t *)buffers[2].data = value;
}

const char *model_custom_call(const char *target, const char *config, size_t config_size,
                              const char *options, const model_buffer *buffers, int operand_count,
                              int result_count) {
  (void)config, (void)config_size, (void)options, (void)operand_count, (void)result_count;
  (strcmp(target, "print") == 0 ? print : fill)(buffers);
  return NULL;
}

static int32_t call(model_state *state) {
  int32_t result;
  return model_call(NULL, (void *[]){&result}, NULL, state) ? -1 : result;
}

int main(void) {
  static model_state one, another;
  printf("returns %d\n", call(&one));
  printf("returns %d\n", call(&one));
  printf("another state returns %d\n", call(&another));
  return 0;
}
