// What the conversion driver needs for converting types.
#ifndef TINYHLO_PASS_TYPES_H
#define TINYHLO_PASS_TYPES_H

#include "pass/rewriter.h"

// From now on, patterns may replace a value by one of another type.
void th_types_start(th_rewriter *rewriter, const th_type_converter *converter);
// Whether the op is a cast that stands between old and new types until the conversion ends.
bool th_types_is_bridge(th_rewriter *rewriter, th_op *op);
// Converts the signature of a legal op, if all that it does is to pass values on.
void th_types_visit_legal(th_rewriter *rewriter, th_op *op);
// After the rewriter has stopped: removes the bridges, or reports why one has to stay.
void th_types_finish(th_rewriter *rewriter);

#endif
