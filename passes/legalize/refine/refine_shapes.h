// Shape refinement, as a pass and as parts that another legalization can run among its own.
#ifndef TINYHLO_LEGALIZE_REFINE_REFINE_SHAPES_H
#define TINYHLO_LEGALIZE_REFINE_REFINE_SHAPES_H

#include "tinyhlo/pass.h"
#include "tinyhlo/pattern.h"

extern const th_pass_def th_refine_shapes_pass;

// Adds the patterns, for th_apply_patterns. They carry static types through HLO and CHLO ops, their
// regions and func.return, and make dynamic ops static. They do not use the set's data.
void th_refine_add_patterns(th_pattern_set *set);

// The dense attribute that `value` always equals, if pure HLO ops compute it from constants and
// static dimensions in small steps; else NULL. It changes no op.
th_attr *th_refine_evaluate(th_value *value);

// The same for many values, without going over any op twice. The ops behind a value must stay as
// they are once it has been asked for.
typedef struct th_evaluation th_evaluation;
th_evaluation *th_evaluation_create(th_context *context);
void th_evaluation_destroy(th_evaluation *evaluation);
th_attr *th_evaluation_constant(th_evaluation *evaluation, th_value *value);

#endif
