// A host survives running out of memory at any stage, and can go on afterwards.
#include "compiled.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// A sanitizer reserves terabytes of addresses, so they cannot be limited.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

enum { LENGTH = 2000 };

// Adds its argument to itself LENGTH times, by way of a large broadcast.
static th_text make_program(void) {
  static char text[LENGTH * 80];
  char *at = text + sprintf(text, "!big = tensor<1000000xi32>\n"
                                  "func.func @main(%%v0: tensor<i32>) -> tensor<i32> {\n");
  for (int i = 0; i < LENGTH; i++)
    at += sprintf(at, "%%v%d = stablehlo.add %%v%d, %%v0 : tensor<i32>\n", i + 1, i);
  at += sprintf(at,
                "%%all = stablehlo.broadcast_in_dim %%v%d, dims = [] : (tensor<i32>) -> !big\n"
                "%%big = stablehlo.abs %%all : !big\n"
                "%%kept = stablehlo.optimization_barrier %%big : !big\n"
                "%%one = stablehlo.slice %%kept [7:8] : (!big) -> tensor<1xi32>\n"
                "%%sum = stablehlo.reshape %%one : (tensor<1xi32>) -> tensor<i32>\n"
                "return %%sum : tensor<i32> }",
                LENGTH);
  return (th_text){text, (size_t)(at - text)};
}

static rlim_t bytes_in_use(void) {
  char line[100];
  FILE *file = fopen("/proc/self/statm", "r");
  ck_assert(file && fgets(line, sizeof line, file));
  fclose(file);
  return strtoul(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static bool runs_within(th_backend backend, th_text text, rlim_t room) {
  compiled test;
  begin(&test, backend);
  struct rlimit usual;
  ck_assert_int_eq(getrlimit(RLIMIT_AS, &usual), 0);
  ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){bytes_in_use() + room, usual.rlim_max}),
                   0);

  int32_t argument = 3, result = 0;
  th_op *module = th_parse(test.context, text, "test.mlir");
  test.program = module ? th_compile(module, test.options) : NULL;
  test.instance = test.program ? th_instance_create(test.program, NULL) : NULL;
  bool has_run =
      test.instance && th_instance_call(test.instance, (void *[]){&argument}, (void *[]){&result});
  end(&test);

  ck_assert_int_eq(setrlimit(RLIMIT_AS, &usual), 0);
  ck_assert_msg(has_run ? result == 3 * (LENGTH + 1) : strstr(test.message, "memory") != NULL,
                "with %lu bytes: %d, '%s'", (unsigned long)room, result, test.message);
  return has_run;
}

LOOP_TEST(a_host_survives_running_out_of_memory, 2) {
  th_text text = make_program();
  rlim_t room = 0;
  while (!runs_within(_i ? TH_BACKEND_INTERP : TH_BACKEND_TCC, text, room))
    room += (64 << 10) + room / 8;
  ck_assert_uint_gt(room, 0);
}

#endif
