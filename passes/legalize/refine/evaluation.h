// Evaluates shape arithmetic on demand: from a value back to the constants and static dimensions
// that it is computed from. What decides no shape is never evaluated.
//
// An evaluation remembers its answers, so it goes over no op twice. The ops behind a value must
// have their final types by the time that it is asked for.
#ifndef TINYHLO_LEGALIZE_REFINE_EVALUATION_H
#define TINYHLO_LEGALIZE_REFINE_EVALUATION_H

#include "tinyhlo/base.h"

typedef struct th_evaluation th_evaluation;

th_evaluation *th_evaluation_create(th_context *context);
void th_evaluation_destroy(th_evaluation *evaluation);

// The dense attribute that `asked` always equals, if pure HLO ops compute it from constants and
// static dimensions in small steps; else NULL. It changes no op.
th_attr *th_evaluation_constant(th_evaluation *evaluation, th_value *asked);

// For a message: the value that keeps `value` from being evaluated, or NULL.
th_value *th_evaluation_obstacle(th_value *value);

#endif
