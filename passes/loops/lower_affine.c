// --lower-affine rewrites the affine dialect in arith, scf and memref.
//
//   affine.for %i = 0 to %n { affine.load %a[%i + 1] }
//   =>
//   scf.for %i = %c0 to %n step %c1 { %j = arith.addi %i, %c1;  memref.load %a[%j] }
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "loops/passes.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/type.h"

#include <math.h>

// ---- Expressions. The patterns check the divisors first, so building cannot fail.

static bool has_positive_divisors(th_affine *expr) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind < TH_AFFINE_ADD)
    return true;
  th_affine *rhs = th_affine_rhs(expr);
  if (kind > TH_AFFINE_MUL && th_affine_kind(rhs) == TH_AFFINE_CONSTANT &&
      th_affine_value(rhs) <= 0)
    return false;
  return has_positive_divisors(th_affine_lhs(expr)) && has_positive_divisors(rhs);
}

static bool check_divisors(th_op *op) {
  th_named_attrs attrs = th_op_attrs(op);
  for (int i = 0; i < attrs.count; i++) {
    th_attr *map = attrs.at[i].value;
    if (th_attr_is(map, TH_ATTR_AFFINE_SET))
      map = th_affine_set_map(map);
    th_affines results =
        th_attr_is(map, TH_ATTR_AFFINE_MAP) ? th_affine_map_results(map) : (th_affines){0};
    for (int j = 0; j < results.count; j++)
      if (!has_positive_divisors(results.at[j]))
        return th_decline(op, "it divides by a number that is not positive");
  }
  return true;
}

// The remainder that is never negative.
static th_value *build_mod(th_builder *builder, th_value *lhs, th_value *rhs) {
  th_value *rest = th_arith_binary(builder, TH_ARITH_REMSI, lhs, rhs);
  th_value *is_negative = th_arith_cmpi(builder, TH_CMPI_SLT, rest, th_arith_index(builder, 0));
  return th_arith_select(builder, is_negative, th_arith_binary(builder, TH_ARITH_ADDI, rest, rhs),
                         rest);
}

static th_value *build_expr(th_builder *builder, th_affine_use use, th_affine *expr) {
  static const int kinds[] = {[TH_AFFINE_ADD] = TH_ARITH_ADDI,
                              [TH_AFFINE_MUL] = TH_ARITH_MULI,
                              [TH_AFFINE_FLOOR_DIV] = TH_ARITH_FLOORDIVSI,
                              [TH_AFFINE_CEIL_DIV] = TH_ARITH_CEILDIVSI};
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_CONSTANT)
    return th_arith_index(builder, th_affine_value(expr));
  if (kind < TH_AFFINE_ADD)
    return use.operands
        .at[th_affine_value(expr) + (kind == TH_AFFINE_SYMBOL ? th_affine_map_dims(use.map) : 0)];
  th_value *lhs = build_expr(builder, use, th_affine_lhs(expr));
  th_value *rhs = build_expr(builder, use, th_affine_rhs(expr));
  return kind == TH_AFFINE_MOD ? build_mod(builder, lhs, rhs)
                               : th_arith_binary(builder, kinds[kind], lhs, rhs);
}

static th_value **new_values(th_builder *builder, int count) {
  return th_context_allocate(th_builder_context(builder), count, sizeof(th_value *));
}

static th_values build_results(th_builder *builder, th_affine_use use) {
  th_affines exprs = th_affine_map_results(use.map);
  th_value **values = new_values(builder, exprs.count);
  for (int i = 0; i < exprs.count; i++)
    values[i] = build_expr(builder, use, exprs.at[i]);
  return (th_values){values, exprs.count};
}

static th_value *build_extreme(th_builder *builder, th_affine_use use, bool is_least) {
  th_values values = build_results(builder, use);
  th_value *best = values.at[0];
  for (int i = 1; i < values.count; i++)
    best = th_arith_binary(builder, is_least ? TH_ARITH_MINSI : TH_ARITH_MAXSI, best, values.at[i]);
  return best;
}

static th_value *build_bound(th_builder *builder, th_op *loop, int side, int counter) {
  return build_extreme(builder, th_affine_loop_bound(loop, side, counter), side == TH_AFFINE_UPPER);
}

// ---- Ops without regions

static bool lower_apply(th_builder *builder, th_op *op) {
  return check_divisors(op) && th_replace(op, build_extreme(builder, th_affine_op_map(op),
                                                            th_op_kind(op) == TH_AFFINE_MIN));
}

static bool lower_delinearize(th_builder *builder, th_op *op) {
  int count = th_op_results(op).count;
  th_value **digits = new_values(builder, count);
  digits[0] = th_op_operand(op, 0);
  for (int i = count - 1; i > 0; i--) {
    digits[i] = build_mod(builder, digits[0], th_op_operand(op, 1 + i));
    digits[0] = th_arith_binary(builder, TH_ARITH_FLOORDIVSI, digits[0], th_op_operand(op, 1 + i));
  }
  th_op_replace(op, (th_values){digits, count});
  return true;
}

// The pattern's data names the memref op, which has the same other attributes.
static bool lower_access(th_builder *builder, th_op *op) {
  if (!check_divisors(op))
    return false;
  th_context *context = th_op_context(op);
  th_affine_use use = th_affine_op_map(op);
  th_values leading = {th_op_operands(op).at, th_op_operands(op).count - use.operands.count};
  th_values operands = th_values_concat(context, leading, build_results(builder, use));
  th_op *access =
      TH_BUILD_OP(builder, .name = th_pattern_data(builder), .operands = operands,
                  .results = th_values_types(context, th_op_results(op)), .attrs = th_op_attrs(op));
  if (!access)
    return false;
  th_op_set_attr(access, "map", NULL);
  th_op_replace(op, th_op_results(access));
  return true;
}

static bool decline_vector(th_builder *builder, th_op *op) {
  (void)builder;
  return th_decline(op, "that needs the vector dialect, which is not supported");
}

// ---- Loops and ifs

// Moves the ops of a region of `from` into that of `to`, and returns what they yield.
static th_values move_body(th_op *from, th_op *to, int region) {
  th_block *source = th_op_body(from, region), *target = th_op_body(to, region);
  th_values arguments = {th_block_arguments(target).at, th_block_arguments(source).count};
  th_move_body(source, arguments, th_before(th_block_last(target)));
  return th_op_yielded(from, region);
}

static bool replace_with_regions(th_op *op, th_op *replacement) {
  for (int i = 0; i < th_op_regions(op).count && th_op_body(op, i); i++)
    th_op_set_operands(th_block_last(th_op_body(replacement, i)), move_body(op, replacement, i));
  th_op_replace(op, th_op_results(replacement));
  return true;
}

static bool lower_for(th_builder *builder, th_op *op) {
  if (!check_divisors(op))
    return false;
  th_value *lower = build_bound(builder, op, TH_AFFINE_LOWER, 0);
  th_value *upper = build_bound(builder, op, TH_AFFINE_UPPER, 0);
  th_value *step = th_arith_index(builder, th_op_int(op, "step", 1));
  return replace_with_regions(
      op, th_scf_for(builder, lower, upper, step, th_op_operand_group(op, TH_AFFINE_INITIAL)));
}

static bool lower_if(th_builder *builder, th_op *op) {
  if (!check_divisors(op))
    return false;
  th_context *context = th_op_context(op);
  th_value *zero = th_arith_index(builder, 0), *all = NULL;
  th_values constraints = build_results(builder, th_affine_op_map(op));
  for (int i = 0; i < constraints.count; i++) {
    bool is_equality = th_affine_set_is_equality(th_op_attr(op, "condition"), i);
    th_value *holds =
        th_arith_cmpi(builder, is_equality ? TH_CMPI_EQ : TH_CMPI_SGE, constraints.at[i], zero);
    all = all ? th_arith_binary(builder, TH_ARITH_ANDI, all, holds) : holds;
  }
  if (!all)
    all = th_arith_constant(builder, th_attr_get_bool(context, true));
  th_types results = th_values_types(context, th_op_results(op));
  return replace_with_regions(op, th_scf_if(builder, all, results, th_op_body(op, 1)));
}

// ---- Parallel loops

static const struct {
  int combiner;
  double identity; // for an integer, an infinity stands for its least or greatest signed value
} reductions[] = {
    [TH_AFFINE_REDUCE_ADDF] = {TH_ARITH_ADDF, 0},
    [TH_AFFINE_REDUCE_MULF] = {TH_ARITH_MULF, 1},
    [TH_AFFINE_REDUCE_MAXIMUMF] = {TH_ARITH_MAXIMUMF, -INFINITY},
    [TH_AFFINE_REDUCE_MINIMUMF] = {TH_ARITH_MINIMUMF, INFINITY},
    [TH_AFFINE_REDUCE_MAXNUMF] = {TH_ARITH_MAXNUMF, NAN},
    [TH_AFFINE_REDUCE_MINNUMF] = {TH_ARITH_MINNUMF, NAN},
    [TH_AFFINE_REDUCE_ADDI] = {TH_ARITH_ADDI, 0},
    [TH_AFFINE_REDUCE_MULI] = {TH_ARITH_MULI, 1},
    [TH_AFFINE_REDUCE_MAXS] = {TH_ARITH_MAXSI, -INFINITY},
    [TH_AFFINE_REDUCE_MINS] = {TH_ARITH_MINSI, INFINITY},
    [TH_AFFINE_REDUCE_MAXU] = {TH_ARITH_MAXUI, 0},
    [TH_AFFINE_REDUCE_MINU] = {TH_ARITH_MINUI, -1},
    [TH_AFFINE_REDUCE_ORI] = {TH_ARITH_ORI, 0},
    [TH_AFFINE_REDUCE_ANDI] = {TH_ARITH_ANDI, -1},
};

// NULL if the reduction has none in this type.
static th_attr *identity_of(th_affine_reduction kind, th_type *type) {
  double identity = reductions[kind].identity;
  if (kind == TH_AFFINE_REDUCE_ASSIGN)
    return NULL;
  if (th_type_kind(type) == TH_TYPE_FLOAT) {
    th_attr *rounded = th_attr_get_float(type, identity);
    return (isnan(identity) ? isnan(th_attr_float(rounded)) : th_attr_float(rounded) == identity)
               ? rounded
               : NULL;
  }
  int width = th_type_width(type);
  if (!th_type_is_int(type, width) || width < 1 || width > 64)
    return NULL;
  int64_t greatest = (int64_t)((UINT64_C(1) << (width - 1)) - 1);
  return th_attr_get_integer(type, !isinf(identity) ? (int64_t)identity
                                   : identity > 0   ? greatest
                                                    : ~greatest);
}

// Replaces the terminator of the loop by one that reduces `values`.
static void build_reduce(th_builder *builder, th_op *loop, th_ints kinds, th_values values) {
  th_region **combiners = th_context_allocate(th_op_context(loop), values.count, sizeof *combiners);
  for (int i = 0; i < values.count; i++) {
    th_type *type = th_value_type(values.at[i]);
    combiners[i] = th_build_body(builder, TH_TYPES(type, type), TH_SCF_REDUCE_RETURN);
    th_block *block = th_region_first(combiners[i]);
    th_builder_set_place(builder, th_at_start(block));
    th_value *total = th_arith_binary(builder, reductions[kinds.at[i]].combiner,
                                      th_block_argument(block, 0), th_block_argument(block, 1));
    th_op_set_operands(th_block_last(block), TH_VALUES(total));
  }
  th_block *body = th_scf_enter(builder, loop, 0);
  TH_BUILD_OP(builder, .kind = TH_SCF_REDUCE, .operands = values,
              .regions = {combiners, values.count});
  th_op_erase(th_block_last(body));
}

static bool lower_parallel(th_builder *builder, th_op *op) {
  if (!check_divisors(op))
    return false;
  th_ints steps = th_op_ints(op, "steps"), kinds = th_op_ints(op, "reductions");
  th_value **initial = new_values(builder, kinds.count);
  for (int i = 0; i < kinds.count; i++) {
    th_attr *identity = identity_of(kinds.at[i], th_op_result_type(op, i));
    if (!identity)
      return th_decline(op, "the reduction of result #%d has no identity in %s", i,
                        th_type_str(th_op_result_type(op, i)));
    initial[i] = th_arith_constant(builder, identity);
  }

  // An scf.parallel needs a counter, so a loop without any gets one from 0 to 1.
  int count = steps.count ? steps.count : 1;
  th_value **lower = new_values(builder, count), **upper = new_values(builder, count),
           **strides = new_values(builder, count);
  for (int i = 0; i < count; i++) {
    lower[i] =
        steps.count ? build_bound(builder, op, TH_AFFINE_LOWER, i) : th_arith_index(builder, 0);
    upper[i] =
        steps.count ? build_bound(builder, op, TH_AFFINE_UPPER, i) : th_arith_index(builder, 1);
    strides[i] = th_arith_index(builder, steps.count ? steps.at[i] : 1);
  }
  th_op *loop = th_scf_parallel(builder, (th_values){lower, count}, (th_values){upper, count},
                                (th_values){strides, count});
  if (kinds.count) {
    th_op *plain = loop;
    th_set_operand_group(plain, TH_SCF_INITIAL, (th_values){initial, kinds.count});
    loop = th_rebuild_with_results(builder, plain,
                                   th_values_types(th_op_context(op), th_op_results(op)));
    th_op_erase(plain);
  }
  build_reduce(builder, loop, kinds, move_body(op, loop, 0));
  th_op_replace(op, th_op_results(loop));
  return true;
}

// ---- The pass

static const th_pattern patterns[] = {
    {TH_AFFINE_APPLY, TH_REWRITE(lower_apply)},
    {TH_AFFINE_MIN, TH_REWRITE(lower_apply)},
    {TH_AFFINE_MAX, TH_REWRITE(lower_apply)},
    {TH_AFFINE_DELINEARIZE_INDEX, TH_REWRITE(lower_delinearize)},
    {TH_AFFINE_LOAD, TH_REWRITE(lower_access), .data = "memref.load"},
    {TH_AFFINE_STORE, TH_REWRITE(lower_access), .data = "memref.store"},
    {TH_AFFINE_PREFETCH, TH_REWRITE(lower_access), .data = "memref.prefetch"},
    {TH_AFFINE_VECTOR_LOAD, TH_REWRITE(decline_vector)},
    {TH_AFFINE_VECTOR_STORE, TH_REWRITE(decline_vector)},
    {TH_AFFINE_FOR, TH_REWRITE(lower_for)},
    {TH_AFFINE_IF, TH_REWRITE(lower_if)},
    {TH_AFFINE_PARALLEL, TH_REWRITE(lower_parallel)},
};

// A yield goes with the op around it.
static bool is_legal(th_op *op, void *data) {
  (void)data;
  return !th_is_affine_op(op) || th_op_kind(op) == TH_AFFINE_YIELD;
}

static bool run(th_pass *pass, th_op *root) {
  th_pattern_set *set = th_pattern_set_create(th_pass_context(pass), NULL);
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded = th_convert(root, set, is_legal);
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def th_lower_affine_pass = {
    "lower-affine", "Rewrite the affine dialect in arith, scf and memref", .run = run};
