// What the ops of kernels do for one element. Scalar loops repeat this, and so do a GPU's threads.
// Each function lies in the file of its op's family.
#ifndef TINYHLO_LOWER_KERNELS_ELEMENTS_H
#define TINYHLO_LOWER_KERNELS_ELEMENTS_H

#include "dialects/check/check.h"
#include "lower/kernels/kernel.h"

bool th_map_element(th_lowering *lowering, const th_kernel *kernel, th_value *const *indices);

// ---- gather and scatter. The *packed* tensor is a gather's result or a scatter's updates.

// Where an element of the packed tensor belongs, if its window starts at 0. `in_indices` lacks the
// entry for the index vector's dimension.
typedef struct {
  th_value *in_operand[TH_MAX_RANK], *in_indices[TH_MAX_RANK + 1];
} th_window_place;

th_window_place th_place_in_window(const th_loops *loops, th_op *op, const th_nest *packed);
bool th_check_gather(const th_kernel *kernel);
// The operand's indices for the update at `nest`. Returns the condition that its whole window is
// inside.
th_value *th_scatter_target(th_lowering *lowering, const th_kernel *kernel, const th_nest *nest,
                            th_value **target);
bool th_scatter_element(th_lowering *lowering, const th_kernel *kernel, const th_nest *nest);

// ---- Windows

// The input's indices under an element of a window. Returns the condition that they are inside.
th_value *th_window_indices(th_lowering *lowering, const th_hlo_window *window, th_view input,
                            th_view windows, const th_nest *outer, const th_nest *inner,
                            th_value **indices);
// Gives the row-major position that the window at `outer` selects, or -1 if it holds only padding.
th_value *th_select_in_window(th_lowering *lowering, th_op *op, th_view operand, th_view source,
                              const th_nest *outer);

// ---- Products

// What the result's element at `out` multiplies with the right operand's at `taps`.
th_scalar th_convolution_input(th_lowering *lowering, const th_kernel *kernel, th_value *const *out,
                               th_value *const *taps);
// Applies the epilogue, and stores the result's element.
void th_finish_product(th_lowering *lowering, const th_kernel *kernel, th_value *sum,
                       th_value *const *indices);

// ---- bitcast_convert between elements of different widths

bool th_casts_whole_bytes(const th_kernel *kernel);
// If it does: the result's memory, with the operand's shape and elements.
th_view th_result_as_operand(th_lowering *lowering, const th_kernel *kernel);
// If not: the shape of the side with the wider elements, and the code for one of those.
th_ints th_wider_shape(const th_kernel *kernel);
void th_shift_bits(th_lowering *lowering, const th_kernel *kernel, th_nest nest);

// ---- Checks and custom calls

// Returns the descriptor for th_rt_check, or NULL after an error.
th_value *th_prepare_check(th_loops *loops, th_op *op, th_check *check);
// Fails unless the call is what its class needs.
bool th_check_custom_call(th_op *op);

#endif
