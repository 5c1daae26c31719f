// Cuts a task of a product into blocks for the caches.
//
// For each slice of the depth, a block of rows of lhs fills a part of the second cache: where they
// lie if they are contiguous, else gathered. Slabs of rhs, a few panels wide, then pass by it, and
// each is fetched while the one before is multiplied.
#include "runtime/simd/product_plan.h"

#include "runtime/simd/numbers.h"

enum {
  PRODUCT_SLAB_BYTES = TH_RT_SLAB_PANELS * TH_RT_PANEL_BYTES, // of each row
  PRODUCT_BLOCK_BYTES = 24 * TH_RT_TILE_ROWS * 4 * TH_RT_SLAB_DEPTH,
  PRODUCT_GATHER_BYTES = 32 << 10, // of rhs, on its way into panels
  PRODUCT_FEW_ROWS = 64,           // too few to repay packing what has been gathered
};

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

// ---- Slabs of rhs

// Packs a block of a view. One that is not plain is gathered first, a few rows at a time.
static void product_pack(int64_t type, const th_rt_view *view, const th_rt_point *origin,
                         th_rt_span columns, th_rt_span depth, char *panels, int64_t panel_stride) {
  _Alignas(64) char buffer[PRODUCT_GATHER_BYTES];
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

// The slab as panels. It is read in place if it would be used too little, or lies too close
// together, for packing to pay. Windows that few rows use are gathered but not packed.
static th_rt_matrix product_panels(const th_rt_product_plan *plan, const th_rt_product_task *task,
                                   th_rt_slab slab, char *panels) {
  const th_rt_view *rhs = plan->rhs;
  const th_rt_reader *reader = plan->product->reader;
  const th_rt_span columns = slab.columns, depth = slab.depth;
  int64_t width = TH_RT_PANEL_BYTES / plan->bytes;
  if (plan->product->rhs_packed)
    return (th_rt_matrix){rhs->data +
                              (columns.first * plan->depth + depth.first * width) * plan->bytes,
                          width, width * plan->depth};
  if (reader) {
    reader->widen(reader, slab, (float *)panels);
    return (th_rt_matrix){panels, width, width * depth.count};
  }
  if (th_rt_view_is_plain(rhs) && rhs->free.axes[0].stride == 1 && columns.count % width == 0) {
    th_rt_matrix in_place = product_matrix(rhs, &task->rhs_origin, columns.first, depth.first);
    int64_t reach = depth.count * th_rt_magnitude(in_place.column_stride) * plan->bytes;
    if (task->rows.count <= 2 * TH_RT_TILE_ROWS || reach <= TH_RT_NEAR_BYTES)
      return (th_rt_matrix){in_place.data, in_place.column_stride, width};
  }
  if (!th_rt_view_is_plain(rhs) && task->rows.count <= PRODUCT_FEW_ROWS &&
      !TH_RT_NAME(th_rt_view_runs_along_depth)(rhs, columns, depth)) {
    // An odd number of cache lines spreads a column over all of the cache's sets.
    int64_t used = th_rt_divide_up(columns.count, width), pitch = (used | 1) * width;
    for (int64_t k = 0; columns.count % width && k < depth.count; k++)
      memset(panels + (k * pitch + (used - 1) * width) * plan->bytes, 0, TH_RT_PANEL_BYTES);
    TH_RT_NAME(th_rt_view_gather)
    (rhs, &task->rhs_origin, columns, depth, panels, (th_rt_placement){0, 1, pitch});
    return (th_rt_matrix){panels, pitch, width};
  }
  product_pack(plan->type, rhs, &task->rhs_origin, columns, depth, panels, width * depth.count);
  return (th_rt_matrix){panels, width, width * depth.count};
}

static th_rt_lookahead product_locate(const th_rt_product_plan *plan,
                                      const th_rt_product_task *task, th_rt_slab slab) {
  const int64_t bytes = plan->bytes, columns = slab.columns.count, depth = slab.depth.count;
  if (plan->product->reader)
    return plan->product->reader->locate(plan->product->reader, slab);
  if (plan->product->rhs_packed)
    return th_rt_look_at(product_panels(plan, task, slab, NULL).data,
                         th_rt_divide_up(columns * bytes, TH_RT_PANEL_BYTES),
                         depth * TH_RT_PANEL_BYTES, plan->depth * TH_RT_PANEL_BYTES);
  if (!th_rt_view_is_plain(plan->rhs))
    return (th_rt_lookahead){0};
  th_rt_matrix at =
      product_matrix(plan->rhs, &task->rhs_origin, slab.columns.first, slab.depth.first);
  if (at.column_stride == 1)
    return th_rt_look_at(at.data, columns, depth * bytes, at.row_stride * bytes);
  if (at.row_stride == 1)
    return th_rt_look_at(at.data, depth, columns * bytes, at.column_stride * bytes);
  return (th_rt_lookahead){0};
}

// Looks ahead to the slab that follows, which after the task's last is the first of the next task.
static th_rt_lookahead product_next_slab(const th_rt_product_plan *plan,
                                         const th_rt_product_task *task, th_rt_slab slab,
                                         int64_t rows) {
  const int64_t width = PRODUCT_SLAB_BYTES / plan->bytes, depth = slab.depth.count;
  slab.columns.first += slab.columns.count;
  if (slab.columns.first == task->columns.first + task->columns.count) {
    slab.depth.first = (slab.depth.first + depth) % plan->depth;
    slab.depth.count = th_rt_min(plan->slice, plan->depth - slab.depth.first);
    slab.columns.first = slab.depth.first ? task->columns.first : slab.columns.first;
  }
  slab.columns.count = th_rt_min(width, plan->columns - slab.columns.first);
  if (!slab.columns.count)
    return (th_rt_lookahead){0};
  th_rt_lookahead ahead = product_locate(plan, task, slab);
  // Each strip of rows asks for about twice as many lines as it is deep. With time to spare, it
  // goes slower.
  int64_t needed = th_rt_divide_up(ahead.runs, 4) * th_rt_max(2 * ahead.steps, depth);
  for (; ahead.step <= TH_RT_PANEL_BYTES && ahead.step > 8 &&
         2 * needed <= rows / TH_RT_TILE_ROWS * depth;
       needed *= 2) {
    ahead.step /= 2;
    ahead.steps *= 2;
  }
  return ahead;
}

// ---- Blocks of the result

// Where the task's row starts in the result, at `column`.
static int64_t product_row_offset(const th_rt_product_plan *plan, const th_rt_product_task *task,
                                  int64_t row, int64_t column) {
  int64_t run = row < plan->row_run ? 0 : row / plan->row_run;
  return task->result_offset + (run ? th_rt_space_offset(&plan->product->m_runs, run) : 0) +
         th_rt_place(plan->places[TH_RT_EPILOGUE_FULL], row - run * plan->row_run, column);
}

static char *product_result(const th_rt_product_plan *plan, const th_rt_product_task *task,
                            int64_t row, int64_t column) {
  return plan->product->output.data + product_row_offset(plan, task, row, column) * plan->bytes;
}

// At most `most` rows from `first` on, with a single stride in the result.
static th_rt_span product_rows(const th_rt_product_plan *plan, int64_t first, int64_t most) {
  return (th_rt_span){first, th_rt_min(most, plan->row_run - first % plan->row_run)};
}

static void product_place(const th_rt_product_plan *plan, const th_rt_product_task *task,
                          int64_t row, int64_t column, th_rt_placement *places) {
  for (int kind = 0; kind < TH_RT_EPILOGUE_OPERAND_KINDS; kind++) {
    places[kind] = plan->places[kind];
    places[kind].offset = th_rt_place(places[kind], row, column);
  }
  places[TH_RT_EPILOGUE_FULL].offset = product_row_offset(plan, task, row, column);
  places[TH_RT_EPILOGUE_ALONG_N].offset += task->vector_offset;
}

static void product_finish(const th_rt_product_plan *plan, const th_rt_product_task *task,
                           th_rt_span rows, th_rt_span columns) {
  if (!plan->product->output.epilogue->count)
    return;
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS];
  product_place(plan, task, rows.first, columns.first, places);
  TH_RT_NAME(th_rt_apply_epilogue)(&plan->product->output, places, rows.count, columns.count);
}

static th_rt_block_product product_block(const th_rt_product_plan *plan,
                                         const th_rt_product_task *task, th_rt_span rows,
                                         th_rt_slab slab, th_rt_matrix lhs, th_rt_matrix rhs) {
  th_rt_placement result = plan->places[TH_RT_EPILOGUE_FULL];
  return (th_rt_block_product){rows.count,
                               slab.columns.count,
                               slab.depth.count,
                               lhs,
                               rhs,
                               product_result(plan, task, rows.first, slab.columns.first),
                               result.row_stride,
                               result.column_stride,
                               .accumulate = slab.depth.first > task->depth.first};
}

static void product_multiply(const th_rt_product_plan *plan, th_rt_block_product *block) {
  const int64_t type = plan->product->type;
  if (type < TH_RT_NUMBER_WORDS) {
    TH_RT_NAME(th_rt_multiply_panels)(type, block);
    return;
  }
  bool lhs_is_signed = type & TH_RT_LHS_IS_SIGNED, rhs_is_signed = type & TH_RT_RHS_IS_SIGNED;
  block->flips_rhs = lhs_is_signed == rhs_is_signed;
  TH_RT_NAME(th_rt_multiply_byte_panels)
  (plan->lhs == &plan->product->lhs ? lhs_is_signed : rhs_is_signed, block);
}

// Multiplies `rows`, which are those of `left`, by a slab. After the last slice comes the epilogue:
// in registers if it can be, and else on few enough rows at a time to find them in the first cache.
static void product_slab(const th_rt_product_plan *plan, const th_rt_product_task *task,
                         th_rt_span rows, th_rt_matrix left, th_rt_slab slab, char *panels) {
  const th_rt_output *output = &plan->product->output;
  th_rt_matrix right = product_panels(plan, task, slab, panels);
  th_rt_lookahead ahead = {0};
  if (plan->rhs_is_far)
    ahead = product_next_slab(plan, task, slab, rows.count);
  bool finishes =
      output->epilogue->count && !plan->stage && slab.depth.first + slab.depth.count == plan->depth;
  for (int64_t row = rows.first, end = row + rows.count; row < end;) {
    th_rt_span part = product_rows(plan, row, end - row);
    th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS];
    th_rt_finishing finishing;
    if (finishes)
      product_place(plan, task, row, slab.columns.first, places);
    bool in_registers = finishes && TH_RT_NAME(th_rt_prepare_finishing)(output, places, &finishing);
    if (finishes && !in_registers) {
      int64_t strips = TH_RT_NEAR_BYTES / (TH_RT_TILE_ROWS * plan->bytes * slab.columns.count);
      part.count = th_rt_min(part.count, (strips + 1) * TH_RT_TILE_ROWS);
    }
    th_rt_block_product block = product_block(plan, task, part, slab, left, right);
    block.lookahead = &ahead;
    block.finishing = in_registers ? &finishing : NULL;
    product_multiply(plan, &block);
    if (finishes && !in_registers)
      TH_RT_NAME(th_rt_apply_epilogue)(output, places, part.count, slab.columns.count);
    row += part.count;
    left.data += part.count * left.row_stride * plan->bytes;
  }
}

static void product_by_tiles(const th_rt_product_plan *plan, const th_rt_product_task *task) {
  _Alignas(64) char panels[(PRODUCT_SLAB_BYTES + TH_RT_PANEL_BYTES) * TH_RT_SLAB_DEPTH];
  _Alignas(64) char buffer[PRODUCT_BLOCK_BYTES];
  const int64_t strip_bytes = TH_RT_TILE_ROWS * plan->slice * plan->bytes;
  // Panels that are at hand anyway are one slab, and then each strip of rows goes past them all.
  const bool is_at_hand = plan->product->rhs_packed && !plan->rhs_is_far;
  const int64_t width = is_at_hand ? task->columns.count : PRODUCT_SLAB_BYTES / plan->bytes;
  const int64_t room =
      is_at_hand && !plan->reads_lhs_in_place ? 3 * TH_RT_NEAR_BYTES : PRODUCT_BLOCK_BYTES;
  const int64_t strips = th_rt_divide_up(task->rows.count, TH_RT_TILE_ROWS);
  const int64_t blocks = th_rt_divide_up(strips, room / strip_bytes);
  const int64_t height = th_rt_divide_up(strips, blocks) * TH_RT_TILE_ROWS;
  const int64_t end = task->depth.first + task->depth.count;
  for (int64_t row = 0; row < task->rows.count; row += height) {
    th_rt_span rows = {task->rows.first + row, th_rt_min(height, task->rows.count - row)};
    for (int64_t k = task->depth.first; k < end; k += plan->slice) {
      th_rt_span depth = {k, th_rt_min(plan->slice, end - k)};
      th_rt_matrix left = plan->reads_lhs_in_place
                              ? product_matrix(plan->lhs, &task->lhs_origin, rows.first, k)
                              : product_gather(plan->lhs, &task->lhs_origin, rows, depth, buffer);
      for (int64_t column = 0; column < task->columns.count; column += width) {
        th_rt_span columns = {task->columns.first + column,
                              th_rt_min(width, task->columns.count - column)};
        product_slab(plan, task, rows, left, (th_rt_slab){task->batch, columns, depth}, panels);
      }
    }
  }
}

static void product_of_row(const th_rt_product_plan *plan, const th_rt_product_task *task,
                           int64_t row) {
  const th_rt_reader *reader = plan->product->reader;
  th_rt_slab slab = {task->batch, task->columns, task->depth};
  th_rt_block_product block = product_block(
      plan, task, (th_rt_span){row, 1}, slab,
      product_matrix(plan->lhs, &task->lhs_origin, row, task->depth.first), (th_rt_matrix){0});
  if (reader) {
    reader->multiply_vector(reader, slab, &block);
  } else if (plan->product->rhs_packed) {
    block.rhs = product_panels(plan, task, slab, NULL);
    TH_RT_NAME(th_rt_multiply_vector_by_panels)(plan->type, &block);
  } else {
    block.rhs = product_transpose(
        product_matrix(plan->rhs, &task->rhs_origin, task->columns.first, task->depth.first));
    TH_RT_NAME(th_rt_multiply_vector)(plan->type, &block);
  }
}

static void product_by_vector(const th_rt_product_plan *plan, const th_rt_product_task *task) {
  for (int64_t row = 0; row < task->rows.count; row++)
    product_of_row(plan, task, task->rows.first + row);
  if (!plan->stage)
    product_finish(plan, task, task->rows, task->columns);
}

// ---- Deep products. Each stage of the depth is a product of its own, and these are added with
// compensation, so that the error does not grow with the depth.

enum { PRODUCT_TOTALS = (96 << 10) / sizeof(th_rt_total), PRODUCT_STAGED_BYTES = 512 };

// Adds the part's result to the totals, and leaves those in the result.
static void product_add_stage(const th_rt_product_plan *plan, const th_rt_product_task *part,
                              th_rt_total *total) {
  const int64_t type = plan->type, lanes = th_rt_numbers_count(type);
  const int64_t stride = plan->places[TH_RT_EPILOGUE_FULL].column_stride;
  for (int64_t row = 0; row < part->rows.count; row++) {
    char *result = product_result(plan, part, part->rows.first + row, part->columns.first);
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

TH_RT_OUT_OF_LINE void product_in_stages(const th_rt_product_plan *plan,
                                         const th_rt_product_task *task) {
  th_rt_total totals[PRODUCT_TOTALS];
  const int64_t room = PRODUCT_TOTALS * th_rt_numbers_count(plan->type);
  const int64_t width = plan->by_vector ? room : PRODUCT_STAGED_BYTES / plan->bytes;
  th_rt_product_task part = *task;
  for (int64_t row = 0; row < task->rows.count; row += part.rows.count) {
    part.rows =
        product_rows(plan, task->rows.first + row, th_rt_min(room / width, task->rows.count - row));
    for (int64_t column = 0; column < task->columns.count; column += width) {
      part.columns = (th_rt_span){task->columns.first + column,
                                  th_rt_min(width, task->columns.count - column)};
      for (int64_t k = 0; k < plan->depth; k += plan->stage) {
        part.depth = (th_rt_span){k, th_rt_min(plan->stage, plan->depth - k)};
        (plan->by_vector ? product_by_vector : product_by_tiles)(plan, &part);
        product_add_stage(plan, &part, totals);
      }
      product_finish(plan, &part, part.rows, part.columns);
    }
  }
}

static void product_of_nothing(const th_rt_product_plan *plan, const th_rt_product_task *task) {
  int64_t step = plan->places[TH_RT_EPILOGUE_FULL].column_stride * plan->bytes;
  for (int64_t row = task->rows.first; row < task->rows.first + task->rows.count; row++) {
    char *result = product_result(plan, task, row, task->columns.first);
    for (int64_t column = 0; column < task->columns.count; column++)
      memset(result + column * step, 0, plan->bytes);
    product_finish(plan, task, (th_rt_span){row, 1}, task->columns);
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_run_product_task)(const th_rt_product_plan *plan,
                                                     const th_rt_product_task *task) {
  if (plan->depth == 0)
    product_of_nothing(plan, task);
  else if (plan->stage)
    product_in_stages(plan, task);
  else if (plan->by_vector)
    product_by_vector(plan, task);
  else
    product_by_tiles(plan, task);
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
  int64_t bytes = packing->view->element_bytes;
  for (int64_t task = begin; task < end; task++) {
    int64_t first = task * PRODUCT_PACKING_COLUMNS;
    th_rt_span columns = {first, th_rt_min(PRODUCT_PACKING_COLUMNS, packing->columns - first)};
    product_pack(packing->type, packing->view, &packing->view->origin, columns,
                 (th_rt_span){0, packing->depth}, packing->packed + first * packing->depth * bytes,
                 TH_RT_PANEL_BYTES / bytes * packing->depth);
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_view)(th_rt_env *env, int64_t type, th_rt_view *view,
                                              void *packed) {
  TH_RT_NAME(th_rt_view_simplify)(view);
  product_packing packing = {type, th_rt_space_size(&view->free), th_rt_space_size(&view->depth),
                             view, packed};
  int64_t tasks = th_rt_divide_up(packing.columns, PRODUCT_PACKING_COLUMNS);
  th_rt_parallel_if_costly(env, product_packing_tasks, &packing, tasks,
                           packing.columns * packing.depth / 2);
}
