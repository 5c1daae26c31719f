// dot_general is a call of the matmul kernel, which reads both operands through their strides.
#include "lower/kernels/elements.h"
#include "lower/kernels/product.h"

// An operand with its dimensions in the order batch, free, contracted.
typedef struct {
  th_dims order;
  th_view view;
  int batch_rank, free_end;
  bool is_readable;
} operand;

// Along which bytes must be neighbours.
static int64_t word_dimension(const th_kernel *kernel, int index) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(kernel->op);
  th_ints contracting = index ? dims.rhs_contracting : dims.lhs_contracting;
  return contracting.count ? contracting.at[contracting.count - 1] : 0;
}

static operand arrange(const th_kernel *kernel, int index) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(kernel->op);
  th_ints batching = index ? dims.rhs_batching : dims.lhs_batching;
  th_ints contracting = index ? dims.rhs_contracting : dims.lhs_contracting;
  th_view view;
  bool is_readable = th_product_elements(kernel, index, word_dimension(kernel, index), &view);
  th_dims named = th_dims_join(batching, contracting, (th_ints){0});
  th_dims free = th_dims_others(view.shape.count, th_dims_ints(&named));
  operand arranged = {th_dims_join(batching, th_dims_ints(&free), contracting),
                      .batch_rank = batching.count, .free_end = batching.count + free.count,
                      .is_readable = is_readable};
  view = th_view_transpose(kernel->arena, view, th_dims_ints(&arranged.order));
  // Nothing of an empty operand is read, so it may as well lie in order.
  arranged.view = view.count ? view : th_view_dense(kernel->arena, NULL, view.element, view.shape);
  return arranged;
}

static th_rt_matmul_axis kernel_axis(th_walk_axis axis) {
  return (th_rt_matmul_axis){axis.size, axis.strides[0], axis.strides[1], axis.strides[2]};
}

// The kernel has one axis for m and one for n. Takes the last or the longest, and moves the others
// to the batch.
static th_rt_matmul_axis take_axis(const th_walk *walk, bool wants_longest, th_walk *batch) {
  int chosen = walk->count - 1;
  for (int i = 0; wants_longest && i < walk->count; i++)
    if (walk->at[i].size > walk->at[chosen].size)
      chosen = i;
  for (int i = 0; i < walk->count; i++)
    if (i != chosen)
      batch->at[batch->count++] = walk->at[i];
  return walk->count ? kernel_axis(walk->at[chosen]) : (th_rt_matmul_axis){.size = 1};
}

// Fails if the strides leave more axes than the kernel has.
static bool describe(const th_kernel *kernel, th_product *product) {
  operand lhs = arrange(kernel, 0), rhs = arrange(kernel, 1);
  const int64_t *left = lhs.view.strides, *right = rhs.view.strides;
  const int64_t *out = kernel->outputs.at[0].strides, *sizes = lhs.view.shape.at;
  th_walk batch, m, n, k;
  batch.count = m.count = n.count = k.count = 0;
  for (int i = 0; i < lhs.batch_rank; i++)
    th_walk_add(&batch, (th_walk_axis){sizes[i], {left[i], right[i], out[i]}});
  for (int i = lhs.batch_rank; i < lhs.free_end; i++)
    th_walk_add(&m, (th_walk_axis){sizes[i], {left[i], 0, out[i]}});
  for (int i = rhs.batch_rank; i < rhs.free_end; i++)
    th_walk_add(&n, (th_walk_axis){rhs.view.shape.at[i],
                                   {0, right[i], out[lhs.free_end - rhs.batch_rank + i]}});
  for (int i = lhs.free_end; i < lhs.view.shape.count; i++)
    th_walk_add(&k, (th_walk_axis){sizes[i], {left[i], right[i - lhs.free_end + rhs.free_end]}});
  if (!k.count)
    k.at[k.count++] = (th_walk_axis){.size = 1};

  th_rt_matmul_descriptor *matmul = &product->descriptor.matmul;
  *matmul = (th_rt_matmul_descriptor){.type = th_product_type(kernel->op)};
  matmul->m = take_axis(&m, n.count > 0, &batch);
  matmul->n = take_axis(&n, false, &batch);
  if (!lhs.is_readable || !rhs.is_readable || batch.count > TH_RT_MATMUL_MAX_BATCH_RANK ||
      k.count > TH_RT_MATMUL_MAX_DEPTH_RANK)
    return false;
  for (; matmul->depth_rank < k.count; matmul->depth_rank++)
    matmul->k[matmul->depth_rank] = kernel_axis(k.at[matmul->depth_rank]);
  for (; matmul->batch_rank < batch.count; matmul->batch_rank++)
    matmul->batch[matmul->batch_rank] = kernel_axis(batch.at[matmul->batch_rank]);

  product->multiply = TH_RT_ROW(matmul);
  product->pack = TH_RT_ROW(matmul_pack);
  product->epilogue = &matmul->epilogue;
  product->rhs_packed = &matmul->rhs_packed;
  product->m = (th_result_axis){matmul->m.size, matmul->m.result_stride};
  product->n = (th_result_axis){matmul->n.size, matmul->n.result_stride};
  product->packed_count = th_rt_matmul_packed_size(matmul) * th_rt_number_bytes(matmul->type) /
                          th_type_size(rhs.view.element);
  product->packs_in_loops = matmul->m.size > 1;
  th_rt_matmul_descriptor *packing = &product->packing.matmul;
  *packing = (th_rt_matmul_descriptor){th_rt_result_type(matmul->type), .depth_rank = k.count,
                                       .n = {matmul->n.size, .rhs_stride = matmul->n.rhs_stride}};
  for (int i = 0; i < k.count; i++)
    packing->k[i] = (th_rt_matmul_axis){matmul->k[i].size, .rhs_stride = matmul->k[i].rhs_stride};
  return true;
}

static bool lay_out(th_layout *layout) {
  const th_kernel *kernel = &layout->kernel;
  th_product product;
  for (int i = 0; i < 2; i++)
    th_lay_out_words(layout, i, word_dimension(kernel, i));
  if (!describe(kernel, &product)) {
    for (int i = 0; i < 2; i++) {
      operand arranged = arrange(kernel, i);
      th_layout_order(layout, kernel->op->operands[i]->index, th_dims_ints(&arranged.order));
    }
    if (!describe(kernel, &product))
      return true; // the lowering reports it
  }
  th_lay_out_epilogue(layout, &product);
  return true;
}

// ---- Products that take less time than a call

static int64_t depth_of(const th_kernel *kernel) {
  return th_ints_product_at(th_value_shape(kernel->op->operands[0]),
                            th_hlo_dot_dims_of(kernel->op).lhs_contracting);
}

static bool is_small(const th_kernel *kernel) {
  enum { MOST_TERMS = 512, DEEPEST = 32 };
  int64_t depth = depth_of(kernel);
  return th_product_suits(kernel) && th_product_type(kernel->op) < TH_RT_NUMBER_WORDS && depth &&
         depth <= DEEPEST && kernel->outputs.at[0].count <= MOST_TERMS / depth &&
         !th_fusion_packed(kernel->fusion);
}

// The operand's element that is number `term` along the depth. Its free dimensions start at
// `first_free` among the result's.
static th_value *load_factor(th_lowering *lowering, const operand *from, th_value *const *at,
                             int first_free, int64_t term) {
  th_value *indices[TH_MAX_RANK];
  for (int i = from->view.shape.count - 1; i >= 0; i--) {
    if (i < from->free_end) {
      indices[i] = at[i < from->batch_rank ? i : i - from->batch_rank + first_free];
    } else {
      indices[i] = th_loops_index(&lowering->loops, term % from->view.shape.at[i]);
      term /= from->view.shape.at[i];
    }
  }
  return th_load(lowering, from->view, indices).real;
}

void th_finish_product(th_lowering *lowering, const th_kernel *kernel, th_value *sum,
                       th_value *const *indices) {
  th_scalar value = {.real = sum};
  for (th_op *step = kernel->op->next; step->next; step = step->next) {
    th_scalar operands[2];
    for (int i = 0; i < 2; i++)
      operands[i] = th_value_op(step->operands[i])
                        ? value
                        : th_load(lowering, th_kernel_input(kernel, step->operands[i]), indices);
    value = th_scalar_of_op(lowering, step, operands);
  }
  th_store(lowering, value, kernel->outputs.at[0], indices);
}

// The depth is written out, as a few sums that do not wait for each other.
static bool write_loops(th_lowering *lowering, const th_kernel *kernel) {
  enum { SUMS = 4 };
  operand lhs = arrange(kernel, 0), rhs = arrange(kernel, 1);
  th_view result = kernel->outputs.at[0];
  th_type *element = result.element;
  int64_t depth = depth_of(kernel);
  th_nest nest = th_loops_begin_independent(&lowering->loops, result.shape);
  th_value *sums[SUMS] = {th_scalar_zero(lowering, element).real};
  for (int64_t k = 0; k < depth; k++) {
    th_value *a = load_factor(lowering, &lhs, nest.indices, lhs.batch_rank, k);
    th_value *term = th_scalar_binary(lowering, TH_HLO_MULTIPLY, element, a,
                                      load_factor(lowering, &rhs, nest.indices, lhs.free_end, k));
    th_value **sum = &sums[(k + 1) % SUMS];
    *sum = *sum ? th_scalar_binary(lowering, TH_HLO_ADD, element, *sum, term) : term;
  }
  for (int step = 1; step < SUMS; step *= 2)
    for (int i = 0; i < SUMS && sums[i + step]; i += 2 * step)
      sums[i] = th_scalar_binary(lowering, TH_HLO_ADD, element, sums[i], sums[i + step]);
  th_finish_product(lowering, kernel, sums[0], nest.indices);
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
  return true;
}

const th_kernel_rule th_contraction_kernels[] = {
    {TH_HLO_DOT_GENERAL, "loops", write_loops, is_small, .is_small_loop = true},
    {TH_HLO_DOT_GENERAL, TH_CALLS(matmul), th_lower_product, th_product_suits, lay_out,
     .describe_product = describe},
    {0},
};
