// The part of --canonicalize that looks at a region's blocks as a whole.
#ifndef TINYHLO_CLEANUP_BRANCHES_H
#define TINYHLO_CLEANUP_BRANCHES_H

#include "tinyhlo/base.h"

// Simplifies each region in and under `root` once. Returns whether anything changed.
bool th_simplify_branches(th_op *root);

#endif
