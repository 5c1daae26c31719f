// An *accumulator* holds what a reduce, a reduce_window, a select_and_scatter, a scatter or a
// dot_general has combined so far. There is one for each result.
#ifndef TINYHLO_LEGALIZE_EXPAND_ACCUMULATORS_H
#define TINYHLO_LEGALIZE_EXPAND_ACCUMULATORS_H

#include "tinyhlo/builder.h"
#include "tinyhlo/pass.h"

extern const th_pass_def th_widen_accumulators_pass;

// Whether --hlo-widen-accumulators has yet to change the op, or one inside it.
bool th_has_narrow_accumulator(th_op *op);

// Keeps result `index` of an op with a body in `wide` until the op ends. The body's one op, or else
// the sums and products through which it passes the accumulator, are then computed in `wide`.
void th_widen_accumulator(th_builder *builder, th_op *op, int index, th_type *wide);

// These two make no op if the elements are of that type already.
void th_convert_operand(th_builder *builder, th_op *op, int index, th_type *element);
// Has the op make `element`, and converts that to what its users expect.
void th_convert_result(th_builder *builder, th_op *op, int index, th_type *element);

// If a scatter of one operand touches little of it, makes it work on a copy of just those windows,
// and returns the scatter that does so. Otherwise returns `scatter`. In compact_scatter.c.
th_op *th_compact_scatter(th_builder *builder, th_op *scatter);

#endif
