// Functions that only pass their arguments on to another.
#ifndef TINYHLO_PASSES_FORWARDER_H
#define TINYHLO_PASSES_FORWARDER_H

#include "tinyhlo/base.h"

// Adds to the function's module a new one of the same type, which calls it. Errors in the call are
// reported at `location`.
th_op *th_create_forwarder(th_op *function, th_attr *location);

#endif
