// Cuts a product into tasks for threads, and a task into blocks for the caches.
//
// The lanes go along the result's contiguous index, so the operands trade places when that is m. A
// task owns some rows and columns of one matrix of the result. For each slice of the depth it packs
// rhs into panels that fill a part of the second cache, and runs its rows of lhs past them: from
// where they lie if they are contiguous, else gathered a few dozen at a time. Slices depend on the
// depth alone, so each element is the same sum however the tasks are cut.
#include "runtime/simd/product.h"

#include "runtime/simd/numbers.h"
#include "runtime/simd/tile.h"

enum {
  PRODUCT_MAX_SLICE = 288, // a divisor of the depth of most 3x3 convolutions
  PRODUCT_PANELS_BYTES = 22 * TH_RT_PANEL_BYTES * PRODUCT_MAX_SLICE,
  PRODUCT_GATHER_BYTES = 6 * TH_RT_TILE_ROWS * 4 * PRODUCT_MAX_SLICE,
  PRODUCT_NEAR_BYTES = 16 << 10,     // what stays in the first cache, whatever its strides
  PRODUCT_FAR_BYTES = 256 << 10,     // what does not stay in the second
  PRODUCT_LOOKAHEAD_BYTES = 2 << 10, // of an operand, for each tile
  PRODUCT_COLUMN_GRAIN = 2 * TH_RT_PANEL_BYTES, // bytes of the widest tile
  PRODUCT_FEW_ROWS = 64,                        // too few to repay packing what has been gathered
  PRODUCT_MANY_ROWS = 256,     // enough to push the next slice out of the cache again
  PRODUCT_LONG_ROW = 16,       // elements that are gathered at full speed
  PRODUCT_TASK_COST = 1 << 19, // the multiplications that repay a thread
  PRODUCT_VECTOR_WEIGHT = 8,   // the least that any side of a product counts for in its cost
};

typedef struct {
  const th_rt_product *product;
  const th_rt_view *lhs, *rhs; // after any trade
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS];
  int64_t type, bytes, rows, columns, depth, slice;
  int64_t row_run; // how many rows have a single stride in the result
  int64_t task_rows, task_columns, row_tasks, column_tasks;
  int64_t stage; // the depth that is summed at a time, if that is not all of it; else 0
  bool by_vector;
} product_plan;

typedef struct {
  th_rt_span rows, columns, depth;
  th_rt_point lhs_origin, rhs_origin;
  int64_t result_offset, vector_offset;
} product_task;

static int64_t product_round_up(int64_t value, int64_t multiple) {
  return th_rt_divide_up(value, multiple) * multiple;
}

// A block of a plain view, with the free index as its row.
static th_rt_matrix product_matrix(const th_rt_view *view, const th_rt_point *origin, int64_t free,
                                   int64_t depth) {
  th_rt_placement place = {origin->offset, view->free.axes[0].stride, view->depth.axes[0].stride};
  return (th_rt_matrix){view->data + th_rt_place(place, free, depth) * view->element_bytes,
                        place.row_stride, place.column_stride};
}

static th_rt_matrix product_transpose(th_rt_matrix matrix) {
  return (th_rt_matrix){matrix.data, matrix.column_stride, matrix.row_stride};
}

static th_rt_matrix product_gather(const th_rt_view *view, const th_rt_point *origin,
                                   th_rt_span free, th_rt_span depth, char *buffer) {
  th_rt_placement place = TH_RT_NAME(th_rt_view_runs_along_depth)(view, free, depth)
                              ? (th_rt_placement){0, depth.count, 1}
                              : (th_rt_placement){0, 1, free.count};
  TH_RT_NAME(th_rt_view_gather)(view, origin, free, depth, buffer, place);
  return (th_rt_matrix){buffer, place.row_stride, place.column_stride};
}

// Packs a block of a view. One that is not plain goes by way of `buffer`, a few rows at a time.
static void product_pack(int64_t type, const th_rt_view *view, const th_rt_point *origin,
                         th_rt_span columns, th_rt_span depth, char *panels, int64_t panel_stride,
                         char *buffer) {
  bool plain = th_rt_view_is_plain(view);
  int64_t most = plain ? depth.count : PRODUCT_GATHER_BYTES / (columns.count * view->element_bytes);
  for (int64_t done = 0; done < depth.count; done += most) {
    th_rt_span part = {depth.first + done, th_rt_min(most, depth.count - done)};
    th_rt_matrix from = plain ? product_matrix(view, origin, columns.first, part.first)
                              : product_gather(view, origin, columns, part, buffer);
    TH_RT_NAME(th_rt_pack_panels)
    (type, panels + done * TH_RT_PANEL_BYTES, panel_stride, product_transpose(from), part.count,
     columns.count);
  }
}

// The task's slice of rhs as panels. It is read in place if it would be used too little, or lies
// too close together, for packing to pay. Windows that few rows use are gathered but not packed.
static th_rt_matrix product_panels(const product_plan *plan, const product_task *task,
                                   th_rt_span depth, char *panels, char *buffer) {
  const th_rt_view *rhs = plan->rhs;
  int64_t width = TH_RT_PANEL_BYTES / plan->bytes;
  if (plan->product->rhs_packed)
    return (th_rt_matrix){rhs->data + (task->columns.first * plan->depth + depth.first * width) *
                                          plan->bytes,
                          width, width * plan->depth};
  if (th_rt_view_is_plain(rhs) && rhs->free.axes[0].stride == 1 &&
      task->columns.count % width == 0) {
    th_rt_matrix in_place =
        product_matrix(rhs, &task->rhs_origin, task->columns.first, depth.first);
    int64_t reach = depth.count * th_rt_magnitude(in_place.column_stride) * plan->bytes;
    if (task->rows.count <= 2 * TH_RT_TILE_ROWS || reach <= PRODUCT_NEAR_BYTES)
      return (th_rt_matrix){in_place.data, in_place.column_stride, width};
  }
  if (!th_rt_view_is_plain(rhs) && task->rows.count <= PRODUCT_FEW_ROWS &&
      !TH_RT_NAME(th_rt_view_runs_along_depth)(rhs, task->columns, depth)) {
    // An odd number of cache lines spreads a column over all of the cache's sets.
    int64_t used = th_rt_divide_up(task->columns.count, width), pitch = (used | 1) * width;
    for (int64_t k = 0; task->columns.count % width && k < depth.count; k++)
      memset(panels + (k * pitch + (used - 1) * width) * plan->bytes, 0, TH_RT_PANEL_BYTES);
    TH_RT_NAME(th_rt_view_gather)
    (rhs, &task->rhs_origin, task->columns, depth, panels, (th_rt_placement){0, 1, pitch});
    return (th_rt_matrix){panels, pitch, width};
  }
  product_pack(plan->type, rhs, &task->rhs_origin, task->columns, depth, panels,
               width * depth.count, buffer);
  return (th_rt_matrix){panels, width, width * depth.count};
}

static int64_t product_offset(const th_rt_space *space, int64_t index) {
  th_rt_point point = {0};
  TH_RT_NAME(th_rt_point_move)(&point, space, index);
  return point.offset;
}

// Where the task's part of a row starts in the result.
static int64_t product_row_offset(const product_plan *plan, const product_task *task, int64_t row) {
  return task->result_offset + product_offset(&plan->product->m_runs, row / plan->row_run) +
         th_rt_place(plan->places[TH_RT_EPILOGUE_FULL], row % plan->row_run, task->columns.first);
}

static char *product_result(const product_plan *plan, const product_task *task, int64_t row) {
  return plan->product->output.data + product_row_offset(plan, task, row) * plan->bytes;
}

// At most `most` of the task's rows from `first` on, with a single stride in the result.
static th_rt_span product_rows(const product_plan *plan, const product_task *task, int64_t first,
                               int64_t most) {
  int64_t left =
      th_rt_min(task->rows.first + task->rows.count - first, plan->row_run - first % plan->row_run);
  return (th_rt_span){first, th_rt_min(most, left)};
}

static void product_finish(const product_plan *plan, const product_task *task, th_rt_span rows) {
  if (!plan->product->output.epilogue->count)
    return;
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS];
  for (int kind = 0; kind < TH_RT_EPILOGUE_OPERAND_KINDS; kind++) {
    places[kind] = plan->places[kind];
    places[kind].offset = th_rt_place(places[kind], rows.first, task->columns.first);
  }
  places[TH_RT_EPILOGUE_FULL].offset = product_row_offset(plan, task, rows.first);
  places[TH_RT_EPILOGUE_ALONG_N].offset += task->vector_offset;
  TH_RT_NAME(th_rt_apply_epilogue)(&plan->product->output, places, rows.count, task->columns.count);
}

static th_rt_block_product product_block(const product_plan *plan, const product_task *task,
                                         th_rt_span rows, th_rt_span depth, th_rt_matrix lhs,
                                         th_rt_matrix rhs) {
  th_rt_placement result = plan->places[TH_RT_EPILOGUE_FULL];
  return (th_rt_block_product){rows.count,
                               task->columns.count,
                               depth.count,
                               lhs,
                               rhs,
                               product_result(plan, task, rows.first),
                               result.row_stride,
                               result.column_stride,
                               depth.first > task->depth.first,
                               NULL};
}

static bool product_is_far(const th_rt_view *view) {
  return th_rt_space_size(&view->free) * th_rt_space_size(&view->depth) * view->element_bytes >=
         PRODUCT_FAR_BYTES;
}

// Spreads the fetching of some runs over `tiles`, as far as it can keep up without stalling them.
static th_rt_lookahead product_spread(const char *data, int64_t runs, int64_t length, int64_t pitch,
                                      int64_t tiles) {
  int64_t share = runs * product_round_up(length, TH_RT_PANEL_BYTES) / tiles;
  return (th_rt_lookahead){data, runs, length, pitch, th_rt_min(share + 1, PRODUCT_LOOKAHEAD_BYTES),
                           0};
}

static th_rt_lookahead product_lookahead(const th_rt_view *view, const th_rt_point *origin,
                                         th_rt_span free, th_rt_span depth, int64_t tiles) {
  int64_t bytes = view->element_bytes;
  if (!free.count || !th_rt_view_is_plain(view) || !product_is_far(view))
    return (th_rt_lookahead){0};
  th_rt_matrix block = product_matrix(view, origin, free.first, depth.first);
  if (block.column_stride == 1)
    return product_spread(block.data, free.count, depth.count * bytes, block.row_stride * bytes,
                          tiles);
  if (block.row_stride == 1)
    return product_spread(block.data, depth.count, free.count * bytes, block.column_stride * bytes,
                          tiles);
  return (th_rt_lookahead){0};
}

// Looks ahead to the slice of rhs that follows `depth` and its `panels`.
static th_rt_lookahead product_next_slice(const product_plan *plan, const product_task *task,
                                          th_rt_span depth, th_rt_matrix panels) {
  int64_t first = depth.first + depth.count;
  th_rt_span next = {first, th_rt_min(plan->slice, plan->depth - first)};
  if (!next.count || !product_is_far(plan->rhs) || task->rows.count > PRODUCT_MANY_ROWS)
    return (th_rt_lookahead){0};
  int64_t count = th_rt_divide_up(task->columns.count * plan->bytes, TH_RT_PANEL_BYTES);
  int64_t tiles = count * th_rt_divide_up(task->rows.count, TH_RT_TILE_ROWS);
  if (!plan->product->rhs_packed)
    return product_lookahead(plan->rhs, &task->rhs_origin, task->columns, next, tiles);
  return product_spread(panels.data + depth.count * TH_RT_PANEL_BYTES, count,
                        next.count * TH_RT_PANEL_BYTES, panels.column_stride * plan->bytes, tiles);
}

// Rows that lie whole pages apart would push each other out of the first cache between tiles.
static bool product_reads_in_place(const product_plan *plan, const product_task *task) {
  enum { PAGE_BYTES = 4096, MANY_PANELS = 8 };
  const th_rt_view *lhs = plan->lhs;
  bool collides = lhs->free.axes[0].stride * plan->bytes % PAGE_BYTES == 0 &&
                  task->columns.count * plan->bytes >= MANY_PANELS * TH_RT_PANEL_BYTES;
  return th_rt_view_is_plain(lhs) && !collides &&
         plan->slice * th_rt_magnitude(lhs->depth.axes[0].stride) * plan->bytes <=
             PRODUCT_NEAR_BYTES;
}

static void product_by_tiles(const product_plan *plan, const product_task *task) {
  _Alignas(64) char panels[PRODUCT_PANELS_BYTES + TH_RT_PANEL_BYTES * PRODUCT_MAX_SLICE];
  _Alignas(64) char buffer[PRODUCT_GATHER_BYTES];
  const th_rt_view *lhs = plan->lhs;
  bool in_place = product_reads_in_place(plan, task);
  // The rows done at a time fit the buffer, and their results stay near for the epilogue.
  int64_t strips =
      th_rt_min(PRODUCT_GATHER_BYTES / plan->slice, 2 * PRODUCT_NEAR_BYTES / task->columns.count) /
      (TH_RT_TILE_ROWS * plan->bytes);
  int64_t most_rows = th_rt_max(strips, 2) * TH_RT_TILE_ROWS;
  int64_t strip_tiles = th_rt_divide_up(task->columns.count * plan->bytes, TH_RT_PANEL_BYTES);
  th_rt_lookahead ahead[2] = {0};
  for (int64_t k = task->depth.first, end = k + task->depth.count; k < end; k += plan->slice) {
    th_rt_span depth = {k, th_rt_min(plan->slice, end - k)};
    th_rt_matrix right = product_panels(plan, task, depth, panels, buffer);
    ahead[1] = product_next_slice(plan, task, depth, right);
    th_rt_span next = product_rows(plan, task, task->rows.first, most_rows);
    while (next.count) {
      th_rt_span rows = next;
      th_rt_matrix left = in_place ? product_matrix(lhs, &task->lhs_origin, rows.first, k)
                                   : product_gather(lhs, &task->lhs_origin, rows, depth, buffer);
      th_rt_block_product block = product_block(plan, task, rows, depth, left, right);
      next = product_rows(plan, task, rows.first + rows.count, most_rows);
      if (!in_place) // the hardware keeps up with rows that are read at the microkernel's pace
        ahead[0] = product_lookahead(lhs, &task->lhs_origin, next, depth,
                                     strip_tiles * most_rows / TH_RT_TILE_ROWS);
      block.lookaheads = ahead[0].runs || ahead[1].runs ? ahead : NULL;
      TH_RT_NAME(th_rt_multiply_panels)(plan->type, &block);
      if (k + depth.count == end && !plan->stage)
        product_finish(plan, task, rows);
    }
  }
}

static void product_by_vector(const product_plan *plan, const product_task *task) {
  th_rt_block_product block =
      product_block(plan, task, task->rows, task->depth,
                    product_matrix(plan->lhs, &task->lhs_origin, 0, task->depth.first),
                    product_transpose(product_matrix(plan->rhs, &task->rhs_origin,
                                                     task->columns.first, task->depth.first)));
  TH_RT_NAME(th_rt_multiply_vector)(plan->type, &block);
  if (!plan->stage)
    product_finish(plan, task, task->rows);
}

// ---- Deep products. Each stage of the depth is a product of its own, and these are added with
// compensation, so that the error does not grow with the depth.

enum { PRODUCT_TOTALS = (96 << 10) / sizeof(th_rt_total), PRODUCT_STAGED_BYTES = 512 };

// Adds the part's result to the totals, and leaves those in the result.
static void product_add_stage(const product_plan *plan, const product_task *part,
                              th_rt_total *total) {
  const int64_t type = plan->type, lanes = th_rt_numbers_count(type);
  const int64_t stride = plan->places[TH_RT_EPILOGUE_FULL].column_stride;
  for (int64_t row = 0; row < part->rows.count; row++) {
    char *result = product_result(plan, part, part->rows.first + row);
    for (int64_t column = 0; column < part->columns.count; column += lanes, total++) {
      char *at = result + column * stride * plan->bytes;
      int64_t count = th_rt_min(lanes, part->columns.count - column);
      if (!part->depth.first)
        *total = th_rt_total_start(type);
      th_rt_total_add(type, total, th_rt_numbers_read(type, at, stride, count));
      th_rt_numbers_write(type, at, stride, count, total->sum);
    }
  }
}

TH_RT_OUT_OF_LINE void product_in_stages(const product_plan *plan, const product_task *task) {
  th_rt_total totals[PRODUCT_TOTALS];
  const int64_t room = PRODUCT_TOTALS * th_rt_numbers_count(plan->type);
  const int64_t width = plan->by_vector ? room : PRODUCT_STAGED_BYTES / plan->bytes;
  product_task part = *task;
  for (int64_t row = 0; row < task->rows.count; row += part.rows.count) {
    part.rows = product_rows(plan, task, task->rows.first + row, room / width);
    for (int64_t column = 0; column < task->columns.count; column += width) {
      part.columns = (th_rt_span){task->columns.first + column,
                                  th_rt_min(width, task->columns.count - column)};
      for (int64_t k = 0; k < plan->depth; k += plan->stage) {
        part.depth = (th_rt_span){k, th_rt_min(plan->stage, plan->depth - k)};
        (plan->by_vector ? product_by_vector : product_by_tiles)(plan, &part);
        product_add_stage(plan, &part, totals);
      }
      product_finish(plan, &part, part.rows);
    }
  }
}

// Tiles add up whole slices, and a vector that runs along the depth has a sum in each lane.
static int64_t product_choose_stage(const product_plan *plan) {
  enum { STAGE_TERMS = 256 };
  int64_t term = !plan->by_vector                       ? plan->slice
                 : plan->rhs->depth.axes[0].stride == 1 ? th_rt_numbers_count(plan->type)
                                                        : 1;
  return th_rt_is_long_sum(plan->type, plan->depth / term) ? STAGE_TERMS * term : 0;
}

// ---- Tasks

static void product_of_nothing(const product_plan *plan, const product_task *task) {
  int64_t step = plan->places[TH_RT_EPILOGUE_FULL].column_stride * plan->bytes;
  for (int64_t row = task->rows.first; row < task->rows.first + task->rows.count; row++) {
    char *result = product_result(plan, task, row);
    for (int64_t column = 0; column < task->columns.count; column++)
      memset(result + column * step, 0, plan->bytes);
    product_finish(plan, task, (th_rt_span){row, 1});
  }
}

static void product_tasks(void *closure, int64_t begin, int64_t end) {
  const product_plan *plan = closure;
  for (int64_t index = begin; index < end; index++) {
    int64_t row = index % plan->row_tasks * plan->task_rows;
    int64_t column = index / plan->row_tasks % plan->column_tasks * plan->task_columns;
    int64_t batch = index / plan->row_tasks / plan->column_tasks;
    product_task task = {{row, th_rt_min(plan->task_rows, plan->rows - row)},
                         {column, th_rt_min(plan->task_columns, plan->columns - column)},
                         {0, plan->depth},
                         plan->lhs->origin,
                         plan->rhs->origin,
                         plan->product->result_offset +
                             product_offset(&plan->product->result_batch, batch),
                         product_offset(&plan->product->vector_batch, batch)};
    TH_RT_NAME(th_rt_point_move)(&task.lhs_origin, &plan->lhs->batch, batch);
    TH_RT_NAME(th_rt_point_move)(&task.rhs_origin, &plan->rhs->batch, batch);
    if (plan->depth == 0)
      product_of_nothing(plan, &task);
    else if (plan->stage)
      product_in_stages(plan, &task);
    else if (plan->by_vector)
      product_by_vector(plan, &task);
    else
      product_by_tiles(plan, &task);
  }
}

// Decides which operand gives the rows, and whether they are a single vector.
static void product_orient(product_plan *plan) {
  const th_rt_product *product = plan->product;
  int64_t m = th_rt_space_size(&product->lhs.free), n = th_rt_space_size(&product->rhs.free);
  // Long gathered rows meet a single column best as they lie.
  const th_rt_axis *k = &product->lhs.depth.axes[product->lhs.depth.rank - 1];
  bool by_rows =
      !th_rt_view_is_plain(&product->lhs) && k->stride == 1 && k->size >= PRODUCT_LONG_ROW;
  bool trade = m > 1 && (n == 1 ? !by_rows : product->m_stride == 1 && product->n_stride != 1);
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
  plan->by_vector = plan->rows == 1 && !product->rhs_packed && th_rt_view_is_plain(plan->lhs) &&
                    th_rt_view_is_plain(plan->rhs) &&
                    (plan->rhs->free.axes[0].stride == 1 || plan->rhs->depth.axes[0].stride == 1);
}

// Makes as few tasks as fit the panels and keep `threads` equally busy. Cutting the rows repeats
// the packing of rhs, and cutting the columns the reading of lhs, so the longer side is cut.
static void product_cut(product_plan *plan, int64_t batches, int64_t threads) {
  int64_t grain = PRODUCT_COLUMN_GRAIN / plan->bytes,
          grains = th_rt_divide_up(plan->columns, grain);
  int64_t most_grains =
      th_rt_min(PRODUCT_PANELS_BYTES / plan->slice, PRODUCT_NEAR_BYTES / 4) / PRODUCT_COLUMN_GRAIN;
  int64_t row_parts = 1, column_parts = plan->by_vector ? 1 : th_rt_divide_up(grains, most_grains);
  for (;;) {
    int64_t tasks = batches * row_parts * column_parts;
    bool rows_can = plan->rows / row_parts >= 2 * TH_RT_TILE_ROWS,
         columns_can = column_parts < grains;
    if (tasks % threads == 0 || tasks >= 4 * threads || (!rows_can && !columns_can))
      break;
    if (rows_can && (!columns_can || plan->rows / row_parts >= plan->columns / column_parts))
      row_parts++;
    else
      column_parts++;
  }
  plan->task_rows = product_round_up(th_rt_divide_up(plan->rows, row_parts), TH_RT_TILE_ROWS);
  plan->task_columns = th_rt_divide_up(grains, column_parts) * grain;
  plan->row_tasks = th_rt_divide_up(plan->rows, plan->task_rows);
  plan->column_tasks = th_rt_divide_up(plan->columns, plan->task_columns);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_run_product)(th_rt_env *env, th_rt_product *product) {
  TH_RT_NAME(th_rt_view_simplify)(&product->lhs);
  TH_RT_NAME(th_rt_view_simplify)(&product->rhs);
  product_plan plan = {.product = product,
                       .type = product->output.type,
                       .bytes = product->lhs.element_bytes,
                       .depth = th_rt_space_size(&product->lhs.depth)};
  product_orient(&plan);
  int64_t batches = th_rt_space_size(&product->result_batch);
  if (!batches || !plan.rows || !plan.columns)
    return;
  plan.row_run = plan.rows / th_rt_space_size(&product->m_runs);
  int64_t depth = th_rt_max(plan.depth, 1);
  // Each task gathers a transposed lhs anew, and thinner slices make for wider and fewer tasks.
  bool transposed = th_rt_view_is_plain(plan.lhs) && plan.lhs->depth.axes[0].stride != 1;
  int64_t most = transposed ? PRODUCT_MAX_SLICE / 2 : PRODUCT_MAX_SLICE;
  plan.slice = th_rt_divide_up(depth, th_rt_divide_up(depth, most));
  plan.stage = product_choose_stage(&plan);

  double cost = (double)batches * (double)th_rt_max(depth, PRODUCT_VECTOR_WEIGHT) *
                (double)th_rt_max(plan.columns, PRODUCT_VECTOR_WEIGHT) *
                (double)th_rt_max(plan.rows, PRODUCT_VECTOR_WEIGHT);
  double tasks_repaid = cost / PRODUCT_TASK_COST;
  int64_t threads =
      th_rt_max(1, tasks_repaid < (double)env->threads ? (int64_t)tasks_repaid : env->threads);
  product_cut(&plan, batches, threads);
  int64_t tasks = batches * plan.row_tasks * plan.column_tasks;
  if (threads > 1)
    th_rt_parallel_for(env, product_tasks, &plan, tasks);
  else
    product_tasks(&plan, 0, tasks);
}

// ---- Packing ahead, with a task for each few panels

enum { PRODUCT_PACKING_COLUMNS = 128 };

typedef struct {
  int64_t type, columns, depth;
  const th_rt_view *view;
  char *packed;
} product_packing;

static void product_packing_tasks(void *closure, int64_t begin, int64_t end) {
  const product_packing *packing = closure;
  _Alignas(64) char buffer[PRODUCT_GATHER_BYTES];
  int64_t bytes = packing->view->element_bytes;
  for (int64_t task = begin; task < end; task++) {
    int64_t first = task * PRODUCT_PACKING_COLUMNS;
    th_rt_span columns = {first, th_rt_min(PRODUCT_PACKING_COLUMNS, packing->columns - first)};
    product_pack(packing->type, packing->view, &packing->view->origin, columns,
                 (th_rt_span){0, packing->depth}, packing->packed + first * packing->depth * bytes,
                 TH_RT_PANEL_BYTES / bytes * packing->depth, buffer);
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_view)(th_rt_env *env, int64_t type, th_rt_view *view,
                                              void *packed) {
  TH_RT_NAME(th_rt_view_simplify)(view);
  product_packing packing = {type, th_rt_space_size(&view->free), th_rt_space_size(&view->depth),
                             view, packed};
  int64_t tasks = th_rt_divide_up(packing.columns, PRODUCT_PACKING_COLUMNS);
  if (packing.columns * packing.depth >= 2 * PRODUCT_TASK_COST / PRODUCT_VECTOR_WEIGHT)
    th_rt_parallel_for(env, product_packing_tasks, &packing, tasks);
  else
    product_packing_tasks(&packing, 0, tasks);
}
