// The value-bounds analysis through its public API.
#include "tinyhlo/tinyhlo.h"
#include "unit.h"

#include <string.h>

// %result = "toy.up_to"(%limit) is some index from 0 to the limit.
static void bound_up_to(th_bounds *bounds, th_value *value, int dimension) {
  th_affine *result = th_bounds_get(bounds, value, dimension);
  th_value *limit = th_op_operand(th_value_op(value), 0);
  th_bounds_state(bounds, result, TH_GREATER_EQUAL, th_bounds_number(bounds, 0));
  th_bounds_state(bounds, result, TH_LESS_EQUAL, th_bounds_get(bounds, limit, TH_NO_DIMENSION));
}

static void load_toy(th_dialect *dialect) {
  static const th_op_def ops[] = {
      {"up_to", .operands = "limit:index", .results = "result:index", .bound = bound_up_to}};
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

static const th_dialect_def toy_dialect = {"toy", .load = load_toy};

// The body of a function with the argument %n, in a new context.
static th_block *parse_body(const char *ops) {
  th_context *context = th_context_create();
  ck_assert(th_register_all(context) && th_dialect_register(context, &toy_dialect));
  const char *text = th_context_format(context, "func.func @f(%%n: index) {\n%s\nreturn\n}", ops);
  th_op *module = th_parse(context, (th_text){text, strlen(text)}, "test");
  ck_assert_ptr_nonnull(module);
  return th_op_body(th_block_first(th_op_body(module, 0)), 0);
}

static th_value *last_value(th_block *body) {
  return th_op_result(th_op_previous(th_block_last(body)), 0);
}

static bool is_given_value(void *given, th_value *value, int dimension) {
  return value == given && dimension == TH_NO_DIMENSION;
}

static const char clamped_draw[] = "%limit = affine.min affine_map<(d0) -> (d0, 9)>(%n)\n"
                                   "%x = \"toy.up_to\"(%limit) : (index) -> index";

TEST(a_users_op_contributes_facts) {
  th_block *body = parse_body(clamped_draw);
  th_context *context = th_op_context(th_block_first(body));
  th_bounds *bounds = th_bounds_create(context, NULL, NULL);
  th_affine *x = th_bounds_get(bounds, last_value(body), TH_NO_DIMENSION);
  th_affine *n = th_bounds_get(bounds, th_block_argument(body, 0), TH_NO_DIMENSION);
  int64_t constant;
  ck_assert(th_bounds_find_constant(bounds, TH_BOUND_UPPER, x, &constant));
  ck_assert_int_eq(constant, 10);
  ck_assert(!th_bounds_find_constant(bounds, TH_BOUND_EXACT, x, &constant));
  ck_assert_int_eq(th_bounds_compare(bounds, x, TH_GREATER, n), TH_NEVER);
  ck_assert_int_eq(th_bounds_compare(bounds, x, TH_LESS, n), TH_UNKNOWN);

  th_bounds_state(bounds, n, TH_EQUAL, th_bounds_number(bounds, 0));
  ck_assert(th_bounds_find_constant(bounds, TH_BOUND_EXACT, x, &constant));
  ck_assert_int_eq(constant, 0);
  th_bounds_destroy(bounds);
  th_context_destroy(context);
}

TEST(the_analysis_stops_where_the_caller_says) {
  th_block *body = parse_body(clamped_draw);
  th_context *context = th_op_context(th_block_first(body));
  th_value *limit = th_op_result(th_block_first(body), 0);
  th_bounds *bounds = th_bounds_create(context, is_given_value, limit);
  th_builder *builder = th_builder_create(context);
  th_builder_stand_in(builder, th_block_last(body));
  th_op *bound = th_value_op(th_bounds_reify(
      bounds, builder, TH_BOUND_UPPER, th_bounds_get(bounds, last_value(body), TH_NO_DIMENSION)));
  ck_assert_str_eq(th_attr_str(th_op_attr(bound, "map")), "affine_map<()[s0] -> (s0 + 1)>");
  ck_assert_ptr_eq(th_op_operand(bound, 0), limit);
  th_builder_destroy(builder);
  th_bounds_destroy(bounds);
  th_context_destroy(context);
}

// Wherever the budget runs out, the answer is unknown or right.
TEST(a_small_budget_never_gives_a_wrong_bound) {
  th_block *body = parse_body(clamped_draw);
  th_context *context = th_op_context(th_block_first(body));
  int unknown = 0, known = 0;
  for (int budget = 1; budget < 4000; budget += 7) {
    th_bounds *bounds = th_bounds_create(context, NULL, NULL);
    th_bounds_set_budget(bounds, budget);
    th_affine *x = th_bounds_get(bounds, last_value(body), TH_NO_DIMENSION);
    int64_t constant;
    bool is_known = th_bounds_find_constant(bounds, TH_BOUND_UPPER, x, &constant);
    ck_assert(!is_known || constant == 10);
    ck_assert_int_eq(th_bounds_compare(bounds, x, TH_LESS, th_bounds_number(bounds, 9)),
                     TH_UNKNOWN);
    ++*(is_known ? &known : &unknown);
    th_bounds_destroy(bounds);
  }
  ck_assert(known && unknown);
  th_context_destroy(context);
}
