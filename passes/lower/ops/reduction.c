// reduce and map with any body, as scalar loops. The usual reductions are in fusions instead.
#include "dialects/hlo/hlo.h"
#include "lower/ops/kernels.h"

void th_promote(th_lowering *lowering, th_block *body, int first, th_views sources,
                th_scalar *scalars) {
  for (int i = 0; i < sources.count; i++)
    scalars[i] =
        th_scalar_convert(lowering, scalars[i], th_view_element(sources.at[i]),
                          th_type_element(th_value_type(th_block_argument(body, first + i))));
}

th_scalar *th_initial_values(th_lowering *lowering, th_block *body, th_views inits) {
  th_scalar *scalars = TH_NEW_ARRAY(lowering->arena, th_scalar, inits.count);
  for (int i = 0; i < inits.count; i++)
    scalars[i] = th_load_nth(lowering, inits.at[i], 0);
  th_promote(lowering, body, 0, inits, scalars);
  return scalars;
}

bool th_combine(th_lowering *lowering, th_block *body, th_scalar *sums, const th_scalar *terms) {
  int count = th_block_arguments(body).count / 2;
  th_scalar *arguments = TH_NEW_ARRAY(lowering->arena, th_scalar, 2 * count);
  memcpy(arguments, sums, sizeof *sums * count);
  memcpy(arguments + count, terms, sizeof *terms * count);
  return th_lower_scalar_body(lowering, body, arguments, sums);
}

th_views th_indexable_operands(th_lowering *lowering, th_op *op, int group) {
  th_views views = th_views_of(lowering, th_op_operand_group(op, group));
  for (int i = 0; i < views.count; i++)
    views.at[i] = th_indexable(lowering, views.at[i]);
  return views;
}

th_views th_allocate_results(th_lowering *lowering, th_op *op) {
  int count = th_op_results(op).count;
  th_views results = {TH_NEW_ARRAY(lowering->arena, th_view *, count), count};
  for (int i = 0; i < count; i++)
    results.at[i] = th_allocate_result(lowering, op, i);
  return results;
}

// Moves the dimensions that are reduced to the end.
static void put_reduced_last(th_lowering *lowering, th_op *op, th_views inputs) {
  int rank = th_view_shape(inputs.at[0]).count;
  th_dims order = th_dims_others(rank, th_op_ints(op, "dimensions"));
  th_dims reduced = th_dims_others(rank, th_dims_ints(&order));
  for (int i = 0; i < reduced.count; i++)
    th_dims_add(&order, reduced.at[i]);
  for (int i = 0; i < inputs.count; i++)
    inputs.at[i] = th_view_transpose(lowering, inputs.at[i], th_dims_ints(&order));
}

static bool unroll_reduce(th_lowering *lowering, th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_views inputs = th_views_of(lowering, th_op_operand_group(op, 0));
  th_views inits = th_views_of(lowering, th_op_operand_group(op, 1));
  put_reduced_last(lowering, op, inputs);
  int64_t count = th_type_count(th_op_result_type(op, 0)),
          length = th_view_count(inputs.at[0]) / count;
  th_scalar *results = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count * count);
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count);
  for (int64_t row = 0; row < count; row++) {
    th_scalar *sums = th_initial_values(lowering, body, inits);
    for (int64_t column = 0; column < length; column++) {
      for (int i = 0; i < inputs.count; i++)
        terms[i] = th_load_nth(lowering, inputs.at[i], row * length + column);
      th_promote(lowering, body, inputs.count, inputs, terms);
      if (!th_combine(lowering, body, sums, terms))
        return false;
    }
    for (int i = 0; i < inputs.count; i++)
      results[i * count + row] = sums[i];
  }
  for (int i = 0; i < inputs.count; i++)
    th_bind_result(lowering, op, i,
                   th_view_of_scalars(lowering, results + i * count, th_op_result_type(op, i)));
  return true;
}

static bool lower_reduce(th_lowering *lowering, th_op *op) {
  if (th_is_tiny(th_op_operand_type(op, 0)) && th_type_count(th_op_operand_type(op, 0)))
    return unroll_reduce(lowering, op);
  th_loops *loops = &lowering->loops;
  th_block *body = th_op_body(op, 0);
  th_views inputs = th_indexable_operands(lowering, op, 0);
  put_reduced_last(lowering, op, inputs);
  th_scalar *sums =
      th_initial_values(lowering, body, th_views_of(lowering, th_op_operand_group(op, 1)));
  th_views results = th_allocate_results(lowering, op);
  th_ints shape = th_view_shape(inputs.at[0]), kept = th_view_shape(results.at[0]);

  th_nest outer = th_loops_begin_nest(loops, kept, (th_values){0});
  th_nest inner =
      th_loops_begin_nest(loops, (th_ints){shape.at + kept.count, shape.count - kept.count},
                          th_scalars_values(lowering, sums, inputs.count));
  memcpy(outer.indices + kept.count, inner.indices, sizeof *inner.indices * inner.rank);
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count);
  for (int i = 0; i < inputs.count; i++)
    terms[i] = th_load(lowering, inputs.at[i], outer.indices);
  th_promote(lowering, body, inputs.count, inputs, terms);
  return th_finish_reduction(lowering, body, &outer, &inner, terms, results);
}

bool th_finish_reduction(th_lowering *lowering, th_block *body, const th_nest *outer,
                         const th_nest *inner, const th_scalar *terms, th_views results) {
  th_scalar *sums = th_values_scalars(lowering, inner->carried, terms, results.count);
  if (!th_combine(lowering, body, sums, terms))
    return false;
  th_values totals =
      th_loops_end_nest(&lowering->loops, inner, th_scalars_values(lowering, sums, results.count));
  sums = th_values_scalars(lowering, totals, sums, results.count);
  for (int i = 0; i < results.count; i++)
    th_store(lowering, sums[i], results.at[i], outer->indices);
  th_loops_end_nest(&lowering->loops, outer, (th_values){0});
  return true;
}

static bool lower_map(th_lowering *lowering, th_op *op) {
  th_views inputs = th_indexable_operands(lowering, op, 0);
  th_view *result = th_allocate_result(lowering, op, 0);
  th_nest nest = th_loops_begin_nest(&lowering->loops, th_view_shape(result), (th_values){0});
  th_scalar *arguments = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count), element;
  for (int i = 0; i < inputs.count; i++)
    arguments[i] = th_load(lowering, inputs.at[i], nest.indices);
  if (!th_lower_scalar_body(lowering, th_op_body(op, 0), arguments, &element))
    return false;
  th_store(lowering, element, result, nest.indices);
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
  return true;
}

const th_lowering_rule th_lower_reduction_rules[] = {
    {TH_HLO_REDUCE, lower_reduce},
    {TH_HLO_MAP, lower_map},
    {0},
};
