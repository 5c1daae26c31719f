// The pass that takes CHLO to HLO, and its patterns for the ops that are not elementwise.
#ifndef TINYHLO_LEGALIZE_CHLO_CHLO_H
#define TINYHLO_LEGALIZE_CHLO_CHLO_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_chlo_legalize_pass;

bool th_expand_ragged_dot(th_builder *builder, th_op *op);
bool th_expand_scan(th_builder *builder, th_op *op);

#endif
