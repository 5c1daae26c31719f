// reduce and map with any body, as scalar loops. The usual reductions run as tiles instead.
#include "lower/kernels/kernel.h"

th_scalar *th_initial_values(th_lowering *lowering, th_block *body, th_views inits) {
  th_scalar *scalars = TH_NEW_ARRAY(lowering->arena, th_scalar, inits.count);
  for (int i = 0; i < inits.count; i++)
    scalars[i] =
        th_promote(lowering, body, i, inits.at[i].element, th_load_nth(lowering, inits.at[i], 0));
  return scalars;
}

bool th_finish_reduction(th_lowering *lowering, const th_kernel *kernel, const th_nest *outer,
                         const th_nest *inner, th_scalar *terms) {
  th_block *body = th_op_body(kernel->op, 0);
  int count = kernel->outputs.count;
  for (int i = 0; i < count; i++)
    terms[i] = th_promote(lowering, body, count + i, kernel->inputs.at[i].element, terms[i]);
  th_scalar *sums = th_values_scalars(lowering, inner->carried, terms, count);
  if (!th_combine(lowering, body, sums, terms))
    return false;
  th_values totals =
      th_loops_end_nest(&lowering->loops, inner, th_scalars_values(lowering, sums, count));
  sums = th_values_scalars(lowering, totals, sums, count);
  for (int i = 0; i < count; i++)
    th_store(lowering, sums[i], kernel->outputs.at[i], outer->indices);
  th_loops_end_nest(&lowering->loops, outer, (th_values){0});
  return true;
}

static bool lower_reduce(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_views inputs = th_kernel_input_group(kernel, 0);
  th_ints shape = inputs.at[0].shape;
  th_dims kept = th_dims_others(shape.count, th_op_ints(kernel->op, "dimensions"));
  th_dims reduced = th_dims_others(shape.count, th_dims_ints(&kept));
  th_dims reduced_shape = th_dims_pick(shape, th_dims_ints(&reduced));
  th_scalar *sums =
      th_initial_values(lowering, th_op_body(kernel->op, 0), th_kernel_input_group(kernel, 1));

  th_nest outer = th_loops_begin_nest(loops, kernel->outputs.at[0].shape, (th_values){0});
  th_nest inner = th_loops_begin_nest(loops, th_dims_ints(&reduced_shape),
                                      th_scalars_values(lowering, sums, inputs.count));
  th_value *indices[TH_MAX_RANK];
  for (int i = 0; i < kept.count; i++)
    indices[kept.at[i]] = outer.indices[i];
  for (int i = 0; i < reduced.count; i++)
    indices[reduced.at[i]] = inner.indices[i];
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count);
  for (int i = 0; i < inputs.count; i++)
    terms[i] = th_load(lowering, inputs.at[i], indices);
  return th_finish_reduction(lowering, kernel, &outer, &inner, terms);
}

static bool lower_map(th_lowering *lowering, const th_kernel *kernel) {
  th_view result = kernel->outputs.at[0];
  th_nest nest = th_loops_begin_nest(&lowering->loops, result.shape, (th_values){0});
  th_scalar *arguments = TH_NEW_ARRAY(lowering->arena, th_scalar, kernel->inputs.count), element;
  for (int i = 0; i < kernel->inputs.count; i++)
    arguments[i] = th_load(lowering, kernel->inputs.at[i], nest.indices);
  if (!th_lower_scalar_body(lowering, th_op_body(kernel->op, 0), arguments, &element))
    return false;
  th_store(lowering, element, result, nest.indices);
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
  return true;
}

const th_kernel_rule th_reduction_kernels[] = {
    {TH_HLO_MAP, "loops", .lower = lower_map},
    {TH_HLO_REDUCE, "loops", .lower = lower_reduce},
    {0},
};
