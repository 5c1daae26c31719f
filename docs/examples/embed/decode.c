// A decoder's step, built without text. Its weights are bound, its cache is updated in place, it
// calls back into this file, and two threads run it at once:
//
//   cache[position] = token @ weights
//   best = pick(sum of the cache's rows)
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tinyhlo/tinyhlo.h>

enum { WIDTH = 4, STEPS = 3, THREADS = 2 };
enum { WEIGHTS, CACHE, POSITION, TOKEN };

static th_op *build(th_builder *builder) {
  th_context *context = th_builder_context(builder);
  th_type *f32 = th_type_get_float(context, TH_F32);
  th_type *number = th_type_get_tensor((th_ints){0}, f32);
  th_type *index = th_type_with_element(number, th_type_get_int(context, 32));

  th_op *module = th_module_create(context);
  th_op *step = th_func_create(builder, module, "step",
                               TH_TYPES(th_type_get_tensor(TH_INTS(WIDTH, WIDTH), f32),
                                        th_type_get_tensor(TH_INTS(STEPS, WIDTH), f32), index,
                                        th_type_get_tensor(TH_INTS(1, WIDTH), f32)));
  th_func_set_argument_attr(step, CACHE, "tf.aliasing_output", th_attr_get_i64(context, 0));

  th_hlo_dot_dims dims = {.lhs_contracting = TH_INTS(1), .rhs_contracting = TH_INTS(0)};
  th_value *row = th_hlo_dot_general(builder, th_func_argument(step, TOKEN),
                                     th_func_argument(step, WEIGHTS), &dims, NULL);
  th_values starts = TH_VALUES(th_func_argument(step, POSITION), th_hlo_splat(builder, index, 0));
  th_value *cache =
      th_hlo_dynamic_update_slice(builder, th_func_argument(step, CACHE), row, starts);
  th_value *zero = th_hlo_splat(builder, number, 0);
  th_value *sum = th_hlo_reduce(builder, TH_HLO_ADD, cache, zero, TH_INTS(0));

  th_named_attr target = th_named("call_target_name", th_attr_get_string(context, "pick"));
  th_value *best = TH_BUILD(builder, .kind = TH_HLO_CUSTOM_CALL, .operands = TH_VALUES(sum),
                            .results = TH_TYPES(index), .attrs = TH_NAMED_ATTRS(target));
  return th_func_return(builder, TH_VALUES(cache, best)) ? module : NULL;
}

// The place of the highest score.
static const char *pick(const th_call *call, void *data) {
  (void)data;
  const float *scores = th_call_buffer(call, 0);
  int32_t *best = th_call_buffer(call, 1);
  *best = 0;
  for (int i = 1; i < th_call_buffer_shape(call, 0).at[0]; i++)
    *best = scores[i] > scores[*best] ? i : *best;
  return NULL;
}

static th_program *compile(th_context *context) {
  // Moves each element one place to the right, and doubles it.
  static const float weights[WIDTH][WIDTH] = {{0, 2, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 2}, {2}};
  th_builder *builder = th_builder_create(context);
  th_op *module = build(builder);
  th_builder_destroy(builder);

  th_options *options = th_options_create(context);
  th_options_bind_argument(options, WEIGHTS, weights);
  th_options_add_target(options, "pick", pick, NULL);
  th_program *program = module ? th_compile(module, options) : NULL;
  th_options_destroy(options);
  return program;
}

typedef struct {
  th_program *program;
  pthread_t thread;
  int32_t tokens[STEPS + 1]; // the first is given, and each step adds one
  bool succeeded;
} sequence;

static void *decode(void *data) {
  sequence *self = data;
  size_t blocks = th_program_workspace_size(self->program) / TH_WORKSPACE_ALIGNMENT + 1;
  void *workspace = aligned_alloc(TH_WORKSPACE_ALIGNMENT, blocks * TH_WORKSPACE_ALIGNMENT);
  th_instance *instance = workspace ? th_instance_create(self->program, workspace) : NULL;

  float cache[STEPS][WIDTH] = {0};
  self->succeeded = instance;
  for (int32_t position = 0; position < STEPS && self->succeeded; position++) {
    float token[WIDTH] = {0};
    token[self->tokens[position]] = (float)position + 1;
    void *arguments[] = {[CACHE] = cache, [POSITION] = &position, [TOKEN] = token};
    void *results[] = {cache, &self->tokens[position + 1]};
    self->succeeded = th_instance_call(instance, arguments, results);
  }
  if (instance && !self->succeeded)
    fprintf(stderr, "%s\n", th_instance_error(instance));
  th_instance_destroy(instance);
  free(workspace);
  return NULL;
}

static bool decode_on_threads(th_program *program) {
  sequence sequences[THREADS] = {{program, .tokens = {0}}, {program, .tokens = {2}}};
  int started = 0;
  while (started < THREADS &&
         pthread_create(&sequences[started].thread, NULL, decode, &sequences[started]) == 0)
    started++;
  bool succeeded = started == THREADS;
  for (int i = 0; i < started; i++) {
    pthread_join(sequences[i].thread, NULL);
    succeeded &= sequences[i].succeeded;
    for (int j = 0; j <= STEPS; j++)
      printf("%d%s", sequences[i].tokens[j], j < STEPS ? " " : "\n");
  }
  return succeeded;
}

int main(void) {
  th_context *context = th_context_create();
  if (!context)
    return 1;
  th_context_set_handler(context, th_stream_report, stderr);
  th_program *program = th_register_compiler(context) ? compile(context) : NULL;
  th_context_destroy(context); // the program does not need it
  bool succeeded = program && decode_on_threads(program);
  th_program_destroy(program);
  return !succeeded;
}
