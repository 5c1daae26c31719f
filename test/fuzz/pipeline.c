// Reads a pipeline, and runs it on a small module, which must stay valid.
#include "fuzz.h"

static const char MODULE[] =
    "func.func @main(%x: tensor<2x8xf32>) -> tensor<2xf32> {\n"
    "  %zero = stablehlo.constant dense<0.0> : tensor<f32>\n"
    "  %y = call @square(%x) : (tensor<2x8xf32>) -> tensor<2x8xf32>\n"
    "  %sum = stablehlo.reduce(%y init: %zero) applies stablehlo.add across dimensions = [1]\n"
    "      : (tensor<2x8xf32>, tensor<f32>) -> tensor<2xf32>\n"
    "  return %sum : tensor<2xf32>\n"
    "}\n"
    "func.func private @square(%x: tensor<2x8xf32>) -> tensor<2x8xf32> {\n"
    "  %y = stablehlo.multiply %x, %x : tensor<2x8xf32>\n"
    "  return %y : tensor<2x8xf32>\n"
    "}\n"
    "module @inner {}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  session state;
  start(&state);
  th_register_all(state.context);
  // Memory of its exact size, so that reading past the end is caught.
  char *pipeline = strndup((const char *)data, size);
  th_pass_manager *manager = th_pass_manager_create(state.context);
  bool succeeded = th_pass_manager_add(manager, pipeline);
  free(pipeline);
  if (succeeded) {
    th_op *module = th_parse(state.context, (th_text){MODULE, sizeof MODULE - 1}, "module");
    succeeded = th_pass_manager_run(manager, module);
    require(&state, !succeeded || th_op_verify(module), "passes leave valid IR");
  }
  require(&state, succeeded == !state.error[0], "a pipeline either runs or reports an error");
  th_pass_manager_destroy(manager);
  th_context_destroy(state.context);
  return 0;
}
