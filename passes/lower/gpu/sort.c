// A bitonic network sorts the positions of each row. It only ever swaps, so even a comparator that
// is no order loses no element. Ties go to the earlier position, which makes it stable.
//
// Level l merges runs of 2^l. Its first step compares each run with the next one's mirror image, so
// every pair is put in ascending order, and a row needs no padding to a power of two.
#include "lower/gpu/gpu.h"

enum { GROUP_LEVELS = 9 }; // a group's threads have a pair each

typedef struct {
  th_view order;
  int levels;
  th_gpu_comparator *precedes;
  const void *data;
} network;

th_value *th_gpu_get_index(th_gpu *gpu, th_view view, th_value *number) {
  return th_loops_resize(th_gpu_loops(gpu), th_gpu_get(gpu, view, number).real,
                         th_gpu_loops(gpu)->index, true);
}

static void set_index(th_gpu *gpu, th_value *index, th_view view, th_value *number) {
  th_gpu_set(gpu, (th_scalar){th_loops_resize(th_gpu_loops(gpu), index, view.element, true), NULL},
             view, number);
}

// Pair `pair` of those that lie 2^step apart.
static void order_pair(th_gpu *gpu, const network *sort, th_value *row, th_value *pair,
                       th_value *level, th_value *step) {
  th_loops *loops = th_gpu_loops(gpu);
  int64_t length = sort->order.shape.at[1];
  th_value *distance = th_loops_binary(loops, TH_ARITH_SHLI, th_gpu_index(gpu, 1), step);
  th_value *within =
      th_loops_binary(loops, TH_ARITH_ANDI, pair, th_loops_linear(loops, distance, 1, -1));
  th_value *low = th_gpu_mad(gpu, within, -1, th_loops_linear(loops, pair, 2, 0));
  th_value *mask = th_loops_select(loops, th_loops_compare(loops, TH_CMPI_EQ, step, level),
                                   th_loops_linear(loops, distance, 2, -1), distance);
  th_value *high = th_loops_binary(loops, TH_ARITH_XORI, low, mask);
  th_gpu_begin_if(gpu, th_loops_both(loops, th_gpu_below(gpu, high, length),
                                     th_gpu_below(gpu, row, sort->order.shape.at[0])));
  low = th_gpu_mad(gpu, row, length, low);
  high = th_gpu_mad(gpu, row, length, high);
  th_value *a = th_gpu_get_index(gpu, sort->order, low),
           *b = th_gpu_get_index(gpu, sort->order, high);
  th_value *earlier = th_loops_binary(loops, TH_ARITH_MINUI, a, b),
           *later = th_loops_binary(loops, TH_ARITH_MAXUI, a, b);
  th_value *later_leads = sort->precedes(gpu, sort->data, row, later, earlier);
  set_index(gpu, th_loops_select(loops, later_leads, later, earlier), sort->order, low);
  set_index(gpu, th_loops_select(loops, later_leads, earlier, later), sort->order, high);
  th_gpu_close(gpu);
}

// So many steps, from this one on. Unless it is only one, their pairs must lie within groups.
static void run_steps(th_gpu *gpu, const network *sort, int level, int step, int count) {
  th_loops *loops = th_gpu_loops(gpu);
  int64_t pairs = sort->order.shape.at[0] << (sort->levels - 1),
          threads = th_min(pairs, TH_GPU_GROUP_SIZE);
  th_gpu_begin(gpu, "sort", th_ceil_div(pairs, threads), threads);
  th_value *number = th_gpu_mad(gpu, gpu->group, threads, gpu->thread);
  th_value *row = th_loops_with(loops, TH_ARITH_SHRUI, number, sort->levels - 1);
  th_value *pair =
      th_loops_with(loops, TH_ARITH_ANDI, number, (INT64_C(1) << (sort->levels - 1)) - 1);
  th_scalar at[2] = {0};
  at[0].real = th_gpu_parameter(gpu, level);
  at[1].real = th_gpu_parameter(gpu, step);
  th_op *loop = th_gpu_begin_loop(gpu, th_gpu_parameter(gpu, count), at, 2);
  order_pair(gpu, sort, row, pair, at[0].real, at[1].real);
  th_gpu_barrier(gpu);
  th_value *ends_level = th_gpu_below(gpu, at[1].real, 1);
  at[0].real =
      th_loops_select(loops, ends_level, th_loops_linear(loops, at[0].real, 1, 1), at[0].real);
  at[1].real =
      th_loops_select(loops, ends_level, at[0].real, th_loops_linear(loops, at[1].real, 1, -1));
  th_gpu_end_loop(gpu, loop, at, 2);
  th_gpu_end(gpu);
}

th_view th_gpu_order(th_gpu *gpu, th_op *op, int64_t rows, int64_t length,
                     th_gpu_comparator *precedes, const void *data) {
  if (length > INT32_MAX)
    gpu->failed = !th_op_error(op, "cannot be compiled for 2^31 elements or more in one order");
  network sort = {
      th_allocate_scratch(&gpu->lowering, th_gpu_loops(gpu)->i32, TH_INTS(rows, length)), 0,
      precedes, data};
  while (INT64_C(1) << sort.levels < length)
    sort.levels++;
  th_value *number = th_gpu_begin_each(gpu, "positions", sort.order.count);
  set_index(gpu, th_gpu_unravel(gpu, number, sort.order.shape).indices[1], sort.order, number);
  th_gpu_end_each(gpu);

  int short_levels = (int)th_min(sort.levels, GROUP_LEVELS);
  if (short_levels)
    run_steps(gpu, &sort, 0, 0, short_levels * (short_levels + 1) / 2);
  for (int level = GROUP_LEVELS; level < sort.levels; level++)
    for (int step = level; step >= GROUP_LEVELS - 1; step--)
      run_steps(gpu, &sort, level, step, step < GROUP_LEVELS ? GROUP_LEVELS : 1);
  return sort.order;
}

// ---- sort

static int64_t dimension_of(const th_kernel *kernel) {
  return th_floor_mod(th_op_int(kernel->op, "dimension", -1), kernel->inputs.at[0].shape.count);
}

static th_nest element_of_row(th_gpu *gpu, const th_kernel *kernel, th_value *row,
                              th_value *position) {
  th_ints shape = kernel->inputs.at[0].shape;
  th_dims others = th_dims_others(shape.count, TH_INTS(dimension_of(kernel)));
  th_nest nest;
  th_gpu_unravel_into(gpu, row, shape, th_dims_ints(&others), &nest);
  nest.indices[dimension_of(kernel)] = position;
  return nest;
}

static th_value *compare(th_gpu *gpu, const void *data, th_value *row, th_value *a, th_value *b) {
  const th_kernel *kernel = data;
  th_block *body = th_op_body(kernel->op, 0);
  th_scalar *arguments = TH_NEW_ARRAY(kernel->arena, th_scalar, body->arguments.count), result;
  th_nest sides[] = {element_of_row(gpu, kernel, row, a), element_of_row(gpu, kernel, row, b)};
  for (int i = 0; i < body->arguments.count; i++)
    if (th_value_is_used(body->arguments.at[i]))
      arguments[i] = th_load(&gpu->lowering, kernel->inputs.at[i / 2], sides[i % 2].indices);
  th_gpu_apply(gpu, body, arguments, &result);
  return result.real;
}

void th_gpu_sort(th_gpu *gpu, const th_kernel *kernel) {
  enum { MOST_PERMUTED = 16 }; // by one kernel, which takes only so many buffers
  int64_t count = kernel->inputs.at[0].count,
          length = kernel->inputs.at[0].shape.at[dimension_of(kernel)];
  th_view order = th_gpu_order(gpu, kernel->op, count / length, length, compare, kernel);
  th_values yielded = th_fusion_yielded(kernel->fusion);
  for (int first = 0; first < yielded.count; first += MOST_PERMUTED) {
    th_value *number = th_gpu_begin_each(gpu, "permute", count);
    th_nest at = th_gpu_unravel(gpu, number, order.shape);
    th_nest from = element_of_row(gpu, kernel, at.indices[0], th_gpu_get_index(gpu, order, number)),
            to = from;
    to.indices[dimension_of(kernel)] = at.indices[1];
    for (int i = first; i < th_min(yielded.count, first + MOST_PERMUTED); i++)
      th_store(&gpu->lowering,
               th_load(&gpu->lowering, kernel->inputs.at[yielded.at[i]->index], from.indices),
               kernel->outputs.at[i], to.indices);
    th_gpu_end_each(gpu);
  }
}
