// Checks, random ops and custom calls as the runtime's kernels take them. The evaluator and the
// lowering share these descriptions, so that an op means the same in both.
#ifndef TINYHLO_INTERP_KERNEL_CALL_H
#define TINYHLO_INTERP_KERNEL_CALL_H

#include "dialects/check/check.h"
#include "runtime/check.h"
#include "runtime/custom_call.h"
#include "runtime/random.h"
#include "support/ints.h"

// `type` is that of both tensors, and static.
th_rt_check_descriptor th_describe_check(const th_check *check, th_type *type);

// For an rng op of the function that is called from outside, which draws `count` numbers.
th_rt_random_descriptor th_describe_random(th_op *rng, int64_t count);
// Fails if the generators have no such state, or make no such elements.
bool th_describe_random_bits(th_op *rng_bit_generator, th_type *state,
                             th_rt_random_bits_descriptor *descriptor);

typedef enum {
  TH_TARGET_CHECK,     // th_check_of describes it
  TH_TARGET_ASSERTION, // th_rt_assert
  TH_TARGET_LAPACK,    // th_rt_lapack
  TH_TARGET_HOST,      // th_rt_custom_call
} th_target_class;

th_target_class th_custom_call_class(th_op *custom_call);
// Why the call is not what its class needs, or NULL.
const char *th_custom_call_fault(th_op *custom_call);

// The dimensions from major to minor, as entry `index` of "operand_layouts" or "result_layouts"
// orders them. Fails if that is no layout for a tensor of this rank.
bool th_custom_call_order(th_op *custom_call, const char *attribute, int index, int rank,
                          th_dims *order);

// The bytes of its th_rt_call_descriptor: a multiple of 8, which last as long as the context.
th_text th_describe_custom_call(th_op *custom_call);
// `type` is a static tensor.
th_rt_buffer_type th_describe_buffer(th_type *type);
// The scratch for a call of LAPACK. Negative, after an error, if the routine does not take it.
int64_t th_lapack_scratch_bytes(th_op *custom_call, const th_rt_call_descriptor *descriptor,
                                const th_rt_buffer *buffers);

#endif
