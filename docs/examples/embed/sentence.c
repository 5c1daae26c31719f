// Embeds a sentence with all-MiniLM-L6-v2, as export_torch.py saves it, and prints the first
// numbers.
//
//   sentence model.mlir model.safetensors 101 2023 2003 2019 2742 6251 102
#include <stdio.h>
#include <stdlib.h>
#include <tinyhlo/tinyhlo.h>

enum { TOKENS = 8, WIDTH = 384 };

static th_program *load(th_context *context, const char *model, const char *checkpoint) {
  th_op *module = th_register_compiler(context) ? th_parse_file(context, model) : NULL;
  th_op *entry = module ? th_entry_find(module, NULL) : NULL;
  th_weights *weights = entry ? th_weights_create_from_file(context, checkpoint) : NULL;
  th_program *program =
      weights && th_entry_bind_weights(entry, weights) ? th_compile(module, NULL) : NULL;
  th_weights_destroy(weights);
  return program;
}

int main(int argc, char **argv) {
  int count = argc - 3;
  th_context *context = count > 0 && count <= TOKENS ? th_context_create() : NULL;
  if (!context) {
    fprintf(stderr, "usage: %s MODEL WEIGHTS TOKEN..., with at most %d tokens\n", argv[0], TOKENS);
    return 2;
  }
  th_context_set_handler(context, th_stream_report, stderr);
  th_program *program = load(context, argv[1], argv[2]);
  th_instance *instance = program ? th_instance_create(program, NULL) : NULL;

  int32_t tokens[TOKENS] = {0}, mask[TOKENS] = {0};
  for (int i = 0; i < count; i++) {
    tokens[i] = (int32_t)strtol(argv[3 + i], NULL, 10);
    mask[i] = 1;
  }
  static float states[TOKENS][WIDTH];
  bool succeeded =
      instance && th_instance_call(instance, (void *[]){tokens, mask}, (void *[]){states});
  for (int j = 0; succeeded && j < 4; j++) {
    float sum = 0; // the sentence is the mean of its tokens
    for (int i = 0; i < count; i++)
      sum += states[i][j];
    printf("%.4f\n", sum / (float)count);
  }
  th_instance_destroy(instance);
  th_program_destroy(program);
  th_context_destroy(context);
  return !succeeded;
}
