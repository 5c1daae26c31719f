// The evaluator's own interface: what it refuses, how it calls, and how it folds.
#include "interp/interp.h"

#include "../core/fixture.h"
#include "runtime/custom_call.h"

static fixture state;

static th_op *function_of(const char *source) {
  th_register_all(set_up(&state));
  th_op *module = parse(&state, source);
  ck_assert_msg(module && th_op_verify(module), "%s", state.error);
  return th_block_first(th_op_body(module, 0));
}

static th_tensor *tensor_of(const char *text) {
  return th_tensor_create_from_attr(th_attr_parse(state.context, text_of(text), "attr"));
}

// The first result as text, or the error.
static const char *call(th_op *function, th_rt_env env, th_tensor *const *arguments) {
  th_tensor *results[2];
  if (!th_interp_check(function) || !th_interp_call(function, &env, arguments, results))
    return state.error;
  return th_attr_str(th_tensor_to_attr(results[0]));
}

#define UNARY(type, body)                                                                          \
  "func.func @f(%x: " type ") -> " type " {\n" body "\nreturn %y : " type "}"
#define VECTOR "tensor<?xi32>"
#define ALL_GATHER(groups)                                                                         \
  "%y = \"stablehlo.all_gather\"(%x) {all_gather_dim = 0, replica_groups = " groups "} : (" VECTOR \
  ") -> " VECTOR

// Each is called on [1, 2, 3].
static const char *const CALLS[][2] = {
    {UNARY(VECTOR,
           "%y = stablehlo.concatenate %x, %x, dim = 0 : (" VECTOR ", " VECTOR ") -> " VECTOR),
     "dense<[1, 2, 3, 1, 2, 3]>"},

    {UNARY(VECTOR, ALL_GATHER("dense<[[0, 1]]> : tensor<1x2xi64>")),
     "'stablehlo.all_gather' op cannot run: it needs several devices"},
    {UNARY(VECTOR, "%t = \"stablehlo.after_all\"() : () -> !stablehlo.token\n"
                   "%y, %u = \"stablehlo.infeed\"(%t) : (!stablehlo.token) -> (" VECTOR
                   ", !stablehlo.token)"),
     "'stablehlo.infeed' op cannot run: it needs a channel"},
    {UNARY("tensor<3x!quant.uniform<i8:f32, 0.5>>",
           "%y = stablehlo.abs %x : tensor<3x!quant.uniform<i8:f32, 0.5>>"),
     "which is not a tensor of numbers"},
    {UNARY(VECTOR, "%y = \"other.op\"(%x) : (" VECTOR ") -> " VECTOR), "'other.op' op cannot run"},
    {UNARY(VECTOR, "%y = call @f(%x) : (" VECTOR ") -> " VECTOR), "deeper than the limit of 512"},
    {UNARY("tensor<2xi32>", "%y = stablehlo.abs %x : tensor<2xi32>"),
     "expects tensor<2xi32> for argument 0, not tensor<3xi32>"},
    {UNARY(VECTOR, "%c = stablehlo.constant dense<1> : tensor<2xi32>\n"
                   "%y = stablehlo.add %x, %c : (" VECTOR ", tensor<2xi32>) -> " VECTOR),
     "needs operands of one shape, but got [3] and [2]"},
    {UNARY(VECTOR, "%c = stablehlo.constant dense<1> : tensor<2x1xi32>\n"
                   "%y = stablehlo.dot_general %x, %c, contracting_dims = [0] x [0] : (" VECTOR
                   ", tensor<2x1xi32>) -> " VECTOR),
     "'stablehlo.dot_general' op"},
    {UNARY(VECTOR, "%y = stablehlo.abs %x : " VECTOR "\n"
                   "%z = stablehlo.abs %x : (" VECTOR ") -> tensor<4xi32>"),
     "gave a tensor<3xi32> where the program declares tensor<4xi32>"},
};

LOOP_TEST(runs_or_says_why_not, TH_COUNT(CALLS)) {
  th_op *function = function_of(CALLS[_i][0]);
  th_tensor *argument = tensor_of("dense<[1, 2, 3]> : tensor<3xi32>");
  const char *outcome = call(function, (th_rt_env){0}, &argument);
  ASSERT_CONTAINS(outcome, CALLS[_i][1]);
  th_context_destroy(state.context);
}

TEST(flattens_tuples_and_leaves_tokens_out) {
  th_op *function =
      function_of("!pair = tuple<!stablehlo.token, tuple<tensor<i8>>>\n"
                  "func.func @f(%a: tensor<f32>, %b: !pair) -> (!pair, tensor<f32>) {\n"
                  "  return %b, %a : !pair, tensor<f32> }");
  th_tensor *arguments[] = {tensor_of("dense<1.0> : tensor<f32>"),
                            tensor_of("dense<7> : tensor<i8>")};
  ck_assert_str_eq(call(function, (th_rt_env){0}, arguments), "dense<7> : tensor<i8>");
  th_context_destroy(state.context);
}

// Scales the elements as they lie in memory.
static const char *scale(const th_rt_call *call) {
  ck_assert_str_eq(call->operands[0].type->element, "i32");
  ck_assert_int_eq(call->operands[0].type->sizes[1], 3);
  ck_assert_str_eq(th_rt_call_option(call->descriptor, "label"), "a = 1");
  ck_assert_str_eq(th_rt_call_option(call->descriptor, "offset"), "-2");
  ck_assert_ptr_null(th_rt_call_option(call->descriptor, "a"));
  int factor = *(int *)call->user_data;
  for (int i = 0; i < 6; i++)
    ((int32_t *)call->results[0].data)[i] = ((int32_t *)call->operands[0].data)[i] * factor;
  return factor ? NULL : "nothing is left";
}

TEST(calls_a_target_in_its_layouts) {
  th_op *function = function_of(
      UNARY("tensor<2x3xi32>", "%y = stablehlo.custom_call @scale(%x) {api_version = 4 : i32,"
                               "  backend_config = {label = \"a = 1\", offset = -2},"
                               "  operand_layouts = [dense<[0, 1]> : tensor<2xindex>],"
                               "  result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : "
                               "(tensor<2x3xi32>) -> tensor<2x3xi32>"));
  th_tensor *argument = tensor_of("dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>");
  int factor = 10;
  th_rt_env env = {.targets = &(th_rt_target){"scale", scale, &factor, NULL}};
  ck_assert_str_eq(call(function, env, &argument),
                   "dense<[[10, 40, 20], [50, 30, 60]]> : tensor<2x3xi32>");
  factor = 0;
  const char *outcome = call(function, env, &argument);
  ASSERT_CONTAINS(outcome, "custom call 'scale' failed: nothing is left");
  th_context_destroy(state.context);
}

#define HUGE "tensor<1000000x1000000xf32>"
#define MAP_ADDING(addend)                                                                         \
  "func.func @f(%outer: tensor<i32>) {\n%c = stablehlo.constant dense<5> : tensor<i32>\n"          \
  "%x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>\n"                                        \
  "%y = \"stablehlo.map\"(%x) ({ ^bb0(%e: tensor<i32>):\n"                                         \
  "  %r = stablehlo.add %e, " addend " : tensor<i32>\n stablehlo.return %r : tensor<i32>\n"        \
  "}) {dimensions = array<i64: 0>} : (tensor<2xi32>) -> tensor<2xi32>\nreturn }"

// The last op before the return folds to this, or not at all.
static const char *const FOLDS[][2] = {
    {"func.func @f() { %x = stablehlo.constant dense<2.0> : " HUGE "\n"
     "%y = stablehlo.multiply %x, %x : " HUGE "\nreturn }",
     "dense<4.000000e+00> : " HUGE},
    {"func.func @f() { %x = stablehlo.constant dense<2.0> : tensor<f32>\n"
     "%y = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> " HUGE "\nreturn }",
     "dense<2.000000e+00> : " HUGE},
    {"func.func @f() { %y = stablehlo.iota dim = 0 : tensor<3xi8>\nreturn }",
     "dense<[0, 1, 2]> : tensor<3xi8>"},
    {"func.func @f() { %y = stablehlo.iota dim = 0 : tensor<2000xi8>\nreturn }", NULL},
    {MAP_ADDING("%c"), "dense<[6, 7]> : tensor<2xi32>"},
    {MAP_ADDING("%outer"), NULL},
    {"func.func @f() { %t = stablehlo.constant dense<true> : tensor<i1>\n"
     "%y = stablehlo.while(%x = %t) : tensor<i1> cond { stablehlo.return %x : tensor<i1> }\n"
     "do { stablehlo.return %x : tensor<i1> }\nreturn }",
     NULL},
    {"func.func @f() { %y = stablehlo.custom_call @g() : () -> tensor<f32>\nreturn }", NULL},
};

LOOP_TEST(folds_quietly_within_a_budget, TH_COUNT(FOLDS)) {
  th_op *op = th_op_previous(th_block_last(th_op_body(function_of(FOLDS[_i][0]), 0)));
  th_attr *operands[2], *result;
  int count = th_op_operands(op).count;
  for (int i = 0; i < count; i++)
    operands[i] = th_value_constant(th_op_operand(op, i));
  bool has_folded = th_interp_fold(op, (th_attrs){operands, count}, 1000, &result);
  ck_assert_pstr_eq(has_folded ? th_attr_str(result) : NULL, FOLDS[_i][1]);
  ck_assert_int_eq(state.context->error_count, 0);
  th_context_destroy(state.context);
}
