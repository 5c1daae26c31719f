// What dot_general and convolution have in common: the epilogue, and a right operand that can be
// packed.
#ifndef TINYHLO_LOWER_KERNELS_PRODUCT_H
#define TINYHLO_LOWER_KERNELS_PRODUCT_H

#include "lower/kernels/kernel.h"
#include "runtime/convolution.h"
#include "runtime/matmul.h"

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
  } descriptor;
  th_rt_epilogue *epilogue; // these two point into the descriptor
  int64_t *rhs_packed;
  th_result_axis m, n;  // along which an operand of the epilogue may be a vector
  int64_t packed_count; // 0 if the right operand cannot be packed
};

static inline th_view th_product_operand(const th_kernel *kernel, int index) {
  return th_kernel_input(kernel, kernel->op->operands[index]);
}

// Whether the op's operands and result have one of the types that the kernels multiply.
bool th_product_has_kernel_types(th_op *op);
// Whether the op's kernel can apply an epilogue.
bool th_product_takes_epilogue(th_op *op);

// The hooks of a rule, given its describe_product.
bool th_product_suits(const th_kernel *kernel);
void th_lay_out_epilogue(th_layout *layout, const th_product *product);
bool th_lower_product(th_lowering *lowering, const th_kernel *kernel);

// For a tinyhlo.pack.
bool th_lower_pack(th_lowering *lowering, th_op *pack);

#endif
