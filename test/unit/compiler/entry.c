// What th_compile makes of an entry's donors, platform index and custom calls, on each back end.
#include "compiled.h"

#define BACKEND_TEST(name) LOOP_TEST(name, TH_BACKEND_INTERP + 1)

BACKEND_TEST(matches_donors_by_name_then_type_then_size) {
  compiled test;
  begin(&test, _i);
  compile(&test, "!flat = tensor<6xf32>\n!wide = tensor<2x3xf32>\n!tall = tensor<3x2xf32>\n"
                 "func.func @main(%token: !stablehlo.token,\n"
                 "    %a: !wide {jax.buffer_donor = true}, %b: !flat {jax.buffer_donor = true},\n"
                 "    %c: !flat {tf.aliasing_output = 1 : i32},\n"
                 "    %d: tensor<6xi32> {jax.buffer_donor = true},\n"
                 "    %e: !flat {jax.buffer_donor = false})\n"
                 "    -> (!stablehlo.token, !flat, !flat, !tall, !flat) {\n"
                 "  %t = stablehlo.transpose %a, dims = [1, 0] : (!wide) -> !tall\n"
                 "  %u = stablehlo.add %t, %t : !tall\n"
                 "  return %token, %b, %c, %u, %e : !stablehlo.token, !flat, !flat, !tall, !flat\n"
                 "}");
  const int donors[] = {2, 1, 0, -1};
  for (int i = 0; i < 4; i++)
    ck_assert_int_eq(th_program_result_donor(test.program, i), donors[i]);

  float a[6], b[6], c[6], e[6], copy[6];
  int32_t d[6] = {0};
  for (int i = 0; i < 6; i++) {
    a[i] = (float)i;
    b[i] = (float)(10 + i);
    c[i] = (float)(20 + i);
    e[i] = (float)(30 + i);
  }
  ck_assert(th_instance_call(test.instance, (void *[]){a, b, c, d, e}, (void *[]){c, b, a, copy}));
  const float doubled[] = {0, 6, 2, 8, 4, 10};
  for (int i = 0; i < 6; i++)
    ck_assert(a[i] == doubled[i] && b[i] == 20 + i && c[i] == 10 + i && copy[i] == 30 + i);
  end(&test);
}

static const char *write_seven(const th_call *call, void *data) {
  (void)data;
  *(int32_t *)th_call_buffer(call, 0) = 7;
  return NULL;
}

BACKEND_TEST(knows_the_cpu_by_a_registered_target_and_ignores_the_index) {
  compiled test;
  begin(&test, _i);
  th_options_add_target(test.options, "seven", write_seven, NULL);
  compile(&test, "!i = tensor<i32>\n"
                 "func.func @main(%index: !i {jax.global_constant = \"_platform_index\"}) -> !i {\n"
                 "  %r = \"stablehlo.case\"(%index) ({\n"
                 "    %0 = stablehlo.constant dense<1> : !i\n"
                 "    stablehlo.return %0 : !i\n"
                 "  }, {\n"
                 "    %0 = stablehlo.custom_call @seven() : () -> !i\n"
                 "    stablehlo.return %0 : !i\n"
                 "  }) : (!i) -> !i\n"
                 "  return %r : !i\n"
                 "}");
  ck_assert_int_eq(th_program_argument_count(test.program), 1);
  int32_t result = 0;
  ck_assert(th_instance_call(test.instance, (void *[]){NULL}, (void *[]){&result}));
  ck_assert_int_eq(result, 7);
  end(&test);
}

BACKEND_TEST(refuses_an_unknown_target_that_every_call_reaches) {
  compiled test;
  begin(&test, _i);
  ck_assert(!try_compile(&test, "func.func private @inner() -> tensor<i32> {\n"
                                "  %0 = stablehlo.custom_call @nobody() : () -> tensor<i32>\n"
                                "  return %0 : tensor<i32>\n"
                                "}\n"
                                "func.func @main() -> tensor<i32> {\n"
                                "  %0 = call @inner() : () -> tensor<i32>\n"
                                "  return %0 : tensor<i32>\n"
                                "}"));
  ck_assert_msg(strstr(test.message, "no target named 'nobody'"), "%s", test.message);
  ck_assert_int_eq(test.line, 2);
  end(&test);
}

BACKEND_TEST(fails_at_an_unknown_target_in_a_branch_only_when_it_is_taken) {
  compiled test;
  begin(&test, _i);
  compile(&test, "func.func @main(%p: tensor<i1>, %x: tensor<i32>) -> tensor<i32> {\n"
                 "  %r = \"stablehlo.if\"(%p) ({\n"
                 "    %0 = stablehlo.custom_call @nobody() : () -> tensor<i32>\n"
                 "    stablehlo.return %0 : tensor<i32>\n"
                 "  }, {\n"
                 "    stablehlo.return %x : tensor<i32>\n"
                 "  }) : (tensor<i1>) -> tensor<i32>\n"
                 "  return %r : tensor<i32>\n"
                 "}");
  int32_t x = 5, result = 0;
  ck_assert(th_instance_call(test.instance, (void *[]){&(bool){false}, &x}, (void *[]){&result}));
  ck_assert_int_eq(result, 5);
  ck_assert(!th_instance_call(test.instance, (void *[]){&(bool){true}, &x}, (void *[]){&result}));
  ck_assert_msg(strstr(test.message, "'nobody' failed: no target"), "%s", test.message);
  ck_assert_int_eq(test.line, 3);
  end(&test);
}
