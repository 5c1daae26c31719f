// What the code of most threads is made of: indices, loops, shared memory and bodies.
#include "dialects/memref/memref.h"
#include "lower/gpu/gpu.h"

// ---- Indices

th_value *th_gpu_mad(th_gpu *gpu, th_value *value, int64_t factor, th_value *addend) {
  th_sum sum = {0};
  th_sum_add(&sum, value, factor);
  th_sum_add(&sum, addend, 1);
  return th_loops_sum(th_gpu_loops(gpu), &sum);
}

// A GPU divides far sooner in 32 bits.
th_nest th_gpu_unravel(th_gpu *gpu, th_value *number, th_ints shape) {
  th_loops *loops = th_gpu_loops(gpu);
  th_nest nest = {.rank = shape.count};
  int64_t left = th_ints_product(shape), constant;
  th_type *type = left <= INT32_MAX ? loops->i32 : loops->index;
  bool is_constant = th_arith_match_int(number, &constant);
  for (int i = shape.count - 1; i >= 0; i--) {
    int64_t size = shape.at[i];
    if (size == 1 || !left) {
      nest.indices[i] = loops->function.zero;
    } else if (is_constant) {
      nest.indices[i] = th_loops_index(loops, constant % size);
      constant /= size;
    } else if ((left /= size) == 1) {
      nest.indices[i] = th_loops_resize(loops, number, loops->index, true);
    } else {
      number = th_loops_resize(loops, number, type, true);
      nest.indices[i] = th_loops_resize(loops, th_loops_with(loops, TH_ARITH_REMUI, number, size),
                                        loops->index, true);
      number = th_loops_with(loops, TH_ARITH_DIVUI, number, size);
    }
  }
  return nest;
}

void th_gpu_unravel_into(th_gpu *gpu, th_value *number, th_ints shape, th_ints dimensions,
                         th_nest *nest) {
  th_dims sizes = th_dims_pick(shape, dimensions);
  th_nest part = th_gpu_unravel(gpu, number, th_dims_ints(&sizes));
  nest->rank = shape.count;
  for (int i = 0; i < dimensions.count; i++)
    nest->indices[dimensions.at[i]] = part.indices[i];
}

static th_value *weighted_sum(th_gpu *gpu, th_value *const *indices, th_dims weights) {
  th_sum sum = {0};
  for (int i = 0; i < weights.count; i++)
    th_sum_add(&sum, indices[i], weights.at[i]);
  return th_loops_sum(th_gpu_loops(gpu), &sum);
}

th_value *th_gpu_ravel(th_gpu *gpu, th_value *const *indices, th_ints shape) {
  return weighted_sum(gpu, indices, th_dims_strides(shape));
}

th_walk th_gpu_walk(th_view view, th_ints dimensions) {
  th_walk walk = {0};
  for (int i = 0; i < dimensions.count; i++)
    th_walk_add(&walk,
                (th_walk_axis){view.shape.at[dimensions.at[i]], {view.strides[dimensions.at[i]]}});
  return walk;
}

th_value *th_gpu_distance(th_gpu *gpu, th_view view, th_ints dimensions, th_value *number) {
  th_walk walk = th_gpu_walk(view, dimensions);
  th_dims sizes = {0}, strides = {0};
  for (int i = 0; i < walk.count; i++) {
    th_dims_add(&sizes, walk.at[i].size);
    th_dims_add(&strides, walk.at[i].strides[0]);
  }
  return weighted_sum(gpu, th_gpu_unravel(gpu, number, th_dims_ints(&sizes)).indices, strides);
}

// ---- Elements

// A view whose one index is the distance from the first element.
static th_view by_distance(th_view view) {
  static const int64_t one = 1;
  return (th_view){view.base, view.element, {&one, 1}, &one, view.offset, view.count};
}

static th_value *distance_of(th_gpu *gpu, th_view view, th_value *number) {
  th_dims all = th_dims_iota(view.shape.count);
  return th_gpu_distance(gpu, view, th_dims_ints(&all), number);
}

th_scalar th_gpu_load_at(th_gpu *gpu, th_view view, th_value *distance) {
  return th_load(&gpu->lowering, by_distance(view), &distance);
}

th_scalar th_gpu_get(th_gpu *gpu, th_view view, th_value *number) {
  return th_gpu_load_at(gpu, view, distance_of(gpu, view, number));
}

void th_gpu_set(th_gpu *gpu, th_scalar scalar, th_view view, th_value *number) {
  th_store(&gpu->lowering, scalar, by_distance(view),
           (th_value *[]){distance_of(gpu, view, number)});
}

// ---- Loops

static void take_state(th_gpu *gpu, th_values values, th_scalar *state, int count) {
  if (count)
    memcpy(state, th_values_scalars(&gpu->lowering, values, state, count), sizeof *state * count);
}

th_op *th_gpu_begin_loop(th_gpu *gpu, th_value *count, th_scalar *state, int state_count) {
  th_op *loop = th_loops_begin_for(th_gpu_loops(gpu), count,
                                   th_scalars_values(&gpu->lowering, state, state_count));
  take_state(gpu, th_loops_carried(loop), state, state_count);
  return loop;
}

void th_gpu_end_loop(th_gpu *gpu, th_op *loop, th_scalar *state, int state_count) {
  th_loops_end(th_gpu_loops(gpu), th_scalars_values(&gpu->lowering, state, state_count));
  take_state(gpu, th_op_results(loop), state, state_count);
}

// ---- The group

th_value *th_gpu_share(th_gpu *gpu, th_type *element, int64_t count) {
  th_loops *loops = th_gpu_loops(gpu);
  th_type *type = th_type_get_memref(TH_INTS(th_type_is_complex(element) ? 2 * count : count),
                                     th_type_in_memory(&gpu->lowering, element), NULL,
                                     th_attr_get_i64(loops->context, TH_GPU_SHARED_SPACE));
  return th_memref_allocate(loops->builder, TH_MEMREF_ALLOCA, type, (th_values){0}, 16);
}

void th_gpu_barrier(th_gpu *gpu) {
  th_loops_call(th_gpu_loops(gpu), &th_gpu_functions[TH_GPU_BARRIER], (th_values){0});
}

// ---- Bodies

void th_gpu_recover(th_gpu *gpu, th_place place) {
  gpu->failed = true;
  th_builder_set_place(th_gpu_loops(gpu)->builder, place);
}

void th_gpu_apply(th_gpu *gpu, th_block *body, const th_scalar *arguments, th_scalar *results) {
  th_place place = th_builder_place(th_gpu_loops(gpu)->builder);
  if (!gpu->failed && th_lower_scalar_body(&gpu->lowering, body, arguments, results))
    return;
  th_gpu_recover(gpu, place);
  for (int i = 0; i < body->last->operand_count; i++)
    results[i] = th_scalar_zero(&gpu->lowering, th_value_element(body->last->operands[i]));
}

void th_gpu_combine(th_gpu *gpu, th_block *body, th_scalar *sums, const th_scalar *terms) {
  th_place place = th_builder_place(th_gpu_loops(gpu)->builder);
  if (gpu->failed || !th_combine(&gpu->lowering, body, sums, terms))
    th_gpu_recover(gpu, place);
}
