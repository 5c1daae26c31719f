// Turns a matmul's descriptor into a product of views. Tiny matrices and short vectors skip that,
// since planning would take longer than multiplying them.
#include "runtime/matmul.h"

#include "runtime/simd/product.h"
#include "runtime/simd/tile.h"

enum { MATMUL_TINY_COST = 1024, MATMUL_TINY_TASK = 1024, MATMUL_TINY_SERIES = 32 };

typedef struct {
  const th_rt_matmul_descriptor *descriptor;
  th_rt_output output;
  const char *lhs, *rhs;
} matmul_call;

static bool matmul_is_tiny(const th_rt_matmul_descriptor *descriptor) {
  int64_t m = descriptor->m.size, n = descriptor->n.size, k = descriptor->k[0].size;
  return m <= TH_RT_MATMUL_TINY_SIDE && n <= TH_RT_MATMUL_TINY_SIDE &&
         k <= TH_RT_MATMUL_TINY_SIDE && m * n * k > 0 && m * n * k <= MATMUL_TINY_COST &&
         descriptor->depth_rank == 1 && !descriptor->rhs_packed &&
         descriptor->type < TH_RT_NUMBER_WORDS;
}

// Applies the epilogue to the one matrix of the result that starts at `offset`.
static void matmul_finish(const matmul_call *call, int64_t offset) {
  const th_rt_matmul_axis *m = &call->descriptor->m, *n = &call->descriptor->n;
  if (!call->descriptor->epilogue.count)
    return;
  bool trade = n->size == 1; // a column is done as one row
  const th_rt_matmul_axis *rows = trade ? n : m, *columns = trade ? m : n;
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS] = {
      [TH_RT_EPILOGUE_ALONG_M] = {0, !trade, trade},
      [TH_RT_EPILOGUE_ALONG_N] = {0, trade, !trade},
      [TH_RT_EPILOGUE_FULL] = {offset, rows->result_stride, columns->result_stride}};
  TH_RT_NAME(th_rt_apply_epilogue)(&call->output, places, rows->size, columns->size);
}

// Does the batches from `begin` up to `end`.
static void matmul_tiny_batches(const matmul_call *call, int64_t begin, int64_t end) {
  const th_rt_matmul_descriptor *descriptor = call->descriptor;
  const th_rt_matmul_axis *m = &descriptor->m, *n = &descriptor->n, *k = descriptor->k;
  int64_t bytes = th_rt_number_bytes(descriptor->type);
  const th_rt_matmul_axis *last = descriptor->batch_rank
                                      ? &descriptor->batch[descriptor->batch_rank - 1]
                                      : &(th_rt_matmul_axis){.size = 1};
  for (int64_t batch = begin, count; batch < end; batch += count) {
    count = th_rt_min(MATMUL_TINY_SERIES, end - batch);
    count = count > 1 ? th_rt_min(count, last->size - batch % last->size) : 1;
    int64_t lhs = 0, rhs = 0, result = 0;
    for (int64_t i = descriptor->batch_rank - 1, rest = batch; rest; i--) {
      const th_rt_matmul_axis *axis = &descriptor->batch[i];
      lhs += rest % axis->size * axis->lhs_stride;
      rhs += rest % axis->size * axis->rhs_stride;
      result += rest % axis->size * axis->result_stride;
      rest /= axis->size;
    }
    th_rt_block_product block = {m->size,
                                 n->size,
                                 k->size,
                                 {call->lhs + lhs * bytes, m->lhs_stride, k->lhs_stride},
                                 {call->rhs + rhs * bytes, k->rhs_stride, n->rhs_stride},
                                 call->output.data + result * bytes,
                                 m->result_stride,
                                 n->result_stride,
                                 .accumulate = false};
    th_rt_block_series series = {block, count, last->lhs_stride, last->rhs_stride,
                                 last->result_stride};
    TH_RT_NAME(th_rt_multiply_tiny)(descriptor->type, &series);
    for (int64_t i = 0; descriptor->epilogue.count && i < count; i++)
      matmul_finish(call, result + i * last->result_stride);
  }
}

static int64_t matmul_batches(const th_rt_matmul_descriptor *descriptor) {
  int64_t batches = 1;
  for (int64_t i = 0; i < descriptor->batch_rank; i++)
    batches *= descriptor->batch[i].size;
  return batches;
}

static void matmul_tiny_tasks(void *closure, int64_t begin, int64_t end) {
  const matmul_call *call = closure;
  matmul_tiny_batches(call, begin * MATMUL_TINY_TASK,
                      th_rt_min(end * MATMUL_TINY_TASK, matmul_batches(call->descriptor)));
}

// Multiplies a short vector and a small matrix, in either order. Returns false for anything else.
static bool matmul_short_vector(const matmul_call *call) {
  enum { MOST_DEPTH = 256, MOST_COST = 16384 };
  const th_rt_matmul_descriptor *descriptor = call->descriptor;
  const th_rt_matmul_axis *m = &descriptor->m, *n = &descriptor->n, *k = descriptor->k;
  int64_t cost = m->size * n->size * k->size;
  if ((m->size != 1 && n->size != 1) || descriptor->depth_rank != 1 || descriptor->rhs_packed ||
      descriptor->type >= TH_RT_NUMBER_WORDS || k->size > MOST_DEPTH || !cost || cost > MOST_COST)
    return false;
  th_rt_block_product block = {1,
                               n->size,
                               k->size,
                               {call->lhs, 0, k->lhs_stride},
                               {call->rhs, k->rhs_stride, n->rhs_stride},
                               call->output.data,
                               m->result_stride,
                               n->result_stride,
                               .accumulate = false};
  if (m->size != 1) {
    block.columns = m->size;
    block.lhs = (th_rt_matrix){call->rhs, 0, k->rhs_stride};
    block.rhs = (th_rt_matrix){call->lhs, k->lhs_stride, m->lhs_stride};
    block.result_column_stride = m->result_stride;
  }
  if (block.rhs.row_stride != 1 && block.rhs.column_stride != 1)
    return false;
  TH_RT_NAME(th_rt_multiply_small_vector)(descriptor->type, &block);
  matmul_finish(call, 0);
  return true;
}

static void matmul_describe_rhs(const th_rt_matmul_descriptor *descriptor, th_rt_view *rhs) {
  th_rt_space_append(&rhs->free, descriptor->n.size, descriptor->n.rhs_stride);
  for (int64_t i = 0; i < descriptor->depth_rank; i++)
    th_rt_space_append(&rhs->depth, descriptor->k[i].size, descriptor->k[i].rhs_stride);
}

static void matmul_as_product(th_rt_env *env, const matmul_call *call) {
  const th_rt_matmul_descriptor *descriptor = call->descriptor;
  th_rt_product product;
  th_rt_product_init(&product, descriptor->type, call->output, call->lhs, call->rhs,
                     descriptor->rhs_packed);
  product.m_stride = descriptor->m.result_stride;
  product.n_stride = descriptor->n.result_stride;
  th_rt_space_append(&product.lhs.free, descriptor->m.size, descriptor->m.lhs_stride);
  for (int64_t i = 0; i < descriptor->depth_rank; i++)
    th_rt_space_append(&product.lhs.depth, descriptor->k[i].size, descriptor->k[i].lhs_stride);
  matmul_describe_rhs(descriptor, &product.rhs);
  for (int64_t i = 0; i < descriptor->batch_rank; i++) {
    const th_rt_matmul_axis *axis = &descriptor->batch[i];
    th_rt_space_append(&product.lhs.batch, axis->size, axis->lhs_stride);
    th_rt_space_append(&product.rhs.batch, axis->size, axis->rhs_stride);
    th_rt_space_append(&product.result_batch, axis->size, axis->result_stride);
    th_rt_space_append(&product.vector_batch, axis->size, 0);
  }
  TH_RT_NAME(th_rt_run_product)(env, &product);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_matmul)(th_rt_env *env,
                                           const th_rt_matmul_descriptor *descriptor, void *result,
                                           const void *lhs, const void *rhs, const void *extra0,
                                           const void *extra1, const void *extra2,
                                           const void *extra3) {
  matmul_call call = {descriptor,
                      {th_rt_result_type(descriptor->type),
                       result,
                       &descriptor->epilogue,
                       {extra0, extra1, extra2, extra3}},
                      lhs,
                      rhs};
  int64_t batches = matmul_batches(descriptor);
  if (matmul_is_tiny(descriptor) && batches < 2 * MATMUL_TINY_TASK)
    matmul_tiny_batches(&call, 0, batches);
  else if (matmul_is_tiny(descriptor))
    th_rt_parallel_for(env, matmul_tiny_tasks, &call, th_rt_divide_up(batches, MATMUL_TINY_TASK));
  else if (batches != 1 || !matmul_short_vector(&call))
    matmul_as_product(env, &call);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_matmul_pack)(th_rt_env *env,
                                                const th_rt_matmul_descriptor *descriptor,
                                                void *packed, const void *rhs) {
  th_rt_view view;
  th_rt_view_init(&view, descriptor->type, rhs);
  matmul_describe_rhs(descriptor, &view);
  TH_RT_NAME(th_rt_pack_view)(env, th_rt_result_type(descriptor->type), &view, packed);
}
