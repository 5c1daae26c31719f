// Assertions are custom calls that take a tensor<i1>, then the scalars that their error_message
// quotes. JAX's is @shape_assertion, and TensorFlow's checks become @tinyhlo.assert.
#ifndef TINYHLO_LEGALIZE_REFINE_ASSERTIONS_H
#define TINYHLO_LEGALIZE_REFINE_ASSERTIONS_H

#include "legalize/refine/evaluation.h"
#include "tinyhlo/builder.h"

// Whether the op is a @shape_assertion.
bool th_refine_is_assertion(th_op *op);
// A pattern that erases one that holds and reports one that fails. Its set's data is an evaluation.
bool th_refine_check_assertion(th_builder *builder, th_op *op);

// `format` with the first of `quoted` in place of {0}, and so on, and a brace in place of {{. A
// value that is not known at compile time is a question mark.
const char *th_assertion_message(th_context *context, th_evaluation *evaluation, const char *format,
                                 th_values quoted);

#endif
