// What a host sees of a program of the loop level: its functions are called, and globals last.
#include "compiled.h"

#include <pthread.h>

enum { COMPILERS = TH_BACKEND_CC + 1 };

static int64_t call(th_instance *instance, int64_t argument) {
  int64_t result;
  return th_instance_call(instance, (void *[]){&argument}, (void *[]){&result}) ? result : -1;
}

LOOP_TEST(each_instance_keeps_its_own_globals, COMPILERS) {
  compiled test;
  begin(&test, _i);
  compile(&test, "memref.global @total : memref<i64> = dense<100>\n"
                 "func.func @main(%x: i64) -> i64 {\n"
                 "  %total = memref.get_global @total : memref<i64>\n"
                 "  %before = memref.load %total[] : memref<i64>\n"
                 "  %after = arith.addi %before, %x : i64\n"
                 "  memref.store %after, %total[] : memref<i64>\n"
                 "  return %after : i64\n"
                 "}");
  ck_assert_int_eq(call(test.instance, 1), 101);
  th_instance *other = th_instance_create(test.program, NULL);
  ck_assert_int_eq(call(other, 20), 120);
  ck_assert_int_eq(call(test.instance, 2), 103);
  th_instance_destroy(other);
  end(&test);
}

// Returns its argument and that times the factor.
static const char *pair(const th_call *call, void *factor) {
  int64_t x = *(int64_t *)th_call_buffer(call, 0), *result = th_call_buffer(call, 1);
  ck_assert_str_eq(th_call_buffer_element(call, 0), "i64");
  ck_assert_int_eq(th_call_buffer_shape(call, 1).at[0], 2);
  result[0] = x;
  result[1] = x * *(int *)factor;
  return x < 0 ? "that is negative" : NULL;
}

// The name is also one of libm's.
LOOP_TEST(a_function_without_a_body_is_the_hosts, COMPILERS) {
  compiled test;
  int factor = 7;
  begin(&test, _i);
  th_options_add_target(test.options, "log", pair, &factor);
  compile(&test, "func.func private @log(i64) -> memref<2xi64>\n"
                 "func.func @main(%x: i64) -> i64 {\n"
                 "  %f = func.constant @log : (i64) -> memref<2xi64>\n"
                 "  %a = call @log(%x) : (i64) -> memref<2xi64>\n"
                 "  %y = affine.load %a[1] : memref<2xi64>\n"
                 "  %b = call_indirect %f(%y) : (i64) -> memref<2xi64>\n"
                 "  %z = affine.load %b[1] : memref<2xi64>\n"
                 "  return %z : i64\n"
                 "}");
  ck_assert_int_eq(call(test.instance, 2), 98);
  ck_assert_int_eq(call(test.instance, -2), -1);
  ck_assert_str_eq(test.message, "custom call 'log' failed: that is negative");
  ck_assert_int_eq(test.line, 4);
  ck_assert_int_eq(call(test.instance, 1), 49);
  end(&test);
}

static const char triangle[] = "func.func @main(%n: i64) -> i64 {\n"
                               "  %zero = arith.constant 0 : i64\n"
                               "  %one = arith.constant 1 : i64\n"
                               "  %more = arith.cmpi sgt, %n, %zero : i64\n"
                               "  cf.cond_br %more, ^deeper, ^end(%zero : i64)\n"
                               "^deeper:\n"
                               "  %less = arith.subi %n, %one : i64\n"
                               "  %rest = call @main(%less) : (i64) -> i64\n"
                               "  %sum = arith.addi %rest, %n : i64\n"
                               "  cf.br ^end(%sum : i64)\n"
                               "^end(%r: i64):\n"
                               "  return %r : i64\n"
                               "}";

LOOP_TEST(recursion_reaches_its_limit_and_no_further, COMPILERS) {
  compiled test;
  begin(&test, _i);
  compile(&test, triangle);
  ck_assert_int_eq(call(test.instance, 10001), -1);
  ck_assert_str_eq(test.message, "recursion goes beyond the limit of 10000 levels");
  ck_assert_int_eq(call(test.instance, 10000), 50005000);
  end(&test);
}

static void *recurse_deeply(void *test) {
  return call(((compiled *)test)->instance, 10000) == -1 ? test : NULL;
}

TEST(recursion_stays_within_a_small_stack) {
  compiled test;
  begin(&test, TH_BACKEND_TCC);
  compile(&test, triangle);
  ck_assert_int_eq(call(test.instance, 1000), 500500);
  enum { STACK_BYTES = 256 << 10 };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_t thread;
  void *failed;
  ck_assert_int_eq(pthread_create(&thread, &attributes, recurse_deeply, &test), 0);
  pthread_join(thread, &failed);
  pthread_attr_destroy(&attributes);
  ck_assert(failed);
  ck_assert(strstr(test.message, "recursion fills the thread's stack"));
  end(&test);
}
