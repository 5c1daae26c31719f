// dot_general is a call of the matmul kernel, which reads both operands through their strides.
#include "dialects/hlo/hlo.h"
#include "lower/ops/kernels.h"
#include "runtime/matmul.h"

// An operand with its dimensions in the order batch, free, contracted.
typedef struct {
  th_view *view;
  int batch_rank, free_rank;
} operand;

static operand arrange(th_lowering *lowering, th_view *view, th_ints batching,
                       th_ints contracting) {
  th_dims order = th_dims_from(batching);
  for (int i = 0; i < th_view_shape(view).count; i++)
    if (th_ints_find(batching, i) < 0 && th_ints_find(contracting, i) < 0)
      th_dims_add(&order, i);
  int free_rank = order.count - batching.count;
  for (int i = 0; i < contracting.count; i++)
    th_dims_add(&order, contracting.at[i]);
  return (operand){th_view_transpose(lowering, view, th_dims_ints(&order)), batching.count,
                   free_rank};
}

typedef struct {
  th_rt_matmul_axis at[TH_MAX_RANK];
  int count;
} axes;

// Merges the axis into the one before if every buffer is evenly spaced across both.
static void add_axis(axes *list, th_rt_matmul_axis next) {
  if (next.size == 1)
    return;
  th_rt_matmul_axis last = list->count ? list->at[list->count - 1] : next;
  if (list->count && last.lhs_stride == next.lhs_stride * next.size &&
      last.rhs_stride == next.rhs_stride * next.size &&
      last.result_stride == next.result_stride * next.size) {
    next.size *= last.size;
    list->count--;
  }
  list->at[list->count++] = next;
}

// The kernel has one axis for m and one for n. Takes the last or the longest, and moves the others
// to the batch.
static th_rt_matmul_axis take_axis(const axes *list, bool wants_longest, axes *batch) {
  int chosen = list->count - 1;
  for (int i = 0; wants_longest && i < list->count; i++)
    if (list->at[i].size > list->at[chosen].size)
      chosen = i;
  for (int i = 0; i < list->count; i++)
    if (i != chosen)
      batch->at[batch->count++] = list->at[i];
  return list->count ? list->at[chosen] : (th_rt_matmul_axis){.size = 1};
}

// Returns false if the strides leave more axes than the kernel has.
static bool describe(th_rt_matmul_descriptor *matmul, operand lhs, operand rhs,
                     const th_view *result) {
  th_ints lhs_shape = th_view_shape(lhs.view), rhs_shape = th_view_shape(rhs.view);
  const int64_t *left = lhs.view->strides, *right = rhs.view->strides, *out = result->strides;
  int lhs_end = lhs.batch_rank + lhs.free_rank, rhs_end = rhs.batch_rank + rhs.free_rank;
  axes batch = {0}, m = {0}, n = {0}, k = {0};
  for (int i = 0; i < lhs.batch_rank; i++)
    add_axis(&batch, (th_rt_matmul_axis){lhs_shape.at[i], left[i], right[i], out[i]});
  for (int i = lhs.batch_rank; i < lhs_end; i++)
    add_axis(&m, (th_rt_matmul_axis){lhs_shape.at[i], left[i], 0, out[i]});
  for (int i = rhs.batch_rank; i < rhs_end; i++)
    add_axis(&n, (th_rt_matmul_axis){rhs_shape.at[i], 0, right[i], out[lhs.free_rank + i]});
  for (int i = lhs_end; i < lhs_shape.count; i++)
    add_axis(&k, (th_rt_matmul_axis){lhs_shape.at[i], left[i], right[i - lhs_end + rhs_end], 0});
  if (!k.count)
    k.at[k.count++] = (th_rt_matmul_axis){.size = 1};

  matmul->m = take_axis(&m, n.count > 0, &batch);
  matmul->n = take_axis(&n, false, &batch);
  if (batch.count > TH_RT_MATMUL_MAX_BATCH_RANK || k.count > TH_RT_MATMUL_MAX_DEPTH_RANK)
    return false;
  matmul->depth_rank = k.count;
  matmul->batch_rank = batch.count;
  memcpy(matmul->k, k.at, sizeof *k.at * k.count);
  memcpy(matmul->batch, batch.at, sizeof *batch.at * batch.count);
  return true;
}

static th_view *row_major_copy(th_lowering *lowering, th_view *view) {
  // The strides of an empty tensor may be anything, yet it counts as row-major.
  return th_view_count(view) ? th_contiguous(lowering, view) : th_allocate(lowering, view->type);
}

bool th_lower_dot_general(th_lowering *lowering, th_product *product) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(product->op);
  operand lhs = arrange(lowering, product->lhs, dims.lhs_batching, dims.lhs_contracting);
  operand rhs = arrange(lowering, product->rhs, dims.rhs_batching, dims.rhs_contracting);
  th_rt_matmul_descriptor matmul = {.type = th_kernel_number_type(product->result->type)};
  if (!describe(&matmul, lhs, rhs, product->result)) {
    product->lhs = lhs.view = row_major_copy(lowering, lhs.view);
    product->rhs = rhs.view = row_major_copy(lowering, rhs.view);
    if (!describe(&matmul, lhs, rhs, product->result))
      return th_op_error(product->op, "cannot be compiled with so many empty dimensions");
  }
  th_describe_epilogue(lowering, product, (th_result_axis){matmul.m.size, matmul.m.result_stride},
                       (th_result_axis){matmul.n.size, matmul.n.result_stride}, &matmul.epilogue);
  th_call_product(lowering, product,
                  &(th_product_kernel){"th_rt_matmul", "th_rt_matmul_pack", &matmul, sizeof matmul,
                                       &matmul.rhs_packed, th_rt_matmul_packed_size(&matmul)});
  return true;
}

static int64_t product_of(th_ints shape, int first, int end) {
  return th_ints_product((th_ints){shape.at + first, end - first});
}

static bool unroll(th_lowering *lowering, th_op *op) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  operand lhs =
      arrange(lowering, th_operand_view(lowering, op, 0), dims.lhs_batching, dims.lhs_contracting);
  operand rhs =
      arrange(lowering, th_operand_view(lowering, op, 1), dims.rhs_batching, dims.rhs_contracting);
  th_ints lhs_shape = th_view_shape(lhs.view);
  int64_t m = product_of(lhs_shape, lhs.batch_rank, lhs.batch_rank + lhs.free_rank);
  int64_t n = product_of(th_view_shape(rhs.view), rhs.batch_rank, rhs.batch_rank + rhs.free_rank);
  int64_t depth = product_of(lhs_shape, lhs.batch_rank + lhs.free_rank, lhs_shape.count);

  th_type *type = th_op_result_type(op, 0), *element = th_type_element(type);
  th_scalar *left = th_load_all(lowering, lhs.view), *right = th_load_all(lowering, rhs.view);
  th_scalar *sums = TH_NEW_ARRAY(lowering->arena, th_scalar, th_type_count(type));
  for (int64_t i = 0; i < th_type_count(type); i++) {
    int64_t row = i / n, column = row / m * n + i % n;
    sums[i] = th_scalar_zero(lowering, element);
    for (int64_t k = 0; k < depth; k++) {
      th_value *term = th_scalar_binary(lowering, TH_HLO_MULTIPLY, element,
                                        left[row * depth + k].real, right[column * depth + k].real);
      sums[i].real = th_scalar_binary(lowering, TH_HLO_ADD, element, sums[i].real, term);
    }
  }
  return th_bind_result(lowering, op, 0, th_view_of_scalars(lowering, sums, type));
}

static bool lower_dot_general(th_lowering *lowering, th_op *op) {
  th_type *result = th_op_result_type(op, 0);
  bool is_tiny = th_is_tiny(result) && th_kernel_number_type(result) >= 0;
  for (int i = 0; i < 2; i++)
    is_tiny &= th_is_tiny(th_op_operand_type(op, i)) &&
               th_kernel_number_type(th_op_operand_type(op, i)) == th_kernel_number_type(result);
  return (is_tiny ? unroll : th_lower_product)(lowering, op);
}

const th_lowering_rule th_lower_contraction_rules[] = {{TH_HLO_DOT_GENERAL, lower_dot_general},
                                                       {0}};
