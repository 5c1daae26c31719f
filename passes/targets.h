// The custom-call targets that a program needs, against those that it has.
#ifndef TINYHLO_PASSES_TARGETS_H
#define TINYHLO_PASSES_TARGETS_H

#include "exec/program.h"

// Whether the op calls one of JAX's CPU kernels, or a target that `options` register.
bool th_is_served(th_op *op, const th_options *options);
// Whether it is a custom call that nothing serves, and that is no shorthand for other ops.
bool th_is_unserved(th_op *op, const th_options *options);

// Fails at an unserved call that every run of the module's function `entry` would reach. If there
// is any unserved call, this runs --prepare-hlo to find out.
bool th_check_targets(th_op *module, th_attr *entry, const th_options *options);

#endif
