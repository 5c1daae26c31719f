// No loop outlasts th_instance_cancel, or a failure.
#include "compiled.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

// Each takes the number of rounds, and returns how many it did.
#define HLO_LOOP(type, round)                                                                      \
  "func.func @main(%n: tensor<i64>) -> tensor<i64> {\n"                                            \
  "  %zero = stablehlo.constant dense<0> : tensor<i64>\n"                                          \
  "  %zeros = stablehlo.constant dense<0> : " type "\n"                                            \
  "  %r:2 = stablehlo.while(%i = %zero, %x = %zeros) : tensor<i64>, " type " cond {\n"             \
  "    %more = stablehlo.compare LT, %i, %n : (tensor<i64>, tensor<i64>) -> tensor<i1>\n"          \
  "    stablehlo.return %more : tensor<i1>\n"                                                      \
  "  } do {\n"                                                                                     \
  "    %one = stablehlo.constant dense<1> : tensor<i64>\n" round                                   \
  "    stablehlo.return %j, %y : tensor<i64>, " type "\n"                                          \
  "  }\n"                                                                                          \
  "  %sum = stablehlo.reduce(%r#1 init: %r#0) applies stablehlo.maximum across dimensions = [0]\n" \
  "      : (" type ", tensor<i64>) -> tensor<i64>\n"                                               \
  "  return %sum : tensor<i64>\n"                                                                  \
  "}"
#define COUNT(type)                                                                                \
  HLO_LOOP(type, "%j = stablehlo.add %i, %one : tensor<i64>\n"                                     \
                 "%y = stablehlo.not %x : " type "\n")
#define LOOP_LEVEL(body)                                                                           \
  "func.func private @count(%n: index, %cell: memref<index>) {\n"                                  \
  "  %c0 = arith.constant 0 : index\n  %c1 = arith.constant 1 : index\n"                           \
  "  %c2 = arith.constant 2 : index\n" body "  return\n"                                           \
  "}\n"                                                                                            \
  "func.func @main(%n: index) -> index {\n"                                                        \
  "  %cell = memref.alloca() : memref<index>\n"                                                    \
  "  %c0 = arith.constant 0 : index\n"                                                             \
  "  memref.store %c0, %cell[] : memref<index>\n"                                                  \
  "  call @count(%n, %cell) : (index, memref<index>) -> ()\n"                                      \
  "  %r = memref.load %cell[] : memref<index>\n"                                                   \
  "  return %r : index\n"                                                                          \
  "}"
#define STORE_COUNT "memref.store %n, %cell[] : memref<index>\n"

enum { HLO_LOOPS = 2 };

static const char *const loops[] = {
    COUNT("tensor<1xi64>"),
    COUNT("tensor<100xi64>"),
    LOOP_LEVEL("scf.for %i = %c0 to %n step %c1 {" STORE_COUNT "}"),
    LOOP_LEVEL("affine.for %i = 0 to %n {" STORE_COUNT "}"),
    LOOP_LEVEL("scf.parallel (%i) = (%c0) to (%n) step (%c1) {" STORE_COUNT "}"),
    LOOP_LEVEL("scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %n) step (%c1, %c1) {" STORE_COUNT "}"),
};

static int64_t count_to(compiled *test, int64_t rounds) {
  int64_t done;
  return th_instance_call(test->instance, (void *[]){&rounds}, (void *[]){&done}) ? done : -1;
}

// ThreadSanitizer holds a signal back until the next call of libc, which these loops never make.
#ifndef __SANITIZE_THREAD__
static th_instance *interrupted;

static void interrupt(int number) {
  (void)number;
  th_instance_cancel(interrupted); // NOLINT(bugprone-signal-handler)
}

LOOP_TEST(a_signal_handler_stops_any_loop, 2 * TH_COUNT(loops) + HLO_LOOPS) {
  compiled test;
  begin(&test, _i / TH_COUNT(loops));
  compile(&test, loops[_i % TH_COUNT(loops)]);
  interrupted = test.instance;
  signal(SIGVTALRM, interrupt);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 5000}, NULL);
  ck_assert_int_eq(count_to(&test, INT64_MAX), -1);
  ck_assert_str_eq(test.message, "the call was cancelled");
  ck_assert_int_eq(count_to(&test, 10), 10);
  end(&test);
}
#endif

static void *cancel_soon(void *instance) {
  usleep(2000);
  th_instance_cancel(instance);
  return NULL;
}

LOOP_TEST(a_cancel_stops_one_call_of_one_instance, TH_BACKEND_INTERP + 1) {
  compiled test;
  begin(&test, _i);
  compile(&test, loops[0]);
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, cancel_soon, test.instance), 0);
  ck_assert_int_eq(count_to(&test, INT64_MAX), -1);
  pthread_join(thread, NULL);

  compiled other = {.instance = th_instance_create(test.program, NULL)};
  th_instance_cancel(test.instance);
  ck_assert_int_eq(count_to(&other, 4), 4);
  ck_assert_int_eq(count_to(&test, 4), -1);
  ck_assert_int_eq(count_to(&test, 4), 4);
  th_instance_destroy(other.instance);
  end(&test);
}

static const char *refuse(const th_call *call, void *data) {
  (void)data;
  *(int64_t *)th_call_buffer(call, 1) = 0;
  return "no next round";
}

LOOP_TEST(a_failure_ends_the_loop_that_it_is_in, TH_BACKEND_INTERP + 1) {
  compiled test;
  begin(&test, _i);
  th_options_add_target(test.options, "next", refuse, NULL);
  compile(&test, HLO_LOOP("tensor<1xi64>",
                          "%j = stablehlo.custom_call @next(%i) : (tensor<i64>) -> tensor<i64>\n"
                          "%y = stablehlo.not %x : tensor<1xi64>\n"));
  ck_assert_int_eq(count_to(&test, 3), -1);
  ck_assert_str_eq(test.message, "custom call 'next' failed: no next round");
  end(&test);
}
