// Programs outlive their context, share threads, and keep each call's failure apart.
#include "compiled.h"

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define BACKEND_TEST(name) LOOP_TEST(name, TH_BACKEND_INTERP + 1)

enum { LARGE = 100000, SMALL = 50 };

static const char *pass_unless_negative(const th_call *call, void *data) {
  (void)data;
  static _Thread_local char message[40];
  int32_t index = *(int32_t *)th_call_buffer(call, 1) = *(int32_t *)th_call_buffer(call, 0);
  snprintf(message, sizeof message, "index %d", index);
  return index < 0 ? message : NULL;
}

// Returns large[at] + small[at], with both tables bound.
static void compile_lookup(compiled *test, th_backend backend) {
  static int32_t table[LARGE];
  for (int i = 0; i < LARGE; i++)
    table[i] = i * 3;
  begin(test, backend);
  th_options_bind_argument(test->options, 1, table);
  th_options_bind_argument(test->options, 2, table + 1);
  th_options_add_target(test->options, "check", pass_unless_negative, NULL);
  th_options_add_target(test->options, "unused", NULL, NULL);
  compile(test, "!i = tensor<i32>\n!one = tensor<1xi32>\n"
                "func.func @main(%at: !i, %large: tensor<100000xi32>, %small: tensor<50xi32>) "
                "-> !one {\n"
                "  %i = stablehlo.custom_call @check(%at) : (!i) -> !i\n"
                "  %a = stablehlo.dynamic_slice %large, %i, sizes = [1] "
                ": (tensor<100000xi32>, !i) -> !one\n"
                "  %b = stablehlo.dynamic_slice %small, %i, sizes = [1] "
                ": (tensor<50xi32>, !i) -> !one\n"
                "  %r = stablehlo.add %a, %b : !one\n"
                "  return %r : !one\n"
                "}");
}

// Freed memory is overwritten, so that what still points into it goes wrong.
static void destroy_context(compiled *test) {
  mallopt(M_PERTURB, 0x5a);
  th_context_destroy(test->context);
  test->context = NULL;
  test->options = NULL;
}

static int32_t look_up(th_instance *instance, int32_t at) {
  int32_t sum;
  return th_instance_call(instance, (void *[]){&at, NULL, NULL}, (void *[]){&sum}) ? sum : -1;
}

static void collect(void *text, const char *piece, size_t size) { strncat(text, piece, size); }

BACKEND_TEST(a_program_outlives_its_context) {
  compiled test;
  compile_lookup(&test, _i);
  th_type *i32 = th_type_get_int(test.context, 32);
  ck_assert_ptr_eq(th_program_result_type(test.program, 0), th_type_get_tensor(TH_INTS(1), i32));
  ck_assert_int_eq(look_up(test.instance, -1), -1);
  ck_assert_str_eq(test.message, "custom call 'check' failed: index -1");
  destroy_context(&test);

  ck_assert_int_eq(look_up(test.instance, 7), 21 + 24);
  ck_assert_ptr_null(th_instance_error(test.instance));
  th_instance *later = th_instance_create(test.program, NULL);
  ck_assert_int_eq(look_up(later, LARGE - 1), 3 * (LARGE - 1) + 3 * SMALL);
  ck_assert_int_eq(look_up(later, -2), -1);
  ck_assert_str_eq(th_instance_error(later), "test.mlir:4:8: custom call 'check' failed: index -2");
  ck_assert_str_eq(test.message, "custom call 'check' failed: index -1");
  th_instance_destroy(later);

  ck_assert_str_eq(th_type_str(th_program_argument_type(test.program, 2)), "tensor<50xi32>");
  ck_assert_int_eq(th_type_dim(th_program_result_type(test.program, 0), 0), 1);
  ck_assert_int_eq(th_program_argument_size(test.program, 1), 4 * LARGE);
  ck_assert_int_eq(th_program_result_donor(test.program, 0), -1);
  end(&test);
}

LOOP_TEST(a_profile_outlives_the_context, TH_BACKEND_CC + 1) {
  compiled test;
  begin(&test, _i);
  th_options_set_profile(test.options, true);
  compile(&test, "func.func @main(%x: tensor<100xf32>) -> tensor<100xf32> {\n"
                 "  %y = stablehlo.tanh %x : tensor<100xf32>\n"
                 "  return %y : tensor<100xf32>\n"
                 "}");
  destroy_context(&test);
  float x[100] = {0}, y[100];
  ck_assert(th_instance_call(test.instance, (void *[]){x}, (void *[]){y}));
  char profile[2000] = "";
  th_instance_print_profile(test.instance, collect, profile);
  ck_assert_msg(strstr(profile, "tanh") && strstr(profile, " at test.mlir:2:8"), "%s", profile);
  end(&test);
}

// ---- Failures

enum { CALLERS = 3, ROUNDS = 300 };

typedef struct {
  th_program *program;
  atomic_int started, wrong, reports;
} callers;

static void count_report(void *data, th_severity severity, th_attr *location, const char *message) {
  (void)severity, (void)message;
  callers *all = data;
  all->reports++;
  all->wrong += th_loc_position(location).line != 4;
}

static void *fail_every_other_call(void *data) {
  callers *all = data;
  th_instance *instance = th_instance_create(all->program, NULL);
  int32_t own = -1 - all->started++;
  char expected[80];
  snprintf(expected, sizeof expected, "test.mlir:4:8: custom call 'check' failed: index %d", own);
  for (int round = 0; round < ROUNDS; round++) {
    all->wrong +=
        look_up(instance, own) != -1 || strcmp(th_instance_error(instance), expected) != 0;
    all->wrong += look_up(instance, 1) != 9 || th_instance_error(instance);
  }
  th_instance_destroy(instance);
  return NULL;
}

BACKEND_TEST(each_call_has_its_own_failure_while_the_context_goes) {
  compiled test;
  compile_lookup(&test, _i);
  callers all = {.program = test.program};
  th_context_set_handler(test.context, count_report, &all);
  pthread_t threads[CALLERS];
  for (int i = 0; i < CALLERS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, fail_every_other_call, &all), 0);
  while (!all.reports)
    sched_yield();
  destroy_context(&test);
  int reports = all.reports;
  for (int i = 0; i < CALLERS; i++)
    pthread_join(threads[i], NULL);
  ck_assert_int_eq(all.wrong, 0);
  ck_assert_int_eq(all.reports, reports);
  end(&test);
}

// Stays in the handler from the first wait to the second.
static void hold_report(void *barrier, th_severity severity, th_attr *location,
                        const char *message) {
  (void)severity, (void)location, (void)message;
  pthread_barrier_wait(barrier);
  pthread_barrier_wait(barrier);
}

static void *fail_once(void *instance) { return look_up(instance, -1) == -1 ? instance : NULL; }

TEST(the_child_of_a_fork_does_not_wait_for_a_handler_in_its_parent) {
  compiled test;
  compile_lookup(&test, TH_BACKEND_TCC);
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, 2);
  th_context_set_handler(test.context, hold_report, &barrier);
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, fail_once, test.instance), 0);
  pthread_barrier_wait(&barrier);
  pid_t child = fork();
  if (child == 0) {
    th_context_destroy(test.context);
    _exit(0);
  }
  int status;
  ck_assert(waitpid(child, &status, 0) == child && status == 0);
  pthread_barrier_wait(&barrier);
  pthread_join(thread, NULL);
  end(&test);
}

// ---- Threads and memory

static int count_threads(void) {
  int count = 0;
  DIR *listing = opendir("/proc/self/task");
  ck_assert(listing);
  for (struct dirent *item; (item = readdir(listing));)
    count += item->d_name[0] != '.';
  closedir(listing);
  return count;
}

TEST(programs_share_threads_unless_they_ask_for_their_own) {
  compiled first, second, own;
  compile_lookup(&first, TH_BACKEND_TCC);
  int threads = count_threads();
  compile_lookup(&second, TH_BACKEND_TCC);
  end(&first);
  ck_assert_int_eq(count_threads(), threads);
  begin(&own, TH_BACKEND_TCC);
  th_options_set_threads(own.options, 3);
  compile(&own, "func.func @main() { return }");
  ck_assert_int_ge(count_threads(), threads + 2);
  end(&second);
  end(&own);
}

// A sanitizer has an allocator of its own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static int64_t bytes_in_use(void) { return (int64_t)(mallinfo2().uordblks + mallinfo2().hblkhd); }

BACKEND_TEST(a_large_constant_is_never_copied_again) {
  enum { TABLE_BYTES = 4 * LARGE };
  int64_t before = bytes_in_use();
  compiled test;
  compile_lookup(&test, _i);
  ck_assert_int_eq(look_up(test.instance, 1), 9);
  ck_assert_int_lt(bytes_in_use() - before, 2 * TABLE_BYTES);
  destroy_context(&test);
  ck_assert_int_gt(bytes_in_use() - before, TABLE_BYTES);
  end(&test);
  ck_assert_int_lt(bytes_in_use() - before, TABLE_BYTES / 2);
}
#endif
