// Calls softmax.mlir, whose path is the argument, on the caller's own buffers.
#include <stdio.h>
#include <tinyhlo/tinyhlo.h>

int main(int argc, char **argv) {
  th_context *context = th_context_create();
  if (argc != 2 || !context)
    return 2;
  th_context_set_handler(context, th_stream_report, stderr);
  th_op *module = th_register_compiler(context) ? th_parse_file(context, argv[1]) : NULL;
  th_program *program = module ? th_compile(module, NULL) : NULL;
  th_instance *instance = program ? th_instance_create(program, NULL) : NULL;

  float x[2][3] = {{1, 2, 3}, {0, 0, 0}}, y[2][3];
  bool succeeded = instance && th_instance_call(instance, (void *[]){x}, (void *[]){y});
  if (succeeded)
    printf("%s -> %s: %.3f %.3f %.3f\n", th_type_str(th_program_argument_type(program, 0)),
           th_type_str(th_program_result_type(program, 0)), y[0][0], y[0][1], y[0][2]);

  th_instance_destroy(instance);
  th_program_destroy(program);
  th_context_destroy(context);
  return !succeeded;
}
