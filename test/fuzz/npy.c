// Reads a .npy file as it is and as several types. What is read must survive being written.
#include "fuzz.h"

static const char *const EXPECTED_TYPES[] = {
    "tensor<*xf32>",      "tensor<?x?xf64>",        "tensor<*xbf16>", "tensor<*xi4>", "index",
    "tensor<*xf6E2M3FN>", "tensor<*xcomplex<f32>>", "tensor<2xi1>",   "tensor<*xui2>"};

static void read_as(session *state, th_text file, th_type *expected) {
  state->error[0] = 0;
  th_tensor *tensor = th_tensor_create_from_npy(state->context, file, "fuzz.npy", expected);
  require(state, !tensor == !!state->error[0], "a file is either read or refused with an error");
  if (!tensor)
    return;
  th_buffer written = th_context_buffer(state->context);
  th_tensor_write_npy(tensor, th_buffer_write, &written);
  th_tensor *again = th_tensor_create_from_npy(state->context, (th_text){written.at, written.size},
                                               "again.npy", th_tensor_type(tensor));
  require(state, again && th_tensor_to_attr(again) == th_tensor_to_attr(tensor),
          "a written tensor reads back the same");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  session state;
  start(&state);
  th_text file = {(const char *)data, size};
  read_as(&state, file, NULL);
  for (int i = 0; i < TH_COUNT(EXPECTED_TYPES); i++) {
    th_text type = {EXPECTED_TYPES[i], strlen(EXPECTED_TYPES[i])};
    read_as(&state, file, th_type_parse(state.context, type, "type"));
  }
  th_context_destroy(state.context);
  return 0;
}
