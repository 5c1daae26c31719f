// Opens a file of weights, and binds it to arguments of several types. What is bound is read whole.
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const ARGUMENT_TYPES[] = {"tensor<*xf32>", "tensor<?x?xf64>", "tensor<*xi4>",
                                             "tensor<*xi1>", "tensor<*xcomplex<f32>>"};

static void bind_as(session *state, const th_weights *weights, const char *type) {
  const char *text = th_context_format(
      state->context, "func.func @main(%%w: %s loc(\"p['w']\")) -> %s { return %%w : %s }", type,
      type, type);
  th_op *module = th_parse(state->context, (th_text){text, strlen(text)}, "fuzz.mlir");
  state->error[0] = 0;
  bool is_bound = th_entry_bind_weights(th_entry_find(module, NULL), weights);
  require(state, is_bound == !state->error[0], "a weight is either bound or refused with an error");
  th_buffer printed = th_context_buffer(state->context);
  require(state, th_op_verify(module) && th_op_print(module, 0, th_buffer_write, &printed),
          "the module stays valid");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  session state;
  start(&state);
  int file = memfd_create("fuzz", 0);
  require(&state, write(file, data, size) == (ssize_t)size, "the file can be written");
  th_weights *weights = th_weights_create_from_file(
      state.context, th_context_format(state.context, "/proc/self/fd/%d", file));
  close(file);
  require(&state, !weights == !!state.error[0], "a file is either read or refused with an error");
  for (int i = 0; weights && i < TH_COUNT(ARGUMENT_TYPES); i++)
    bind_as(&state, weights, ARGUMENT_TYPES[i]);
  th_weights_destroy(weights);
  th_context_destroy(state.context);
  return 0;
}
