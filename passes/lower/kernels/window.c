// reduce_window and select_and_scatter: a kernel for the usual bodies, and scalar loops for others.
#include "lower/kernels/window.h"

#include "dialects/arith/arith.h"
#include "lower/kernels/elements.h"
#include "runtime/pooling.h"

th_rt_window_dimension th_window_dimension(const th_hlo_window *window, int index, th_view input,
                                           int64_t input_dimension, th_view result,
                                           int64_t result_dimension) {
  return (th_rt_window_dimension){
      .input_size = input.shape.at[input_dimension],
      .input_stride = input.strides[input_dimension],
      .result_size = result.shape.at[result_dimension],
      .result_stride = result.strides[result_dimension],
      .window_size = window->sizes.at[index],
      .stride = window->strides.at[index],
      .padding_low = window->padding_low.at[index],
      .base_dilation = window->base_dilations.at[index],
      .window_dilation = window->window_dilations.at[index],
  };
}

th_value *th_window_index(th_lowering *lowering, const th_rt_window_dimension *dimension,
                          th_value *position, th_value *tap, th_value **is_inside) {
  th_loops *loops = &lowering->loops;
  th_sum sum = {.constant = -dimension->padding_low};
  th_sum_add(&sum, position, dimension->stride);
  th_sum_add(&sum, tap, dimension->window_dilation);
  th_value *index = th_loops_sum(loops, &sum);

  int64_t dilation = dimension->base_dilation;
  int64_t size = dimension->input_size ? (dimension->input_size - 1) * dilation + 1 : 0;
  int64_t last = (dimension->result_size - 1) * dimension->stride +
                 (dimension->window_size - 1) * dimension->window_dilation - dimension->padding_low;
  // As an unsigned number, a negative index is too large.
  if (dimension->padding_low > 0 || last >= size)
    *is_inside =
        th_loops_both(loops, *is_inside, th_loops_compare_with(loops, TH_CMPI_ULT, index, size));
  if (dilation == 1)
    return index;
  th_value *phase = th_loops_with(loops, TH_ARITH_REMUI, index, dilation);
  *is_inside = th_loops_both(loops, *is_inside, th_loops_compare_with(loops, TH_CMPI_EQ, phase, 0));
  return th_loops_with(loops, TH_ARITH_DIVUI, index, dilation);
}

th_scalar th_load_or(th_lowering *lowering, th_view view, th_value *const *indices,
                     th_value *is_inside, th_scalar otherwise) {
  if (!is_inside)
    return th_load(lowering, view, indices);
  th_loops *loops = &lowering->loops;
  th_values fallback = th_scalars_values(lowering, &otherwise, 1);
  th_op *branch = th_loops_begin_if(loops, is_inside, th_values_types(loops->context, fallback));
  th_scalar loaded = th_load(lowering, view, indices);
  th_loops_begin_else(loops, branch, th_scalars_values(lowering, &loaded, 1));
  th_loops_end(loops, fallback);
  return *th_values_scalars(lowering, th_op_results(branch), &otherwise, 1);
}

th_value *th_window_indices(th_lowering *lowering, const th_hlo_window *window, th_view input,
                            th_view windows, const th_nest *outer, const th_nest *inner,
                            th_value **indices) {
  th_value *is_inside = NULL;
  for (int i = 0; i < outer->rank; i++) {
    th_rt_window_dimension dimension = th_window_dimension(window, i, input, i, windows, i);
    indices[i] =
        th_window_index(lowering, &dimension, outer->indices[i], inner->indices[i], &is_inside);
  }
  return is_inside;
}

// Whether a pooling kernel can do the op, whose operand and result have one type of element.
static bool has_kernel_types(th_op *op) {
  th_type *operand = th_op_operand_type(op, 0), *element = th_type_element(operand);
  return th_op_results(op).count == 1 && th_kernel_number_type(operand) >= 0 &&
         element == th_type_element(th_op_result_type(op, 0)) && th_type_count(operand) > 0 &&
         th_type_rank(operand) <= TH_RT_POOLING_MAX_RANK;
}

// The TH_RT_COMBINE_... that the body is, or -1.
static int combination_of(th_block *body) {
  return th_kernel_combine(th_hlo_region_kind(th_block_region(body)));
}

// ---- reduce_window

static bool call_reduce_window(th_lowering *lowering, const th_kernel *kernel) {
  th_hlo_window window = th_hlo_window_of(kernel->op);
  th_view input = kernel->inputs.at[0], result = kernel->outputs.at[0];
  th_rt_reduce_window_descriptor pooling = {th_kernel_number_type(input.element),
                                            combination_of(th_op_body(kernel->op, 0)),
                                            .rank = window.sizes.count};
  for (int i = 0; i < pooling.rank; i++)
    pooling.dimensions[i] = th_window_dimension(&window, i, input, i, result, i);
  th_call_kernel(lowering, TH_RT_ROW(reduce_window), &pooling, sizeof pooling,
                 TH_VIEWS(result, input, kernel->inputs.at[1]));
  return true;
}

// With its window written out, the loop over the results can be vectorised, unless it tests for
// padding.
static bool write_out_windows(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_block *body = th_op_body(kernel->op, 0);
  th_hlo_window window = th_hlo_window_of(kernel->op);
  th_views inputs = th_kernel_input_group(kernel, 0), inits = th_kernel_input_group(kernel, 1);
  th_scalar *sums = th_initial_values(lowering, body, inits),
            *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count);
  th_nest outer = th_loops_begin_independent(loops, kernel->outputs.at[0].shape), tap = {0};
  th_dims strides = th_dims_strides(window.sizes);
  for (int64_t number = 0; number < th_ints_product(window.sizes); number++) {
    th_value *indices[TH_MAX_RANK];
    for (int i = 0; i < outer.rank; i++)
      tap.indices[i] = th_loops_index(loops, number / strides.at[i] % window.sizes.at[i]);
    th_value *is_inside = th_window_indices(lowering, &window, inputs.at[0], kernel->outputs.at[0],
                                            &outer, &tap, indices);
    for (int i = 0; i < inputs.count; i++)
      terms[i] = th_promote(lowering, body, inputs.count + i, inputs.at[i].element,
                            th_load_or(lowering, inputs.at[i], indices, is_inside,
                                       th_load_nth(lowering, inits.at[i], 0)));
    if (!th_combine(lowering, body, sums, terms))
      return false;
  }
  for (int i = 0; i < inputs.count; i++)
    th_store(lowering, sums[i], kernel->outputs.at[i], outer.indices);
  th_loops_end_nest(loops, &outer, (th_values){0});
  return true;
}

bool th_has_small_windows(th_op *op) {
  enum { MOST_TAPS = 32, FEWEST_RESULTS = 1024 };
  th_hlo_window window = th_hlo_window_of(op);
  return th_ints_product(window.sizes) <= MOST_TAPS &&
         th_ints_product(window.base_dilations) == 1 &&
         th_type_count(op->results[0]->type) >= FEWEST_RESULTS &&
         th_body_is_elementwise(th_op_body(op, 0));
}

bool th_window_has_kernel(th_op *op) {
  int combine = combination_of(th_op_body(op, 0));
  return has_kernel_types(op) && combine >= 0 &&
         !(th_type_is_unsigned(th_value_element(op->operands[0])) &&
           combine >= TH_RT_COMBINE_MAXIMUM);
}

static bool suits_reduce_window_kernel(const th_kernel *kernel) {
  return th_window_has_kernel(kernel->op);
}

static bool write_reduce_window_loops(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_hlo_window window = th_hlo_window_of(kernel->op);
  if (th_has_small_windows(kernel->op))
    return write_out_windows(lowering, kernel);
  th_views inputs = th_kernel_input_group(kernel, 0), inits = th_kernel_input_group(kernel, 1);
  th_views results = kernel->outputs;
  th_scalar *sums = th_initial_values(lowering, th_op_body(kernel->op, 0), inits);

  th_nest outer = th_loops_begin_nest(loops, results.at[0].shape, (th_values){0});
  th_nest inner =
      th_loops_begin_nest(loops, window.sizes, th_scalars_values(lowering, sums, inputs.count));
  th_value *indices[TH_MAX_RANK];
  th_value *is_inside =
      th_window_indices(lowering, &window, inputs.at[0], results.at[0], &outer, &inner, indices);
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, inputs.count);
  for (int i = 0; i < inputs.count; i++)
    terms[i] = th_load_or(lowering, inputs.at[i], indices, is_inside,
                          th_load_nth(lowering, inits.at[i], 0));
  return th_finish_reduction(lowering, kernel, &outer, &inner, terms);
}

// ---- select_and_scatter

// The TH_RT_SELECT_... that the region is, or -1.
static int selection_of(th_block *select) {
  static const int selections[] = {[TH_HLO_EQ] = -1,
                                   [TH_HLO_NE] = -1,
                                   [TH_HLO_GE] = TH_RT_SELECT_GE,
                                   [TH_HLO_GT] = TH_RT_SELECT_GT,
                                   [TH_HLO_LE] = TH_RT_SELECT_LE,
                                   [TH_HLO_LT] = TH_RT_SELECT_LT};
  th_op *compare = th_value_op(th_op_operand(th_block_last(select), 0));
  if (th_op_kind(compare) != TH_HLO_COMPARE ||
      th_op_operand(compare, 0) != th_block_argument(select, 0) ||
      th_op_operand(compare, 1) != th_block_argument(select, 1) ||
      th_hlo_comparison_type_of(compare) != TH_HLO_COMPARE_FLOAT)
    return -1;
  return selections[th_hlo_direction_of(compare)];
}

static bool suits_select_and_scatter_kernel(const th_kernel *kernel) {
  return has_kernel_types(kernel->op) && selection_of(th_op_body(kernel->op, 0)) >= 0 &&
         combination_of(th_op_body(kernel->op, 1)) >= 0;
}

static bool call_select_and_scatter(th_lowering *lowering, const th_kernel *kernel) {
  th_hlo_window window = th_hlo_window_of(kernel->op);
  th_view operand = kernel->inputs.at[0], source = kernel->inputs.at[1];
  th_view result = kernel->outputs.at[0];
  th_rt_select_and_scatter_descriptor pooling = {
      th_kernel_number_type(operand.element), selection_of(th_op_body(kernel->op, 0)),
      combination_of(th_op_body(kernel->op, 1)), .rank = window.sizes.count};
  for (int i = 0; i < pooling.rank; i++) {
    pooling.scattered_strides[i] = result.strides[i];
    pooling.dimensions[i] = th_window_dimension(&window, i, operand, i, source, i);
  }
  th_call_kernel(lowering, TH_RT_ROW(select_and_scatter), &pooling, sizeof pooling,
                 TH_VIEWS(result, operand, source, kernel->inputs.at[2]));
  return true;
}

th_value *th_select_in_window(th_lowering *lowering, th_op *op, th_view operand, th_view source,
                              const th_nest *outer) {
  th_loops *loops = &lowering->loops;
  th_hlo_window window = th_hlo_window_of(op);
  th_scalar zero = th_scalar_zero(lowering, operand.element);
  th_scalar state[] = {{th_loops_index(loops, -1), NULL}, zero};
  th_nest inner = th_loops_begin_nest(loops, window.sizes, th_scalars_values(lowering, state, 2));
  th_scalar *best = th_values_scalars(lowering, inner.carried, state, 2);

  th_value *indices[TH_MAX_RANK];
  th_value *is_inside =
      th_window_indices(lowering, &window, operand, source, outer, &inner, indices);
  th_scalar pair[] = {best[1], th_load_or(lowering, operand, indices, is_inside, zero)}, keeps;
  if (!th_lower_scalar_body(lowering, th_op_body(op, 0), pair, &keeps))
    return NULL;
  th_value *has_best = th_loops_compare_with(loops, TH_CMPI_SGE, best[0].real, 0);
  th_value *replaces =
      th_loops_with(loops, TH_ARITH_XORI, th_loops_both(loops, has_best, keeps.real), 1);
  replaces = th_loops_both(loops, is_inside, replaces);

  th_dims strides = th_dims_strides(operand.shape);
  th_sum position = {0};
  for (int i = 0; i < strides.count; i++)
    th_sum_add(&position, indices[i], strides.at[i]);
  best[0].real = th_loops_select(loops, replaces, th_loops_sum(loops, &position), best[0].real);
  best[1] = th_scalar_select(lowering, replaces, pair[1], best[1]);
  return th_loops_end_nest(loops, &inner, th_scalars_values(lowering, best, 2)).at[0];
}

static bool write_select_and_scatter_loops(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_op *op = kernel->op;
  th_block *scatter = th_op_body(op, 1);
  th_view operand = kernel->inputs.at[0], source = kernel->inputs.at[1], result;
  th_view_reshape(lowering->arena, kernel->outputs.at[0], TH_INTS(operand.count), &result);
  th_scalar init = *th_initial_values(lowering, scatter, th_kernel_input_group(kernel, 2));
  th_nest fill = th_loops_begin_nest(loops, result.shape, (th_values){0});
  th_store(lowering, init, result, fill.indices);
  th_loops_end_nest(loops, &fill, (th_values){0});

  th_nest outer = th_loops_begin_nest(loops, source.shape, (th_values){0});
  th_value *position = th_select_in_window(lowering, op, operand, source, &outer);
  if (!position)
    return false;
  th_loops_begin_if(loops, th_loops_compare_with(loops, TH_CMPI_SGE, position, 0), (th_types){0});
  th_scalar sum = th_load(lowering, result, &position),
            term = th_load(lowering, source, outer.indices);
  term = th_promote(lowering, scatter, 1, source.element, term);
  if (!th_combine(lowering, scatter, &sum, &term))
    return false;
  th_store(lowering, sum, result, &position);
  th_loops_end(loops, (th_values){0});
  th_loops_end_nest(loops, &outer, (th_values){0});
  return true;
}

const th_kernel_rule th_window_kernels[] = {
    {TH_HLO_REDUCE_WINDOW, TH_CALLS(reduce_window), call_reduce_window,
     .suits = suits_reduce_window_kernel},
    {TH_HLO_REDUCE_WINDOW, "loops", .lower = write_reduce_window_loops},
    {TH_HLO_SELECT_AND_SCATTER, TH_CALLS(select_and_scatter), call_select_and_scatter,
     .suits = suits_select_and_scatter_kernel},
    {TH_HLO_SELECT_AND_SCATTER, "loops", .lower = write_select_and_scatter_loops},
    {0},
};
