// Getting a module that was written at the loop level ready for the emitter.
#ifndef TINYHLO_PASSES_PREPARE_LOOPS_H
#define TINYHLO_PASSES_PREPARE_LOOPS_H

#include "tinyhlo/base.h"

// Rewrites what the emitter does not take. Returns the function that stands for `entry` from then
// on, or NULL after an error.
th_op *th_prepare_loops(th_op *entry);

// Whether a function of the loop level may hold this kind of op.
bool th_loops_can_run(int kind);

#endif
