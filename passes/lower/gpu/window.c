// reduce_window is a reduction over each window. select_and_scatter first finds what each window
// selects, and then has each element collect from the windows that chose it, in their order.
#include "lower/kernels/window.h"
#include "lower/gpu/gpu.h"

// Padding and holes hold the init values.
static void load_tap(th_gpu *gpu, void *data, th_value *result, th_value *tap, th_scalar *terms) {
  const th_kernel *kernel = data;
  th_lowering *lowering = &gpu->lowering;
  th_hlo_window window = th_hlo_window_of(kernel->op);
  th_views inputs = th_kernel_input_group(kernel, 0), inits = th_kernel_input_group(kernel, 1);
  th_nest outer = th_gpu_unravel(gpu, result, kernel->outputs.at[0].shape),
          inner = th_gpu_unravel(gpu, tap, window.sizes);
  th_value *indices[TH_MAX_RANK];
  th_value *is_inside = th_window_indices(lowering, &window, inputs.at[0], kernel->outputs.at[0],
                                          &outer, &inner, indices);
  for (int i = 0; i < inputs.count; i++)
    terms[i] = th_promote(lowering, th_op_body(kernel->op, 0), i, inputs.at[i].element,
                          th_load_or(lowering, inputs.at[i], indices, is_inside,
                                     th_load_nth(lowering, inits.at[i], 0)));
}

void th_gpu_reduce_window(th_gpu *gpu, const th_kernel *kernel) {
  if (th_gpu_scan(gpu, kernel))
    return;
  th_gpu_reduction reduction =
      th_gpu_reduction_with(gpu, th_op_body(kernel->op, 0), th_kernel_input_group(kernel, 1));
  reduction.stem = "reduce_window";
  reduction.results = kernel->outputs.at[0].count;
  reduction.terms = th_ints_product(th_hlo_window_of(kernel->op).sizes);
  reduction.load = load_tap;
  reduction.store = th_gpu_store_results;
  reduction.data = (void *)kernel;
  th_gpu_write_reduction(gpu, &reduction);
}

// ---- select_and_scatter

static th_view select_in_windows(th_gpu *gpu, const th_kernel *kernel) {
  th_loops *loops = th_gpu_loops(gpu);
  th_view source = kernel->inputs.at[1],
          chosen = th_allocate_scratch(&gpu->lowering, loops->i64, source.shape);
  th_value *number = th_gpu_begin_each(gpu, "select", source.count);
  th_nest outer = th_gpu_unravel(gpu, number, source.shape);
  th_place place = th_builder_place(loops->builder);
  th_value *position =
      th_select_in_window(&gpu->lowering, kernel->op, kernel->inputs.at[0], source, &outer);
  if (position)
    th_gpu_set(gpu, (th_scalar){th_loops_resize(loops, position, loops->i64, false), NULL}, chosen,
               number);
  else
    th_gpu_recover(gpu, place);
  th_gpu_end_each(gpu);
  return chosen;
}

// Looks at a box of windows that holds all those over the element, and lies within the source.
static void collect(th_gpu *gpu, const th_kernel *kernel, th_view chosen, th_value *number,
                    th_scalar *sum) {
  th_loops *loops = th_gpu_loops(gpu);
  th_hlo_window window = th_hlo_window_of(kernel->op);
  th_block *body = th_op_body(kernel->op, 1);
  th_view source = kernel->inputs.at[1];
  th_nest first = th_gpu_unravel(gpu, number, kernel->outputs.at[0].shape);
  th_dims box = {0};
  for (int i = 0; i < first.rank; i++) {
    th_dims_add(&box,
                th_min(th_ceil_div(window.sizes.at[i], window.strides.at[i]), source.shape.at[i]));
    th_value *last =
        th_loops_with(loops, TH_ARITH_DIVSI,
                      th_loops_linear(loops, first.indices[i], 1, window.padding_low.at[i]),
                      window.strides.at[i]);
    last = th_loops_with(loops, TH_ARITH_MINSI, last, source.shape.at[i] - 1);
    first.indices[i] =
        th_loops_with(loops, TH_ARITH_MAXSI, th_loops_linear(loops, last, 1, 1 - box.at[i]), 0);
  }
  th_op *loop =
      th_gpu_begin_loop(gpu, th_gpu_index(gpu, th_ints_product(th_dims_ints(&box))), sum, 1);
  th_nest at = th_gpu_unravel(gpu, th_loops_counter(loop), th_dims_ints(&box));
  for (int i = 0; i < at.rank; i++)
    at.indices[i] = th_gpu_mad(gpu, at.indices[i], 1, first.indices[i]);
  th_value *position =
      th_loops_resize(loops, th_load(&gpu->lowering, chosen, at.indices).real, loops->index, false);
  th_scalar term = th_promote(&gpu->lowering, body, 1, source.element,
                              th_load(&gpu->lowering, source, at.indices)),
            with_term = *sum;
  th_gpu_combine(gpu, body, &with_term, &term);
  *sum = th_scalar_select(&gpu->lowering, th_loops_compare(loops, TH_CMPI_EQ, position, number),
                          with_term, *sum);
  th_gpu_end_loop(gpu, loop, sum, 1);
}

void th_gpu_select_and_scatter(th_gpu *gpu, const th_kernel *kernel) {
  th_view result = kernel->outputs.at[0];
  th_view chosen = kernel->inputs.at[1].count ? select_in_windows(gpu, kernel) : (th_view){0};
  th_value *number = th_gpu_begin_each(gpu, "collect", result.count);
  th_scalar *sum = th_initial_values(&gpu->lowering, th_op_body(kernel->op, 1),
                                     th_kernel_input_group(kernel, 2));
  if (chosen.count)
    collect(gpu, kernel, chosen, number, sum);
  th_gpu_set(gpu, *sum, result, number);
  th_gpu_end_each(gpu);
}
