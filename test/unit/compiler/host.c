// Programs in a host that has its own floating-point mode, forks, or denies executable memory.
#include "compiled.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define BACKEND_TEST(name) LOOP_TEST(name, TH_BACKEND_INTERP + 1)

// ---- The floating-point mode

// Rounds upwards, flushes to zero, and traps where it can.
static void set_strange_mode(void) {
  fesetround(FE_UPWARD);
  feenableexcept(FE_DIVBYZERO | FE_INVALID);
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

static bool is_strange_mode(void) {
  volatile float one = 1, tiny = 1e-20F;
  return one + tiny > one && fegetround() == FE_UPWARD;
}

static void *run_half(void *data) {
  void **job = data;
  set_strange_mode();
  ((th_tasks *)job[0])(job[1], 0, *(int64_t *)job[2] / 2);
  return is_strange_mode() ? data : NULL;
}

static void schedule(void *jobs, th_tasks *tasks, void *closure, int64_t count) {
  ck_assert(is_strange_mode());
  pthread_t thread;
  void *job[] = {(void *)tasks, closure, &count}, *kept_mode;
  ck_assert_int_eq(pthread_create(&thread, NULL, run_half, (void *)job), 0);
  tasks(closure, count / 2, count);
  pthread_join(thread, &kept_mode);
  ck_assert(kept_mode && is_strange_mode());
  ++*(int *)jobs;
}

static const char *look_at_mode(const th_call *call, void *data) {
  (void)call, (void)data;
  return is_strange_mode() ? NULL : "the mode is not the host's";
}

enum { ELEMENTS = 1000000 };

LOOP_TEST(results_ignore_the_mode_of_the_host, 2 * TH_BACKEND_INTERP + 1) {
  set_strange_mode();
  compiled test;
  begin(&test, _i / 2);
  int jobs = 0;
  th_options_set_threads(test.options, 3);
  if (_i % 2)
    th_options_set_scheduler(test.options, schedule, &jobs);
  th_options_add_target(test.options, "look", look_at_mode, NULL);
  compile(&test, "!t = tensor<1000000xf32>\n"
                 "func.func @main(%x: !t, %y: !t) -> (!t, tensor<3xf64>) {\n"
                 "  stablehlo.custom_call @look() {has_side_effect = true} : () -> ()\n"
                 "  %r = stablehlo.divide %x, %y : !t\n"
                 "  %a = stablehlo.constant dense<[0.3, 2.0e-323, 1.0]> : tensor<3xf64>\n"
                 "  %b = stablehlo.constant dense<[1.0, 3.0, 0.0]> : tensor<3xf64>\n"
                 "  %folded = stablehlo.divide %a, %b : tensor<3xf64>\n"
                 "  return %r, %folded : !t, tensor<3xf64>\n"
                 "}");
  // The bits of floats. A third of four subnormal steps is nearest to one.
  static uint32_t x[ELEMENTS], y[ELEMENTS], quotients[ELEMENTS];
  uint64_t folded[3];
  for (int i = 0; i < ELEMENTS; i++) {
    x[i] = 4;
    y[i] = 0x40400000;
  }
  ck_assert_msg(th_instance_call(test.instance, (void *[]){x, y}, (void *[]){quotients, folded}),
                "%s", test.message);
  ck_assert(is_strange_mode());
  int wrong = 0;
  for (int i = 0; i < ELEMENTS; i++)
    wrong += quotients[i] != 1;
  ck_assert_int_eq(wrong, 0);
  ck_assert_mem_eq(folded, ((uint64_t[]){0x3FD3333333333333, 1, 0x7FF0000000000000}),
                   sizeof folded);
  ck_assert_int_eq(jobs > 0, _i % 2);
  end(&test);
  fesetenv(FE_DFL_ENV);
}

static void collect(void *text, const char *piece, size_t size) {
  ck_assert(is_strange_mode());
  if (text)
    strncat(text, piece, size);
}

static void count_error(void *errors, th_severity severity, th_attr *location,
                        const char *message) {
  (void)severity, (void)location, (void)message;
  *(int *)errors += is_strange_mode();
}

TEST(text_ignores_the_mode_of_the_host) {
  static const char numbers[] = "dense<[3.000000e-01, 4.940660e-324, 0.12345678901234568]> : "
                                "tensor<3xf64>";
  static const char module[] = "func.func @main() { return }";
  set_strange_mode();
  th_context *context = th_context_create();
  int errors = 0;
  th_context_set_handler(context, count_error, &errors);
  char text[200] = "";
  th_attr_print(th_attr_parse(context, (th_text){numbers, strlen(numbers)}, NULL), 0, collect,
                text);
  ck_assert_str_eq(text, numbers);
  ck_assert(!th_attr_parse(context, (th_text){"dense<", 6}, NULL) && errors == 1);
  ck_assert(th_emit_standalone(th_parse(context, (th_text){module, strlen(module)}, NULL), NULL,
                               collect, NULL, NULL));
  ck_assert(is_strange_mode());
  th_context_destroy(context);
  fesetenv(FE_DFL_ENV);
}

// ---- Forks

static const char random_numbers[] =
    "func.func @main() -> tensor<4xf32> {\n"
    "  %a = stablehlo.constant dense<0.0> : tensor<f32>\n"
    "  %b = stablehlo.constant dense<1.0> : tensor<f32>\n"
    "  %s = stablehlo.constant dense<4> : tensor<1xi64>\n"
    "  %r = stablehlo.rng %a, %b, %s, distribution = UNIFORM\n"
    "      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>\n"
    "  return %r : tensor<4xf32>\n"
    "}";

static bool child_succeeds(pid_t child) {
  int status;
  return waitpid(child, &status, 0) == child && status == 0;
}

static bool child_draws_the_same(th_instance *instance) {
  uint32_t ours[4], theirs[4];
  int ends[2];
  ck_assert_int_eq(pipe(ends), 0);
  pid_t child = fork();
  bool has_run = th_instance_call(instance, NULL, (void *[]){ours});
  if (child == 0)
    _exit(!has_run || write(ends[1], ours, sizeof ours) != sizeof ours);
  ck_assert(has_run && child_succeeds(child));
  ck_assert_int_eq(read(ends[0], theirs, sizeof theirs), sizeof theirs);
  close(ends[0]);
  close(ends[1]);
  return memcmp(ours, theirs, sizeof ours) == 0;
}

BACKEND_TEST(only_a_given_seed_repeats) {
  compiled test;
  begin(&test, _i);
  compile(&test, random_numbers);
  th_instance *other = th_instance_create(test.program, NULL);
  uint32_t first[4], second[4];
  ck_assert(th_instance_call(test.instance, NULL, (void *[]){first}));
  ck_assert(th_instance_call(other, NULL, (void *[]){second}));
  ck_assert_mem_ne(first, second, sizeof first);
  ck_assert(!child_draws_the_same(other));
  th_instance_set_seed(other, 0);
  ck_assert(child_draws_the_same(other));
  th_instance_destroy(other);
  end(&test);
}

static bool negates(th_backend backend) {
  static const char text[] = "func.func @main(%x: tensor<f32>) -> tensor<f32> {\n"
                             "  %y = stablehlo.negate %x : tensor<f32>\n"
                             "  return %y : tensor<f32>\n"
                             "}";
  th_context *context = th_context_create();
  th_register_compiler(context);
  th_options *options = th_options_create(context);
  th_options_set_backend(options, backend);
  th_options_set_cache(options, false);
  th_program *program = th_compile(th_parse(context, (th_text){text, strlen(text)}, NULL), options);
  th_instance *instance = program ? th_instance_create(program, NULL) : NULL;
  float x = 2, y = 0;
  bool has_run = instance && th_instance_call(instance, (void *[]){&x}, (void *[]){&y});
  th_instance_destroy(instance);
  th_program_destroy(program);
  th_context_destroy(context);
  return has_run && y == -2;
}

// A sanitizer's own allocator may be left locked by a fork.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static void *keep_compiling(void *is_done) {
  while (!atomic_load((atomic_bool *)is_done))
    negates(TH_BACKEND_TCC);
  return NULL;
}

TEST(a_child_compiles_though_another_thread_was_compiling) {
  atomic_bool is_done = false;
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, keep_compiling, &is_done), 0);
  for (int round = 0; round < 200; round++) {
    pid_t child = fork();
    if (child == 0)
      _exit(!negates(TH_BACKEND_TCC));
    ck_assert(child_succeeds(child));
  }
  atomic_store(&is_done, true);
  pthread_join(thread, NULL);
}
#endif

// ---- Executable memory

BACKEND_TEST(runs_where_no_memory_may_become_executable) {
  enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
  pid_t child = fork();
  if (child == 0) {
    prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0); // Linux has it from 6.3
    bool is_right = true;
    for (int round = 0; round < 2; round++)
      is_right &= negates(_i);
    _exit(!is_right);
  }
  ck_assert(child_succeeds(child));
}
