// The ripple program: runs a source file, or shows what some passes make of it.
#include "ripple.h"

#include <stdio.h>

static const char *print_signal(const th_call *call, void *output) {
  const double *samples = th_call_buffer(call, 0);
  int64_t length = th_call_buffer_shape(call, 0).at[0];
  for (int64_t i = 0; i < length; i++) {
    char text[32];
    int size = snprintf(text, sizeof text, "%g%c", samples[i], i + 1 < length ? ' ' : '\n');
    th_output_write(output, text, (size_t)size);
  }
  return NULL;
}

static bool run(th_op *module, th_output *output) {
  th_options *options = th_options_create(th_op_context(module));
  th_options_add_target(options, "ripple.print", print_signal, output);
  th_program *program = th_compile(module, options);
  th_instance *instance = program ? th_instance_create(program, NULL) : NULL;
  bool succeeded = instance && th_instance_call(instance, NULL, NULL);
  th_instance_destroy(instance);
  th_program_destroy(program);
  return succeeded;
}

static bool process(th_tool *tool) {
  th_op *module = ripple_read(tool);
  const char *show = th_tool_flag(tool, "show");
  const char *pipeline = show ? show : "inline,ripple-infer,ripple-simplify,cse,ripple-lower";
  if (!module || !th_run_pipeline(module, pipeline) || !th_op_verify(module))
    return false;
  th_output *output = th_tool_output(tool);
  return show ? th_op_print(module, 0, th_output_write, output) : run(module, output);
}

static bool register_ripple(th_context *context) {
  return th_register_compiler(context) && th_dialect_register(context, &ripple_dialect) &&
         th_pass_register(context, &ripple_infer_pass) &&
         th_pass_register(context, &ripple_simplify_pass) &&
         th_pass_register(context, &ripple_lower_pass);
}

int main(int argc, char **argv) {
  static const th_flag flags[] = {{"show", "PASSES", "Print the IR after these passes"}, {0}};
  const th_tool_def tool = {"ripple", "Runs a Ripple program", flags, register_ripple,
                            .process = process};
  return th_tool_main(argc, argv, &tool);
}
