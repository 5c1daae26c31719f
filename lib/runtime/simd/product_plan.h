// What product.c decides about a product, and product_blocks.c carries out.
#ifndef TINYHLO_RUNTIME_SIMD_PRODUCT_PLAN_H
#define TINYHLO_RUNTIME_SIMD_PRODUCT_PLAN_H

#include "runtime/simd/product.h"

enum {
  TH_RT_NEAR_BYTES = 16 << 10, // what stays in the first cache, whatever its strides
  TH_RT_FAR_BYTES = 256 << 10, // what does not stay in the second
};

typedef struct {
  const th_rt_product *product;
  const th_rt_view *lhs, *rhs; // after any trade
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS];
  int64_t type, bytes; // of the result
  int64_t rows, columns, depth, slice;
  int64_t row_run; // how many rows have a single stride in the result
  int64_t row_tasks, column_tasks;
  int64_t stage; // the depth that is summed at a time, if that is not all of it; else 0
  bool by_vector, reads_lhs_in_place, rhs_is_far;
} th_rt_product_plan;

typedef struct {
  int64_t batch;
  th_rt_span rows, columns, depth;
  th_rt_point lhs_origin, rhs_origin;
  int64_t result_offset, vector_offset;
} th_rt_product_task;

static inline int64_t th_rt_space_offset(const th_rt_space *space, int64_t index) {
  th_rt_point point = {0};
  TH_RT_NAME(th_rt_point_move)(&point, space, index);
  return point.offset;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_run_product_task)(const th_rt_product_plan *plan,
                                                     const th_rt_product_task *task);

#endif
