// The *window* of an update: the elements that a dynamic_update_slice, a scatter or a pad writes.
// These functions read and write the same elements of other tensors of its shape.
#ifndef TINYHLO_LOWER_TENSORS_WINDOWS_H
#define TINYHLO_LOWER_TENSORS_WINDOWS_H

#include "support/ints.h"
#include "tinyhlo/builder.h"

// Whether the op, which may be NULL, is an update that the other functions take.
bool th_has_window(th_op *op);
// The operand that the op writes, or combines with what is there.
th_value *th_window_contents(th_op *update);
th_type *th_window_type(th_op *update);
// The extent of what one index vector updates, along each dimension of the operand.
th_dims th_scatter_window_sizes(th_op *scatter);

th_value *th_read_window(th_builder *builder, th_op *update, th_value *tensor);
th_value *th_write_window(th_builder *builder, th_op *update, th_value *tensor, th_value *contents);
// The same update, of another tensor.
th_value *th_repeat_update(th_builder *builder, th_op *update, th_value *tensor);

#endif
