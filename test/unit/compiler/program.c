// The API of program.h, on each back end.
#include "compiled.h"

#include <pthread.h>
#include <stdlib.h>

#define BACKEND_TEST(name) LOOP_TEST(name, TH_BACKEND_INTERP + 1)
#define ASSERT_ERROR(test, part) ck_assert_msg(strstr((test).message, part), "%s", (test).message)

static const char scaled_sums[] =
    "func.func @main(%x: tensor<?x3xf32>, %w: tensor<3xf32>) -> tensor<?xf32> {\n"
    "  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]\n"
    "      : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?xf32>\n"
    "  %z = stablehlo.add %y, %y : tensor<?xf32>\n"
    "  return %z : tensor<?xf32>\n"
    "}";

BACKEND_TEST(specialises_to_shapes_and_bound_arguments) {
  compiled test;
  begin(&test, _i);
  float weights[] = {1, 10, 100}, x[] = {1, 2, 3, 4, 5, 6}, y[2];
  th_options_set_argument_shape(test.options, 0, TH_INTS(2, 3));
  th_options_bind_argument(test.options, 1, weights);
  compile(&test, scaled_sums);
  weights[0] = -1;

  ck_assert_int_eq(th_program_argument_count(test.program), 2);
  ck_assert_int_eq(th_program_argument_size(test.program, 0), sizeof x);
  ck_assert_int_eq(th_program_result_count(test.program), 1);
  ck_assert_str_eq(th_type_str(th_program_result_type(test.program, 0)), "tensor<2xf32>");
  ck_assert_int_eq(th_program_result_donor(test.program, 0), -1);
  ck_assert(th_instance_call(test.instance, (void *[]){x, NULL}, (void *[]){y}));
  ck_assert(y[0] == 642 && y[1] == 1308);
  end(&test);
}

TEST(refuses_options_that_make_no_sense) {
  compiled test;
  begin(&test, TH_BACKEND_TCC);
  ck_assert(!try_compile(&test, scaled_sums));
  ASSERT_ERROR(test, "argument 0 is a tensor<?x3xf32>, and needs a shape");
  th_options_set_argument_shape(test.options, 0, TH_INTS(2, 3));
  th_options_set_isa(test.options, "mmx");
  ck_assert(!try_compile(&test, scaled_sums));
  ASSERT_ERROR(test, "'mmx' is not an instruction set");
  th_options_set_argument_shape(test.options, 1, TH_INTS(4));
  ck_assert(!try_compile(&test, scaled_sums));
  ASSERT_ERROR(test, "argument 1 is a tensor<3xf32>, which cannot have the shape [4]");
  th_options_set_entry(test.options, "other");
  ck_assert(!try_compile(&test, scaled_sums));
  ASSERT_ERROR(test, "there is no function @other; the module defines @main");
  end(&test);
}

BACKEND_TEST(updates_a_donated_argument_in_place) {
  compiled test;
  begin(&test, _i);
  compile(&test, "func.func @main(%at: tensor<i32>, %cache: tensor<100xi32> "
                 "{tf.aliasing_output = 0 : i32}) -> tensor<100xi32> {\n"
                 "  %new = stablehlo.reshape %at : (tensor<i32>) -> tensor<1xi32>\n"
                 "  %r = stablehlo.dynamic_update_slice %cache, %new, %at\n"
                 "      : (tensor<100xi32>, tensor<1xi32>, tensor<i32>) -> tensor<100xi32>\n"
                 "  return %r : tensor<100xi32>\n"
                 "}");
  ck_assert_int_eq(th_program_result_donor(test.program, 0), 1);
  int32_t cache[100] = {0}, other[100];
  for (int32_t at = 0; at < 99; at++)
    ck_assert(th_instance_call(test.instance, (void *[]){&at, cache}, (void *[]){cache}));
  ck_assert(th_instance_call(test.instance, (void *[]){&(int32_t){99}, cache}, (void *[]){other}));
  for (int i = 0; i < 100; i++)
    ck_assert_int_eq(other[i], i);
  end(&test);
}

// ---- Threads

enum { SIDE = 96, ELEMENTS = SIDE * SIDE, THREADS = 4 };

static const char cube[] = "!t = tensor<96x96xf32>\n"
                           "func.func @main(%x: !t) -> !t {\n"
                           "  %y = stablehlo.dot %x, %x : (!t, !t) -> !t\n"
                           "  %z = stablehlo.dot %y, %x : (!t, !t) -> !t\n"
                           "  return %z : !t\n"
                           "}";

static bool cubes_right(th_instance *instance, float value) {
  float x[ELEMENTS], y[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++)
    x[i] = value;
  bool is_right = th_instance_call(instance, (void *[]){x}, (void *[]){y});
  for (int i = 0; i < ELEMENTS; i++)
    is_right &= y[i] == value * value * value * ELEMENTS;
  return is_right;
}

typedef struct {
  th_program *program;
  pthread_t thread;
  int number;
  bool is_right;
} caller;

static void *call_repeatedly(void *data) {
  caller *self = data;
  void *workspace = NULL;
  if (self->number % 2 &&
      posix_memalign(&workspace, TH_WORKSPACE_ALIGNMENT, th_program_workspace_size(self->program)))
    return NULL;
  th_instance *instance = th_instance_create(self->program, workspace);
  self->is_right = instance;
  for (int round = 0; round < 2 && self->is_right; round++)
    self->is_right = cubes_right(instance, (float)(self->number + round));
  th_instance_destroy(instance);
  free(workspace);
  return NULL;
}

BACKEND_TEST(threads_share_a_program) {
  compiled test;
  begin(&test, _i);
  th_options_set_threads(test.options, 3);
  compile(&test, cube);
  caller callers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    callers[i] = (caller){test.program, .number = i};
    ck_assert_int_eq(pthread_create(&callers[i].thread, NULL, call_repeatedly, &callers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(callers[i].thread, NULL);
    ck_assert(callers[i].is_right);
  }
  end(&test);
}

static void *compile_and_call(void *is_right) {
  th_context *context = th_context_create();
  th_register_all(context);
  th_op *module = th_parse(context, (th_text){cube, strlen(cube)}, "cube.mlir");
  th_program *program = th_compile(module, NULL);
  th_instance *instance = program ? th_instance_create(program, NULL) : NULL;
  *(bool *)is_right = instance && cubes_right(instance, 2);
  th_instance_destroy(instance);
  th_program_destroy(program);
  th_context_destroy(context);
  return NULL;
}

TEST(threads_compile_in_contexts_of_their_own) {
  pthread_t threads[THREADS];
  bool is_right[THREADS];
  for (int i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_and_call, &is_right[i]), 0);
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    ck_assert(is_right[i]);
  }
}

static void run_backwards(void *jobs, th_tasks *tasks, void *closure, int64_t count) {
  ++*(int *)jobs;
  for (int64_t task = count; task > 0; task--)
    tasks(closure, task - 1, task);
}

TEST(uses_the_scheduler_of_the_host) {
  compiled test;
  begin(&test, TH_BACKEND_TCC);
  int jobs = 0;
  th_options_set_scheduler(test.options, run_backwards, &jobs);
  compile(&test, "func.func @main(%out: memref<3x2xindex>) {\n"
                 "  %c0 = arith.constant 0 : index\n  %c1 = arith.constant 1 : index\n"
                 "  %c2 = arith.constant 2 : index\n  %c3 = arith.constant 3 : index\n"
                 "  scf.parallel (%i, %j) = (%c1, %c0) to (%c3, %c2) step (%c1, %c1) {\n"
                 "    %sum = arith.addi %i, %j : index\n"
                 "    memref.store %sum, %out[%i, %j] : memref<3x2xindex>\n"
                 "  }\n"
                 "  return\n"
                 "}");
  int64_t out[6] = {0};
  ck_assert(th_instance_call(test.instance, (void *[]){out}, NULL));
  ck_assert_int_eq(jobs, 1);
  ck_assert_mem_eq(out, ((int64_t[]){0, 0, 1, 2, 2, 3}), sizeof out);
  end(&test);
}

// ---- Instances

TEST(refuses_a_misaligned_workspace) {
  compiled test;
  begin(&test, TH_BACKEND_TCC);
  compile(&test, cube);
  _Alignas(TH_WORKSPACE_ALIGNMENT) static char workspace[TH_WORKSPACE_ALIGNMENT];
  ck_assert(!th_instance_create(test.program, workspace + 8));
  ASSERT_ERROR(test, "not aligned to 64 bytes");
  end(&test);
}

BACKEND_TEST(each_instance_has_its_own_random_state) {
  compiled test;
  begin(&test, _i);
  compile(&test, "func.func @main() -> tensor<8xf32> {\n"
                 "  %a = stablehlo.constant dense<0.0> : tensor<f32>\n"
                 "  %b = stablehlo.constant dense<1.0> : tensor<f32>\n"
                 "  %s = stablehlo.constant dense<8> : tensor<1xi64>\n"
                 "  %r = stablehlo.rng %a, %b, %s, distribution = UNIFORM\n"
                 "      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<8xf32>\n"
                 "  return %r : tensor<8xf32>\n"
                 "}");
  uint32_t first[8], next[8];
  th_instance_set_seed(test.instance, 0);
  ck_assert(th_instance_call(test.instance, NULL, (void *[]){first}));
  ck_assert(th_instance_call(test.instance, NULL, (void *[]){next}));
  ck_assert_mem_ne(first, next, sizeof first);

  th_instance *other = th_instance_create(test.program, NULL);
  th_instance_set_seed(other, 0);
  ck_assert(th_instance_call(other, NULL, (void *[]){next}));
  ck_assert_mem_eq(first, next, sizeof first);
  th_instance_set_seed(other, 7);
  ck_assert(th_instance_call(other, NULL, (void *[]){next}));
  ck_assert_mem_ne(first, next, sizeof first);
  th_instance_destroy(other);
  end(&test);
}

static const char *add_offset(const th_call *call, void *offset) {
  ck_assert(th_call_operand_count(call) == 1 && th_call_result_count(call) == 1);
  ck_assert_str_eq(th_call_buffer_element(call, 1), "i32");
  ck_assert_str_eq(th_call_config(call).at, "hello");
  ck_assert_str_eq(th_call_option(call, "size"), "2");
  ck_assert_ptr_null(th_call_option(call, "hello"));
  const int32_t *in = th_call_buffer(call, 0);
  for (int i = 0; i < th_call_buffer_shape(call, 0).at[0]; i++)
    ((int32_t *)th_call_buffer(call, 1))[i] = in[i] + *(int32_t *)offset;
  return in[0] < 0 ? "negative input" : NULL;
}

BACKEND_TEST(calls_a_target_and_reports_its_failure_at_the_op) {
  compiled test;
  begin(&test, _i);
  th_options_add_target(test.options, "add_offset", add_offset, &(int32_t){100});
  compile(&test, "func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {\n"
                 "  %r = stablehlo.custom_call @add_offset(%x)\n"
                 "      {backend_config = \"hello\", mhlo.backend_config = {size = 2}}\n"
                 "      : (tensor<2xi32>) -> tensor<2xi32>\n"
                 "  return %r : tensor<2xi32>\n"
                 "}");
  int32_t y[2];
  ck_assert(!th_instance_call(test.instance, (void *[]){(int32_t[]){-1, 0}}, (void *[]){y}));
  ASSERT_ERROR(test, "negative input");
  ck_assert_int_eq(test.line, 2);
  ck_assert(th_instance_call(test.instance, (void *[]){(int32_t[]){1, 2}}, (void *[]){y}));
  ck_assert(y[0] == 101 && y[1] == 102);
  end(&test);
}

// Their C is the same.
TEST(programs_of_the_system_compiler_keep_their_own_constants) {
  compiled tests[2];
  for (int i = 0; i < 2; i++) {
    begin(&tests[i], TH_BACKEND_CC);
    compile(&tests[i], th_context_format(tests[i].context,
                                         "memref.global constant @g : memref<i32> = dense<%d>\n"
                                         "func.func @main() -> i32 {\n"
                                         "  %%g = memref.get_global @g : memref<i32>\n"
                                         "  %%r = memref.load %%g[] : memref<i32>\n"
                                         "  return %%r : i32\n"
                                         "}",
                                         i + 5));
  }
  for (int i = 0; i < 2; i++) {
    int32_t result;
    ck_assert(th_instance_call(tests[i].instance, NULL, (void *[]){&result}));
    ck_assert_int_eq(result, i + 5);
    end(&tests[i]);
  }
}

TEST(refuses_a_built_module_that_is_not_valid) {
  compiled test;
  begin(&test, TH_BACKEND_TCC);
  th_op *module = th_module_create(test.context);
  th_func_create(th_builder_create(test.context), module, "no_return", (th_types){0});
  ck_assert_ptr_null(th_compile(module, test.options));
  ASSERT_ERROR(test, "terminator");
  th_context_destroy(test.context);
}
