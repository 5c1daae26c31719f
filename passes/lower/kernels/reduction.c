// reduce and map with any body, as scalar loops. The usual reductions run as tiles instead.
#include "lower/kernels/elements.h"

#include <stdlib.h>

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

// ---- With many results, the innermost loop goes across them, and can be vectorised. Each result
// still takes its terms in order.

static bool has_many_results(const th_kernel *kernel) {
  enum { FEWEST_RESULTS = 16, FEWEST_TERMS = 4096 };
  return kernel->outputs.at[0].count >= FEWEST_RESULTS &&
         kernel->inputs.at[0].count >= FEWEST_TERMS &&
         th_body_is_elementwise(th_op_body(kernel->op, 0));
}

static th_dims kept_dimensions(const th_kernel *kernel) {
  return th_dims_others(kernel->inputs.at[0].shape.count, th_op_ints(kernel->op, "dimensions"));
}

static th_dims reduced_sizes(const th_kernel *kernel) {
  th_ints shape = kernel->inputs.at[0].shape;
  th_dims kept = kept_dimensions(kernel),
          reduced = th_dims_others(shape.count, th_dims_ints(&kept));
  return th_dims_pick(shape, th_dims_ints(&reduced));
}

// An element of each input, given a nest over the results and one over the terms of a result.
static th_scalar *load_terms(th_lowering *lowering, const th_kernel *kernel,
                             const th_nest *over_results, const th_nest *over_terms) {
  th_views inputs = th_kernel_input_group(kernel, 0);
  th_ints reduced = th_op_ints(kernel->op, "dimensions");
  th_value *indices[TH_MAX_RANK];
  for (int i = 0, result = 0, term = 0; i < inputs.at[0].shape.count; i++)
    indices[i] = th_ints_find(reduced, i) < 0 ? over_results->indices[result++]
                                              : over_terms->indices[term++];
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count);
  for (int i = 0; i < inputs.count; i++)
    terms[i] = th_load(lowering, inputs.at[i], indices);
  return terms;
}

static bool lay_out_reduce(th_layout *layout) {
  const th_kernel *kernel = &layout->kernel;
  th_dims kept = kept_dimensions(kernel);
  while (kept.count && kernel->inputs.at[0].shape.at[kept.at[kept.count - 1]] == 1)
    kept.count--;
  th_dims order = th_dims_others(kernel->inputs.at[0].shape.count, th_dims_ints(&kept));
  order = th_dims_join(th_dims_ints(&order), th_dims_ints(&kept), (th_ints){0});
  for (int i = 0; has_many_results(kernel) && i < kernel->outputs.count; i++)
    if (llabs(kernel->inputs.at[i].strides[order.at[order.count - 1]]) > 1)
      th_layout_order(layout, i, th_dims_ints(&order));
  return true;
}

static bool reduce_across_results(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_block *body = th_op_body(kernel->op, 0);
  th_views inputs = th_kernel_input_group(kernel, 0), results = kernel->outputs;
  th_scalar *sums = th_initial_values(lowering, body, th_kernel_input_group(kernel, 1));
  th_nest inner = th_loops_begin_independent(loops, results.at[0].shape);
  for (int i = 0; i < results.count; i++)
    th_store(lowering, sums[i], results.at[i], inner.indices);
  th_loops_end_nest(loops, &inner, (th_values){0});

  th_dims reduced_shape = reduced_sizes(kernel);
  th_nest outer = th_loops_begin_nest(loops, th_dims_ints(&reduced_shape), (th_values){0});
  inner = th_loops_begin_independent(loops, results.at[0].shape);
  th_scalar *terms = load_terms(lowering, kernel, &inner, &outer);
  for (int i = 0; i < inputs.count; i++) {
    sums[i] = th_load(lowering, results.at[i], inner.indices);
    terms[i] = th_promote(lowering, body, inputs.count + i, inputs.at[i].element, terms[i]);
  }
  if (!th_combine(lowering, body, sums, terms))
    return false;
  for (int i = 0; i < results.count; i++)
    th_store(lowering, sums[i], results.at[i], inner.indices);
  th_loops_end_nest(loops, &inner, (th_values){0});
  th_loops_end_nest(loops, &outer, (th_values){0});
  return true;
}

static bool lower_reduce(th_lowering *lowering, const th_kernel *kernel) {
  if (has_many_results(kernel))
    return reduce_across_results(lowering, kernel);
  th_loops *loops = &lowering->loops;
  th_views inputs = th_kernel_input_group(kernel, 0);
  th_dims reduced_shape = reduced_sizes(kernel);
  th_scalar *sums =
      th_initial_values(lowering, th_op_body(kernel->op, 0), th_kernel_input_group(kernel, 1));

  th_nest outer = th_loops_begin_nest(loops, kernel->outputs.at[0].shape, (th_values){0});
  th_nest inner = th_loops_begin_nest(loops, th_dims_ints(&reduced_shape),
                                      th_scalars_values(lowering, sums, inputs.count));
  th_scalar *terms = load_terms(lowering, kernel, &outer, &inner);
  return th_finish_reduction(lowering, kernel, &outer, &inner, terms);
}

bool th_map_element(th_lowering *lowering, const th_kernel *kernel, th_value *const *indices) {
  th_scalar *arguments = TH_NEW_ARRAY(lowering->arena, th_scalar, kernel->inputs.count), element;
  for (int i = 0; i < kernel->inputs.count; i++)
    arguments[i] = th_load(lowering, kernel->inputs.at[i], indices);
  if (!th_lower_scalar_body(lowering, th_op_body(kernel->op, 0), arguments, &element))
    return false;
  th_store(lowering, element, kernel->outputs.at[0], indices);
  return true;
}

static bool lower_map(th_lowering *lowering, const th_kernel *kernel) {
  th_nest nest = th_loops_begin_nest(&lowering->loops, kernel->outputs.at[0].shape, (th_values){0});
  if (!th_map_element(lowering, kernel, nest.indices))
    return false;
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
  return true;
}

const th_kernel_rule th_reduction_kernels[] = {
    {TH_HLO_MAP, "loops", .lower = lower_map},
    {TH_HLO_REDUCE, "loops", lower_reduce, .lay_out = lay_out_reduce},
    {0},
};
