// Ripple, a small language of signals.
#ifndef RIPPLE_H
#define RIPPLE_H

#include <tinyhlo/tinyhlo.h>

enum { LITERAL = TH_KINDS_USER, ADD, MULTIPLY, REVERSE, SLIDE, PRINT };

extern const th_dialect_def ripple_dialect;
extern const th_pass_def ripple_infer_pass, ripple_simplify_pass, ripple_lower_pass;

// `length` is TH_DYNAMIC until it is known.
th_type *ripple_signal(th_context *context, int64_t length);
bool ripple_is_signal(th_type *type);
int64_t ripple_length(th_op *op, int operand);

// A module whose main function does what the tool's input says, or NULL after an error.
th_op *ripple_read(th_tool *tool);

#endif
