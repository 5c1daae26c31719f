// gather has a thread for each element. So has a scatter whose updates cannot meet. Where they can,
// one thread applies all those of an element, in their order: it tries them all if they are few,
// and else finds them side by side once they are sorted by their targets.
#include "dialects/math/math.h"
#include "dialects/scf/scf.h"
#include "lower/gpu/gpu.h"
#include "runtime/contraction.h"

#include <math.h>

void th_gpu_gather(th_gpu *gpu, const th_kernel *kernel) {
  th_lowering *lowering = &gpu->lowering;
  th_view operand = kernel->inputs.at[0], indices = kernel->inputs.at[1],
          result = kernel->outputs.at[0];
  if ((gpu->failed |= !th_check_gather(kernel)))
    return;
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(kernel->op);
  th_dims window = th_window_dimensions(kernel->op);
  th_value *number = th_gpu_begin_each(gpu, "gather", result.count);
  th_nest nest = th_gpu_unravel(gpu, number, result.shape);
  th_window_place place = th_place_in_window(&lowering->loops, kernel->op, &nest);
  for (int i = 0; i < dims.start_index_map.count; i++) {
    int64_t dimension = dims.start_index_map.at[i];
    int64_t extent = window.at[dimension] < 0 ? 1 : result.shape.at[window.at[dimension]];
    place.in_indices[dims.index_vector_dim] = th_gpu_index(gpu, i);
    th_value *start =
        th_scalar_clamped_index(lowering, th_load(lowering, indices, place.in_indices).real,
                                indices.element, operand.shape.at[dimension] - extent);
    place.in_operand[dimension] = th_gpu_mad(gpu, start, 1, place.in_operand[dimension]);
  }
  th_gpu_set(gpu, th_load(lowering, operand, place.in_operand), result, number);
  th_gpu_end_each(gpu);
}

// ---- scatter

enum { FEW_RIVALS = 32 };

// The dimensions of the updates fall in two sets. Two updates can meet only if they differ in
// `rivals` alone.
typedef struct {
  const th_kernel *kernel;
  th_ints shape;
  th_dims rivals, others;
  int64_t rival_count, other_count;
} scatter;

// Those of a batch never meet, but sorting needs them among the rivals, since they have starts of
// their own.
static scatter divide(const th_kernel *kernel, bool sorts) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(kernel->op);
  scatter split = {kernel, .shape = th_kernel_input_group(kernel, 2).at[0].shape};
  th_dims window = th_window_dimensions(kernel->op);
  int64_t windows = 1;
  for (int i = 0, batch = 0; i < split.shape.count; i++) {
    int along = th_ints_find(th_dims_ints(&window), i),
        in_indices = batch + (batch >= dims.index_vector_dim);
    bool is_rival = along >= 0
                        ? th_ints_find(dims.start_index_map, along) >= 0
                        : sorts || th_ints_find(dims.start_indices_batching_dims, in_indices) < 0;
    batch += along < 0;
    windows *= is_rival && along < 0 ? split.shape.at[i] : 1;
    if (is_rival)
      th_dims_add(&split.rivals, i);
  }
  if (windows == 1 || th_op_int(kernel->op, "unique_indices", false))
    split.rivals.count = 0;
  split.others = th_dims_others(split.shape.count, th_dims_ints(&split.rivals));
  split.rival_count = th_ints_product_at(split.shape, th_dims_ints(&split.rivals));
  split.other_count = th_ints_product_at(split.shape, th_dims_ints(&split.others));
  return split;
}

static th_nest update_at(th_gpu *gpu, const scatter *split, th_value *rival, th_value *other) {
  th_nest nest;
  th_gpu_unravel_into(gpu, rival, split->shape, th_dims_ints(&split->rivals), &nest);
  th_gpu_unravel_into(gpu, other, split->shape, th_dims_ints(&split->others), &nest);
  return nest;
}

static void scatter_in_turn(th_gpu *gpu, const scatter *split) {
  th_value *other = th_gpu_begin_each(gpu, "scatter", split->other_count);
  th_nest loop =
      th_loops_begin_nest(th_gpu_loops(gpu), TH_INTS(split->rival_count), (th_values){0});
  th_nest nest = update_at(gpu, split, loop.indices[0], other);
  th_place place = th_builder_place(th_gpu_loops(gpu)->builder);
  if (!th_scatter_element(&gpu->lowering, split->kernel, &nest))
    th_gpu_recover(gpu, place);
  th_loops_end_nest(th_gpu_loops(gpu), &loop, (th_values){0});
  th_gpu_end_each(gpu);
}

// For each rival the number of its first target, or -1 if its window is not inside.
static th_view find_targets(th_gpu *gpu, const scatter *split) {
  th_loops *loops = th_gpu_loops(gpu);
  th_view keys = th_allocate_scratch(&gpu->lowering, loops->i64, TH_INTS(split->rival_count));
  th_value *rival = th_gpu_begin_each(gpu, "targets", keys.count), *target[TH_MAX_RANK];
  th_nest nest = update_at(gpu, split, rival, loops->function.zero);
  th_value *is_inside = th_scatter_target(&gpu->lowering, split->kernel, &nest, target);
  for (int i = 0; i < split->kernel->outputs.at[0].shape.count; i++) // so that no sum overflows
    target[i] = th_loops_select(loops, is_inside, target[i], loops->function.zero);
  th_value *key = th_loops_select(loops, is_inside,
                                  th_gpu_ravel(gpu, target, split->kernel->outputs.at[0].shape),
                                  th_gpu_index(gpu, -1));
  th_gpu_set(gpu, (th_scalar){th_loops_resize(loops, key, loops->i64, false), NULL}, keys, rival);
  th_gpu_end_each(gpu);
  return keys;
}

static th_value *has_lower_key(th_gpu *gpu, const void *keys, th_value *row, th_value *a,
                               th_value *b) {
  (void)row;
  th_value *first = th_gpu_get_index(gpu, *(const th_view *)keys, a);
  return th_loops_compare(th_gpu_loops(gpu), TH_CMPI_SLT, first,
                          th_gpu_get_index(gpu, *(const th_view *)keys, b));
}

// Whether the sorted rivals have this key at `place`, which may be just outside them.
static th_value *has_key(th_gpu *gpu, th_view keys, th_view order, th_value *place, th_value *key) {
  th_loops *loops = th_gpu_loops(gpu);
  th_value *rival =
      th_gpu_get_index(gpu, order, th_loops_with(loops, TH_ARITH_MINUI, place, keys.count - 1));
  th_value *is_equal = th_loops_compare(loops, TH_CMPI_EQ, th_gpu_get_index(gpu, keys, rival), key);
  return th_loops_both(loops, th_gpu_below(gpu, place, keys.count), is_equal);
}

// A long sum is kept in f64, with Kahan's compensation, so that it does not drift.
static bool needs_wide_sum(const scatter *split) {
  th_type *element = split->kernel->outputs.at[0].element;
  return th_hlo_region_kind(th_op_regions(split->kernel->op).at[0]) == TH_HLO_ADD &&
         (th_type_is_float(element, TH_F32) || th_type_is_float(element, TH_F64) ||
          th_type_is_complex(element)) &&
         split->rival_count > TH_RT_LONGEST_SERIAL_SUM;
}

// Once a sum is not finite, its error means nothing.
static void add_with_care(th_loops *loops, th_value **sum, th_value **error, th_value *term) {
  th_value *mended = th_loops_binary(loops, TH_ARITH_SUBF, term, *error);
  th_value *next = th_loops_binary(loops, TH_ARITH_ADDF, *sum, mended);
  th_value *added = th_loops_binary(loops, TH_ARITH_SUBF, next, *sum);
  th_value *lost = th_loops_binary(loops, TH_ARITH_SUBF, added, mended);
  th_value *is_finite =
      th_loops_compare(loops, TH_CMPF_OLT, th_loops_unary(loops, TH_MATH_ABSF, lost),
                       th_loops_float(loops, loops->f64, INFINITY));
  *error = th_loops_select(loops, is_finite, lost, th_loops_float(loops, loops->f64, 0));
  *sum = next;
}

// `state` has a scalar for each result, the error of a wide sum, and then the place among the
// sorted rivals.
static void apply_run(th_gpu *gpu, const scatter *split, th_view keys, th_view order, th_value *key,
                      th_value *other, th_scalar *state) {
  th_lowering *lowering = &gpu->lowering;
  th_loops *loops = &lowering->loops;
  th_views updates = th_kernel_input_group(split->kernel, 2);
  int count = updates.count + needs_wide_sum(split);
  th_op *loop = th_scf_while(loops->builder, th_scalars_values(lowering, state, count + 1));
  th_values carried = th_block_arguments(th_scf_enter(loops->builder, loop, 0));
  th_value **passed = TH_NEW_ARRAY(lowering->arena, th_value *, carried.count + 1);
  passed[0] = has_key(gpu, keys, order, carried.at[carried.count - 1], key);
  memcpy(passed + 1, carried.at, sizeof *passed * carried.count);
  th_loops_end(loops, (th_values){passed, carried.count + 1});

  th_scalar *sums = th_values_scalars(
      lowering, th_block_arguments(th_scf_enter(loops->builder, loop, 1)), state, count + 1);
  th_nest nest = update_at(gpu, split, th_gpu_get_index(gpu, order, sums[count].real), other);
  for (int i = 0; i < updates.count; i++)
    state[i] = th_load(lowering, updates.at[i], nest.indices);
  if (needs_wide_sum(split)) {
    th_scalar term = th_wide_from(gpu, *state, updates.at[0].element);
    add_with_care(loops, &sums[0].real, &sums[1].real, term.real);
    if (term.imag)
      add_with_care(loops, &sums[0].imag, &sums[1].imag, term.imag);
  } else {
    th_gpu_combine(gpu, th_op_body(split->kernel->op, 0), sums, state);
  }
  sums[count].real = th_loops_linear(loops, sums[count].real, 1, 1);
  memcpy(state, sums, sizeof *state * (count + 1));
  th_gpu_end_loop(gpu, loop, state, count + 1);
}

static void scatter_sorted(th_gpu *gpu, const scatter *split) {
  th_loops *loops = th_gpu_loops(gpu);
  th_views results = split->kernel->outputs;
  th_view keys = find_targets(gpu, split);
  th_view order = th_gpu_order(gpu, split->kernel->op, 1, keys.count, has_lower_key, &keys);
  th_value *number = th_gpu_begin_each(gpu, "scatter", keys.count * split->other_count),
           *target[TH_MAX_RANK];
  th_nest at = th_gpu_unravel(gpu, number, TH_INTS(keys.count, split->other_count));
  th_value *rival = th_gpu_get_index(gpu, order, at.indices[0]),
           *key = th_gpu_get_index(gpu, keys, rival);
  th_value *is_first = th_loops_with(
      loops, TH_ARITH_XORI,
      has_key(gpu, keys, order, th_loops_linear(loops, at.indices[0], 1, -1), key), 1);
  th_gpu_begin_if(
      gpu, th_loops_both(loops, is_first, th_loops_compare_with(loops, TH_CMPI_SGE, key, 0)));
  th_nest nest = update_at(gpu, split, rival, at.indices[1]);
  th_scatter_target(&gpu->lowering, split->kernel, &nest, target);
  th_scalar *state = TH_NEW_ARRAY(loops->arena, th_scalar, results.count + 2);
  for (int i = 0; i < results.count; i++)
    state[i] = th_load(&gpu->lowering, results.at[i], target);
  state[results.count + needs_wide_sum(split)].real = at.indices[0];
  if (needs_wide_sum(split)) {
    th_value *zero = th_loops_float(loops, loops->f64, 0);
    *state = th_wide_from(gpu, *state, results.at[0].element);
    state[1] = (th_scalar){zero, state->imag ? zero : NULL};
  }
  apply_run(gpu, split, keys, order, key, at.indices[1], state);
  if (needs_wide_sum(split))
    *state = th_wide_to(gpu, *state, results.at[0].element);
  for (int i = 0; i < results.count; i++)
    th_store(&gpu->lowering, state[i], results.at[i], target);
  th_gpu_close(gpu);
  th_gpu_end_each(gpu);
}

void th_gpu_scatter(th_gpu *gpu, const th_kernel *kernel) {
  scatter split = divide(kernel, false);
  if (!split.rival_count || !split.other_count)
    return;
  if (split.rival_count <= FEW_RIVALS) {
    scatter_in_turn(gpu, &split);
    return;
  }
  split = divide(kernel, true);
  scatter_sorted(gpu, &split);
}
