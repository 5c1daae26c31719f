// Applies an epilogue to sums of f32 while they are still in registers.
#ifndef TINYHLO_RUNTIME_SIMD_FINISHING_H
#define TINYHLO_RUNTIME_SIMD_FINISHING_H

#include "runtime/simd/epilogue.h"
#include "runtime/simd/numbers.h"

// Where some registers start in their block, and how many of their rows and lanes lie within it.
typedef struct {
  int64_t row, column, rows, lanes;
} th_rt_corner;

#define TH_RT_FINISH_EACH(expression)                                                              \
  TH_RT_UNROLL(24)                                                                                 \
  for (int i = 0; i < rows * vectors; i++) {                                                       \
    const float *at = operand + th_rt_min(i / vectors, corner.rows - 1) * step->row_stride +       \
                      i % vectors * across;                                                        \
    th_rt_vf32 a = TH_RT_AS(f32, sums[i]), b = corner.lanes == TH_RT_LANES(f32)                    \
                                                   ? th_rt_load_f32(at)                            \
                                                   : th_rt_load_part_f32(at, corner.lanes);        \
    sums[i] = TH_RT_FROM(f32, expression);                                                         \
  }                                                                                                \
  break

#define TH_RT_LIMIT_EACH(expression)                                                               \
  TH_RT_UNROLL(24)                                                                                 \
  for (int i = 0; i < rows * vectors; i++) {                                                       \
    th_rt_vf32 a = TH_RT_AS(f32, sums[i]), b = th_rt_splat_f32(step->copies[0]);                   \
    sums[i] = TH_RT_FROM(f32, expression);                                                         \
  }                                                                                                \
  break

// `sums` has `vectors` registers for each row.
TH_RT_INLINE void th_rt_finish(const th_rt_finishing *finishing, th_rt_numbers *sums, int rows,
                               int vectors, th_rt_corner corner) {
  for (int64_t index = 0; index < finishing->count; index++) {
    const th_rt_finishing_step *step = &finishing->steps[index];
    const int64_t across = step->column_stride * TH_RT_LANES(f32);
    const float *operand =
        step->operand + corner.row * step->row_stride + corner.column * step->column_stride;
    switch (step->combine) {
    case TH_RT_COMBINE_ADD: TH_RT_FINISH_EACH(a + b);
    case TH_RT_COMBINE_SUBTRACT: TH_RT_FINISH_EACH(a - b);
    case TH_RT_COMBINE_MULTIPLY: TH_RT_FINISH_EACH(a * b);
    case TH_RT_COMBINE_DIVIDE: TH_RT_FINISH_EACH(a / b);
    // In both a NaN stays, and so does a zero that ties. The sum makes that +0 if the limit is.
    case TH_RT_COMBINE_MAXIMUM: TH_RT_LIMIT_EACH(th_rt_larger_f32(b, a) + step->copies[1]);
    default: TH_RT_LIMIT_EACH(th_rt_smaller_f32(b, a));
    }
  }
}

#endif
