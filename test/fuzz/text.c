// Parses and verifies IR text. What is valid must print as text that parses again, and each
// pipeline must either refuse it or leave it valid.
#include "fuzz.h"

static const char *const PIPELINES[] = {
    "inline,canonicalize,cse,symbol-dce,view-op-graph",
    "algebraic-simplify,hlo-legalize-to-stablehlo",
    "reify-value-bounds,affine-simplify-min-max,static-allocations",
    "tf-to-stablehlo",
    "hlo-to-loops",
};

static void check_printing(session *state, th_op *module, uint32_t flags) {
  th_buffer text = th_context_buffer(state->context);
  th_op_print(module, flags, th_buffer_write, &text);
  require(state, th_parse(state->context, (th_text){text.at, text.size}, "printed"),
          "printed IR parses");
}

// These ops' sizes are operands, which the verifier can check only once they are constants. So a
// pass can bring to light that a program was wrong all along.
static bool blames_size_operand(const char *error) {
  static const char *const ops[] = {"dynamic_broadcast_in_dim'",
                                    "dynamic_conv'",
                                    "dynamic_gather'",
                                    "dynamic_iota'",
                                    "dynamic_pad'",
                                    "dynamic_reshape'",
                                    "real_dynamic_slice'",
                                    "set_dimension_size'"};
  for (int i = 0; i < TH_COUNT(ops); i++)
    if (strstr(error, ops[i]))
      return true;
  return false;
}

// Returns whether the text is valid. Without a pipeline, it is printed.
static bool check(th_text text, const char *pipeline) {
  session state;
  start(&state);
  th_register_all(state.context);
  th_context_set_allow_unregistered(state.context, true);
  th_op *module = th_parse(state.context, text, "fuzz.mlir");
  require(&state, !module == !!state.error[0], "text is either parsed or refused with an error");
  if (module && !pipeline) {
    check_printing(&state, module, 0);
    check_printing(&state, module, TH_PRINT_GENERIC | TH_PRINT_LOCATIONS);
  } else if (module && th_run_pipeline(module, pipeline)) {
    require(&state, th_op_verify(module) || blames_size_operand(state.error),
            "passes leave valid IR");
  } else {
    require(&state, state.error[0], "a pipeline that fails reports an error");
  }
  th_context_destroy(state.context);
  return module;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  th_text text = {(const char *)data, size};
  if (check(text, NULL))
    for (int i = 0; i < TH_COUNT(PIPELINES); i++)
      check(text, PIPELINES[i]);
  return 0;
}
