// The verifiers of the ops on buffers, for the dialect's table.
#ifndef TINYHLO_DIALECTS_TINYHLO_BUFFERS_H
#define TINYHLO_DIALECTS_TINYHLO_BUFFERS_H

#include "tinyhlo/base.h"

// Whether the type is a static memref of numbers, with no layout or with static strides.
bool th_is_buffer_type(th_type *type);
// Fails unless the memref, an operand of `op`, may be written: it is no constant and no broadcast.
bool th_verify_writable(th_op *op, th_value *memref);

bool th_verify_buffer_constant(th_op *op);
bool th_verify_buffer_iota(th_op *op);
bool th_verify_to_buffer(th_op *op);
bool th_verify_view(th_op *op);
bool th_verify_dynamic_view(th_op *op);
bool th_verify_copy(th_op *op);
bool th_verify_load(th_op *op);
bool th_verify_store(th_op *op);
bool th_verify_pack(th_op *op);

#endif
