// Cuts a product into tasks for threads.
//
// The lanes go along the result's contiguous index, so the operands trade places when that is m. A
// task owns some rows and columns of one matrix of the result, and sums them a slice of the depth
// at a time. Slices do not depend on the tasks, so each element is the same sum however those are
// cut.
#include "runtime/simd/product_plan.h"

#include "runtime/simd/numbers.h"

enum {
  PRODUCT_COLUMN_GRAIN = 2 * TH_RT_PANEL_BYTES, // bytes of a tile that runs at full speed
  PRODUCT_LONG_ROW = 16,                        // elements that are gathered at full speed
  PRODUCT_TASK_COST = 1 << 18,                  // the multiplications that repay a thread
  PRODUCT_VECTOR_WEIGHT = 8,                    // what reading any side of a product costs
  PRODUCT_TASKS_PER_THREAD = 8,
  PRODUCT_VECTOR_ROWS = 4,
  PRODUCT_CACHED_BYTES = 512 << 10,
};

// Part number `part` of `parts`, of a side that is cut only at multiples of `grain`.
static th_rt_span product_part(int64_t size, int64_t grain, int64_t parts, int64_t part) {
  int64_t grains = th_rt_divide_up(size, grain), first = th_rt_share(grains, parts, part) * grain;
  return (th_rt_span){first, th_rt_min(th_rt_share(grains, parts, part + 1) * grain, size) - first};
}

// Whole slabs, if there are enough of them to share evenly.
static int64_t product_column_grain(const th_rt_product_plan *plan) {
  int64_t grain = PRODUCT_COLUMN_GRAIN / plan->bytes,
          slabs = th_rt_divide_up(plan->columns, 2 * grain);
  return slabs % plan->column_tasks == 0 || slabs >= 8 * plan->column_tasks ? 2 * grain : grain;
}

static void product_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_product_plan *plan = closure;
  const int64_t grain = product_column_grain(plan);
  for (int64_t index = begin; index < end; index++) {
    int64_t row = index / plan->column_tasks % plan->row_tasks;
    int64_t batch = index / plan->column_tasks / plan->row_tasks;
    th_rt_product_task task = {
        batch,
        product_part(plan->rows, TH_RT_TILE_ROWS, plan->row_tasks, row),
        product_part(plan->columns, grain, plan->column_tasks, index % plan->column_tasks),
        {0, plan->depth},
        plan->lhs->origin,
        plan->rhs->origin,
        plan->product->result_offset + th_rt_space_offset(&plan->product->result_batch, batch),
        th_rt_space_offset(&plan->product->vector_batch, batch)};
    TH_RT_NAME(th_rt_point_move)(&task.lhs_origin, &plan->lhs->batch, batch);
    TH_RT_NAME(th_rt_point_move)(&task.rhs_origin, &plan->rhs->batch, batch);
    TH_RT_NAME(th_rt_run_product_task)(plan, &task);
  }
}

// Decides which operand gives the rows, and whether they go one at a time, as vectors.
static void product_orient(th_rt_product_plan *plan) {
  const th_rt_product *product = plan->product;
  int64_t m = th_rt_space_size(&product->lhs.free), n = th_rt_space_size(&product->rhs.free);
  // Long gathered rows meet a single column best as they lie.
  const th_rt_axis *k = &product->lhs.depth.axes[product->lhs.depth.rank - 1];
  bool by_rows =
      !th_rt_view_is_plain(&product->lhs) && k->stride == 1 && k->size >= PRODUCT_LONG_ROW;
  // A few columns would leave most lanes idle, which costs more than a result that is not
  // contiguous.
  bool is_slim = 4 * n <= th_rt_numbers_count(plan->type) && m >= PRODUCT_LONG_ROW &&
                 plan->depth >= 2 * PRODUCT_LONG_ROW && th_rt_view_is_plain(&product->lhs) &&
                 !product->rhs_packed && !product->m_runs.rank;
  bool trade = m > 1 && !product->reader &&
               (n == 1 ? !by_rows : is_slim || (product->m_stride == 1 && product->n_stride != 1));
  plan->lhs = trade ? &product->rhs : &product->lhs;
  plan->rhs = trade ? &product->lhs : &product->rhs;
  plan->rows = trade ? n : m;
  plan->columns = trade ? m : n;
  th_rt_placement *places = plan->places;
  places[TH_RT_EPILOGUE_CONSTANT] = places[TH_RT_EPILOGUE_SCALAR] = (th_rt_placement){0};
  places[TH_RT_EPILOGUE_ALONG_M] = (th_rt_placement){0, !trade, trade};
  places[TH_RT_EPILOGUE_ALONG_N] = (th_rt_placement){0, trade, !trade};
  places[TH_RT_EPILOGUE_FULL] = trade ? (th_rt_placement){0, product->n_stride, product->m_stride}
                                      : (th_rt_placement){0, product->m_stride, product->n_stride};
  if (plan->columns == 1)
    places[TH_RT_EPILOGUE_FULL].column_stride = 1;
  const th_rt_view *rhs = plan->rhs;
  bool has_stride_1 =
      th_rt_view_is_plain(rhs) && (rhs->free.axes[0].stride == 1 || rhs->depth.axes[0].stride == 1);
  // Reading rhs again from the cache costs less than transposing it, as for the few queries that
  // share a key in attention.
  bool rereads = plan->rows <= PRODUCT_VECTOR_ROWS && !product->reader && !product->rhs_packed &&
                 !product->m_runs.rank && has_stride_1 && rhs->depth.axes[0].stride == 1 &&
                 plan->depth >= 2 * PRODUCT_LONG_ROW &&
                 plan->columns * plan->depth * plan->bytes <= PRODUCT_CACHED_BYTES;
  plan->by_vector = (plan->rows == 1 || rereads) && product->type < TH_RT_NUMBER_WORDS &&
                    th_rt_view_is_plain(plan->lhs) &&
                    (product->reader ? product->reader->multiply_vector != NULL
                                     : product->rhs_packed || has_stride_1);
}

// Equal slices, as thick as a slab may be. They are thinner where each step of a transposed lhs
// takes a cache line, and where few rows had better find what is packed for them in the first
// cache.
static int64_t product_choose_slice(const th_rt_product_plan *plan) {
  enum { THIN = 192, FEW_ROWS = 16 };
  const th_rt_reader *reader = plan->product->reader;
  bool is_transposed = th_rt_view_is_plain(plan->lhs) && plan->lhs->depth.axes[0].stride != 1;
  int64_t most = reader && plan->rows <= FEW_ROWS ? TH_RT_READER_GRAIN * 4
                 : is_transposed                  ? THIN
                                                  : TH_RT_SLAB_DEPTH * 4 / plan->bytes;
  int64_t grain = reader ? TH_RT_READER_GRAIN : 1, depth = th_rt_max(plan->depth, 1);
  return th_rt_divide_up(th_rt_divide_up(depth, th_rt_divide_up(depth, most)), grain) * grain;
}

// Tiles add up whole slices, and a vector that runs along the depth has a sum in each lane.
static int64_t product_choose_stage(const th_rt_product_plan *plan) {
  enum { STAGE_TERMS = 256 };
  bool has_lanes =
      !plan->product->reader && !plan->product->rhs_packed && plan->rhs->depth.axes[0].stride == 1;
  int64_t term = !plan->by_vector ? plan->slice : has_lanes ? th_rt_numbers_count(plan->type) : 1;
  if (plan->by_vector && plan->product->reader)
    term = TH_RT_READER_GRAIN;
  return th_rt_is_long_sum(plan->type, plan->depth / term) ? STAGE_TERMS * term : 0;
}

// Rows that lie whole pages apart would push each other out of the caches between tiles.
static bool product_reads_in_place(const th_rt_product_plan *plan) {
  enum { PAGE_BYTES = 4096, MANY_PANELS = 16 };
  const th_rt_view *lhs = plan->lhs;
  bool collides = lhs->free.axes[0].stride * plan->bytes % PAGE_BYTES == 0 &&
                  plan->columns * plan->bytes >= MANY_PANELS * TH_RT_PANEL_BYTES;
  return th_rt_view_is_plain(lhs) && !collides &&
         plan->slice * th_rt_magnitude(lhs->depth.axes[0].stride) * plan->bytes <= TH_RT_NEAR_BYTES;
}

// Makes the same number of tasks for each thread, and more of them while that costs little, since
// threads seldom keep pace. Cutting the rows repeats the reading of rhs, and cutting the columns
// that of lhs. Each price is what that costs, as a number of rows or columns of multiplications.
static void product_cut(th_rt_product_plan *plan, int64_t batches, int64_t threads, double cost) {
  const double little = 0.02, task_cost = 2.0 * PRODUCT_TASK_COST;
  const double row_price = !plan->product->rhs_packed ? 8 : plan->rhs_is_far ? 4 : 0.5;
  const double column_price = plan->by_vector ? 0.5 : plan->reads_lhs_in_place ? 2 : 8;
  const int64_t most_rows = plan->rows / (2 * TH_RT_TILE_ROWS);
  const int64_t most_columns = th_rt_divide_up(plan->columns * plan->bytes, PRODUCT_COLUMN_GRAIN);
  plan->row_tasks = plan->column_tasks = 1;
  for (int64_t tasks = batches; threads > 1 && tasks < PRODUCT_TASKS_PER_THREAD * threads;) {
    bool is_even = tasks % threads == 0;
    int64_t rows = is_even ? 2 * plan->row_tasks : plan->row_tasks + 1;
    int64_t columns = is_even ? 2 * plan->column_tasks : plan->column_tasks + 1;
    double by_rows = rows > most_rows ? INFINITY : row_price * (double)rows / (double)plan->rows;
    double by_columns = columns > (is_even ? most_columns / 2 : most_columns)
                            ? INFINITY
                            : column_price * (double)columns / (double)plan->columns;
    double least = by_rows <= by_columns ? by_rows : by_columns;
    if (least == INFINITY || (is_even && (least > little || cost < 2 * (double)tasks * task_cost)))
      break;
    if (by_rows <= by_columns)
      plan->row_tasks = rows;
    else
      plan->column_tasks = columns;
    tasks = batches * plan->row_tasks * plan->column_tasks;
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_run_product)(th_rt_env *env, th_rt_product *product) {
  TH_RT_NAME(th_rt_view_simplify)(&product->lhs);
  TH_RT_NAME(th_rt_view_simplify)(&product->rhs);
  th_rt_product_plan plan = {.product = product,
                             .type = product->output.type,
                             .bytes = product->lhs.element_bytes,
                             .depth = th_rt_space_size(&product->lhs.depth)};
  product_orient(&plan);
  int64_t batches = th_rt_space_size(&product->result_batch);
  if (!batches || !plan.rows || !plan.columns)
    return;
  plan.row_run = plan.rows / th_rt_space_size(&product->m_runs);
  plan.slice = product_choose_slice(&plan);
  plan.stage = product_choose_stage(&plan);
  plan.reads_lhs_in_place = product_reads_in_place(&plan);
  plan.rhs_is_far =
      (double)plan.columns * (double)plan.depth * (double)plan.bytes >= TH_RT_FAR_BYTES;

  double cost = (double)batches * (double)th_rt_max(plan.depth, PRODUCT_VECTOR_WEIGHT) *
                (double)th_rt_max(plan.columns, PRODUCT_VECTOR_WEIGHT) *
                (double)(plan.rows + PRODUCT_VECTOR_WEIGHT);
  double tasks_repaid = cost / PRODUCT_TASK_COST;
  int64_t threads =
      th_rt_max(1, tasks_repaid < (double)env->threads ? (int64_t)tasks_repaid : env->threads);
  product_cut(&plan, batches, threads, cost);
  int64_t tasks = batches * plan.row_tasks * plan.column_tasks;
  if (threads > 1)
    th_rt_parallel_for(env, product_tasks, &plan, tasks);
  else
    product_tasks(&plan, 0, tasks);
}
