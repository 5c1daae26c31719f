// Which arguments a function may overwrite with its results.
#ifndef TINYHLO_PASSES_LEGALIZE_DONATION_H
#define TINYHLO_PASSES_LEGALIZE_DONATION_H

#include "tinyhlo/op.h"

// For each result of a function on tensors, the argument that is donated to it, or -1. Both are
// numbered as at a call, with tuples flattened and tokens left out. A donor has the element type
// and the element count of its result, but may have another shape. The list lasts as long as the
// context.
const int *th_find_donors(th_op *function);

#endif
