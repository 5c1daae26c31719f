// What the back ends can run. They all ask here, so that they refuse alike.
#ifndef TINYHLO_LEGALIZE_RUNNABLE_H
#define TINYHLO_LEGALIZE_RUNNABLE_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_check_runnable_pass;

// Whether `op` is a function with a body on tensors, rather than one of the loop level.
bool th_is_tensor_function(th_op *op);
// If the function cannot run, an error at the first op to blame says why.
bool th_check_runnable(th_op *function);

#endif
