// Which products a device's BLAS can take: large dots of f32 or f64 whose operands are batches of
// strided matrices, at addresses that the host knows.
#include "lower/gpu/gpu.h"
#include "lower/kernels/product.h"

enum { SHORTEST_SIDE = 32, FEWEST_TERMS = 1 << 26 };

bool th_gpu_has_address(th_gpu *gpu, th_view view) {
  const th_pointer *pointer = th_map_get(&gpu->lowering.pointers, view.base);
  return pointer && (pointer->storage->bytes || pointer->storage->constant);
}

// The one stride that walks all these dimensions. It is negative if there is none.
static int64_t stride_along(th_view view, th_ints dimensions) {
  th_walk walk = th_gpu_walk(view, dimensions);
  return walk.count > 1 ? -1 : walk.count ? walk.at[0].strides[0] : 0;
}

// Its rows lie along `outer`.
static bool describe_matrix(th_view view, th_ints batching, th_ints outer, th_ints inner,
                            th_gpu_matrix *matrix) {
  bool is_transposed = stride_along(view, inner) != 1;
  th_ints lines = is_transposed ? inner : outer, along = is_transposed ? outer : inner;
  *matrix = (th_gpu_matrix){is_transposed, stride_along(view, lines), stride_along(view, batching)};
  return stride_along(view, along) == 1 && matrix->pitch >= th_ints_product_at(view.shape, along) &&
         matrix->pitch <= INT32_MAX && matrix->batch_stride >= 0;
}

bool th_gpu_describe_gemm(th_gpu *gpu, const th_kernel *kernel, th_gpu_gemm *gemm) {
  th_type *element = kernel->outputs.at[0].element;
  if (th_op_kind(kernel->op) != TH_HLO_DOT_GENERAL ||
      !(th_type_is_float(element, TH_F32) || th_type_is_float(element, TH_F64)))
    return false;
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(kernel->op);
  gemm->element_bytes = th_type_size(element);
  for (int side = 0; side < 2; side++) {
    th_view view = th_product_operand(kernel, side);
    th_ints batching = side ? dims.rhs_batching : dims.lhs_batching;
    th_ints contracting = side ? dims.rhs_contracting : dims.lhs_contracting;
    th_dims named = th_dims_join(batching, contracting, (th_ints){0});
    th_dims others = th_dims_others(view.shape.count, th_dims_ints(&named));
    th_ints free = th_dims_ints(&others);
    if (view.element != element || !th_gpu_has_address(gpu, view) ||
        !describe_matrix(view, batching, side ? contracting : free, side ? free : contracting,
                         &gemm->operands[side]))
      return false;
    gemm->batch = th_ints_product_at(view.shape, batching);
    gemm->depth = th_ints_product_at(view.shape, contracting);
    *(side ? &gemm->columns : &gemm->rows) = th_ints_product_at(view.shape, free);
  }
  return th_min(th_min(gemm->rows, gemm->columns), gemm->depth) >= SHORTEST_SIDE &&
         th_max(th_max(gemm->rows, gemm->columns), th_max(gemm->depth, gemm->batch)) <= INT32_MAX &&
         kernel->outputs.at[0].count >= FEWEST_TERMS / gemm->depth;
}

bool th_gpu_cut_gemm(th_gpu_gemm *gemm, int64_t part_depth) {
  if (gemm->batch > 1 || gemm->depth % part_depth)
    return false;
  for (int side = 0; side < 2; side++) {
    th_gpu_matrix *matrix = &gemm->operands[side];
    matrix->batch_stride = part_depth * (matrix->is_transposed == side ? 1 : matrix->pitch);
  }
  gemm->batch = gemm->depth / part_depth;
  gemm->depth = part_depth;
  return true;
}

void th_gpu_offer_gemm(th_gpu *gpu, const th_kernel *kernel, const th_gpu_gemm *gemm,
                       th_view result) {
  th_view matrices[] = {th_product_operand(kernel, 0), th_product_operand(kernel, 1), result};
  th_call_kernel(&gpu->lowering, &th_gpu_functions[TH_GPU_GEMM], gemm, sizeof *gemm,
                 (th_views){matrices, TH_COUNT(matrices)});
}
