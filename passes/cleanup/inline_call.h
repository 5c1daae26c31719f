// Replacing one call by the body of its callee. --inline decides which calls, and in what order.
#ifndef TINYHLO_CLEANUP_INLINE_CALL_H
#define TINYHLO_CLEANUP_INLINE_CALL_H

#include "tinyhlo/base.h"

// Why the body of `callee` cannot take the place of `call`, or NULL.
const char *th_inline_obstacle(th_builder *builder, th_op *call, th_op *callee);
// The same, by the word of the dialects' may_inline hooks. It takes a walk over the body.
const char *th_inline_veto(th_op *call, th_op *callee);

// Copies the body, or takes it and erases the callee. Returns the last op that has arrived, or the
// one before the call if none has, and the block that this is in.
typedef struct {
  th_block *block;
  th_op *op; // NULL at the start of the block
} th_inlined;
th_inlined th_inline_call(th_builder *builder, th_op *call, th_op *callee, bool takes_body);

#endif
