// Reads bytecode. What is valid must print as text that parses, and survive being written again.
#include "fuzz.h"

static void check_rewriting(session *state, th_op *module,
                            bool (*write)(th_op *module, th_writer *writer, void *data)) {
  th_buffer bytes = th_context_buffer(state->context);
  if (write(module, th_buffer_write, &bytes))
    require(state, th_parse(state->context, th_buffer_text(&bytes), "again"),
            "what was written reads back");
  state->error[0] = 0;
}

static bool print(th_op *module, th_writer *writer, void *data) {
  return th_op_print(module, TH_PRINT_GENERIC | TH_PRINT_LOCATIONS, writer, data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size || (data[0] != 'M' && data[0] >= ' '))
    return -1; // text has a fuzzer of its own
  session state;
  start(&state);
  th_register_all(state.context);
  th_context_set_allow_unregistered(state.context, true);
  th_op *module = th_parse(state.context, (th_text){(const char *)data, size}, "fuzz.mlirbc");
  require(&state, !module == !!state.error[0], "a file is either read or refused with an error");
  if (module) {
    check_rewriting(&state, module, print);
    check_rewriting(&state, module, th_op_write_bytecode);
    check_rewriting(&state, module, th_op_write_portable_artifact);
  }
  th_context_destroy(state.context);
  return 0;
}
