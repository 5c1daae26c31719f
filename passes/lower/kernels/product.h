// What dot_general, narrow_dot and convolution have in common: the epilogue, and a right operand
// that can be packed.
#ifndef TINYHLO_LOWER_KERNELS_PRODUCT_H
#define TINYHLO_LOWER_KERNELS_PRODUCT_H

#include "lower/kernels/kernel.h"
#include "runtime/convolution.h"
#include "runtime/matmul.h"
#include "runtime/narrow_matmul.h"

// A run of the result's elements: those `size` that lie `stride` apart.
typedef struct {
  int64_t size, stride;
} th_result_axis;

// A call of a product's kernel, but for the epilogue.
struct th_product {
  const th_rt_kernel *multiply, *pack;
  union {
    th_rt_matmul_descriptor matmul;
    th_rt_convolution_descriptor convolution;
    th_rt_narrow_matmul_descriptor narrow;
  } descriptor, packing;    // the second has only what packing depends on
  th_rt_epilogue *epilogue; // these two point into the descriptor
  int64_t *rhs_packed;
  th_result_axis m, n;  // along which an operand of the epilogue may be a vector
  int64_t packed_count; // 0 if the right operand cannot be packed
  bool packs_in_loops;  // whether that pays for one that is no constant
};

static inline th_view th_product_operand(const th_kernel *kernel, int index) {
  return th_kernel_input(kernel, kernel->op->operands[index]);
}

// The type for the op's descriptor, or -1 if the kernels do not multiply its types.
int th_product_type(th_op *op);
// An operand as the kernel counts it. Bytes count as words along `dimension`, and then this fails
// unless they lie so.
bool th_product_elements(const th_kernel *kernel, int index, int64_t dimension, th_view *view);
// Copies an operand of bytes that do not lie in words along `dimension`.
void th_lay_out_words(th_layout *layout, int index, int64_t dimension);
// Whether it is not a convolution with more dimensions than the kernel has.
bool th_product_has_kernel(th_op *op);
// Whether the op's kernel can apply an epilogue.
bool th_product_takes_epilogue(th_op *op);

// The hooks of a rule, given its describe_product.
bool th_product_suits(const th_kernel *kernel);
void th_lay_out_epilogue(th_layout *layout, const th_product *product);
bool th_lower_product(th_lowering *lowering, const th_kernel *kernel);

// For a tinyhlo.pack.
bool th_lower_pack(th_lowering *lowering, th_op *pack);

#endif
