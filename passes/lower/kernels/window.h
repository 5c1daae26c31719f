// The windows of convolutions and of pooling, for their descriptors and for scalar loops.
#ifndef TINYHLO_LOWER_KERNELS_WINDOW_H
#define TINYHLO_LOWER_KERNELS_WINDOW_H

#include "lower/kernels/kernel.h"
#include "runtime/contraction.h"

th_rt_window_dimension th_window_dimension(const th_hlo_window *window, int index, th_view input,
                                           int64_t input_dimension, th_view result,
                                           int64_t result_dimension);
// The input's index under element `tap` of the window at `position`. Where that may be padding or
// a hole, `is_inside` gets a further condition.
th_value *th_window_index(th_lowering *lowering, const th_rt_window_dimension *dimension,
                          th_value *position, th_value *tap, th_value **is_inside);
// The element at `indices` if `is_inside`, which may be NULL for true; else `otherwise`.
th_scalar th_load_or(th_lowering *lowering, th_view view, th_value *const *indices,
                     th_value *is_inside, th_scalar otherwise);

// For a reduce_window: whether the pooling kernel does it, and whether else its loops write out
// each window.
bool th_window_has_kernel(th_op *op);
bool th_has_small_windows(th_op *op);

#endif
