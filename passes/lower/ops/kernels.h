// What the lowerings of products and of windows share.
#ifndef TINYHLO_LOWER_KERNELS_H
#define TINYHLO_LOWER_KERNELS_H

#include "dialects/hlo/hlo.h"
#include "lower/lowering.h"
#include "runtime/contraction.h"
#include "tinyhlo/hlo.h"

// The TH_RT_NUMBER_... for the elements of a type, or -1. Unsigned integers go as signed ones.
int th_kernel_number_type(th_type *type);
// The TH_RT_COMBINE_... for a kind of binary op, or -1.
int th_kernel_combine(int kind);

// What `value` was converted from. NULL if it is NULL or comes from no conversion.
static inline th_value *th_before_conversion(th_value *value) {
  th_op *op = value ? th_value_op(value) : NULL;
  return th_op_kind(op) == TH_HLO_CONVERT ? th_op_operand(op, 0) : NULL;
}

// ---- Products: product.c

// A dot_general or a convolution, alone or at the head of a fusion that holds its epilogue.
typedef struct {
  th_op *op;
  th_view *lhs, *rhs, *result;
  th_value *extras[TH_RT_EPILOGUE_BUFFERS];
} th_product;

typedef bool th_lower_product_kernel(th_lowering *lowering, th_product *product);
th_lower_product_kernel th_lower_dot_general, th_lower_convolution;

static inline bool th_is_product(th_op *op) {
  return th_op_kind(op) == TH_HLO_DOT_GENERAL || th_op_kind(op) == TH_HLO_CONVOLUTION;
}

// `owner` is the product itself or its fusion.
bool th_lower_product(th_lowering *lowering, th_op *owner);
// Whether the product's kernel can apply an epilogue.
bool th_product_takes_epilogue(th_op *op);

// A run of the result's elements: those `size` that lie `stride` apart.
typedef struct {
  int64_t size, stride;
} th_result_axis;

// Describes the ops that follow the product in its fusion, and fills in `product->extras`.
void th_describe_epilogue(th_lowering *lowering, th_product *product, th_result_axis m,
                          th_result_axis n, th_rt_epilogue *epilogue);

// A product's kernel and its descriptor.
typedef struct {
  const char *name, *pack_name;
  void *descriptor;
  size_t descriptor_size;
  int64_t *rhs_packed; // in the descriptor
  int64_t packed_count;
} th_product_kernel;

// Calls the kernel. Where the right operand serves many calls, packs it ahead of them.
void th_call_product(th_lowering *lowering, th_product *product, const th_product_kernel *kernel);

// ---- Windows: window.c

th_rt_window_dimension th_window_dimension(const th_hlo_window *window, int index,
                                           const th_view *input, int64_t input_dimension,
                                           const th_view *result, int64_t result_dimension);
// The input's index under element `tap` of the window at `position`. Where that may be padding or
// a hole, `is_inside` gets a further condition.
th_value *th_window_index(th_lowering *lowering, const th_rt_window_dimension *dimension,
                          th_value *position, th_value *tap, th_value **is_inside);
// The element at `indices` if `is_inside`, which may be NULL for true; else `otherwise`.
th_scalar th_load_or(th_lowering *lowering, const th_view *view, th_value *const *indices,
                     th_value *is_inside, th_scalar otherwise);

// ---- Bodies that combine elements: reduction.c

// Converts each of the scalars to the element type of the body's argument with the same index,
// counting from `first`. The bodies of reductions may be wider than their operands.
void th_promote(th_lowering *lowering, th_block *body, int first, th_views sources,
                th_scalar *scalars);
// The first element of each view, promoted for the body.
th_scalar *th_initial_values(th_lowering *lowering, th_block *body, th_views inits);
// Sets `sums` to what the body makes of them and of `terms`.
bool th_combine(th_lowering *lowering, th_block *body, th_scalar *sums, const th_scalar *terms);
// Combines the terms with what `inner` carries, ends both nests, and stores the totals in between.
bool th_finish_reduction(th_lowering *lowering, th_block *body, const th_nest *outer,
                         const th_nest *inner, const th_scalar *terms, th_views results);
// The views of a group of operands, each of which can be indexed at run time.
th_views th_indexable_operands(th_lowering *lowering, th_op *op, int group);
th_views th_allocate_results(th_lowering *lowering, th_op *op);

#endif
