// Whether the iterations of a nest of loops may be reordered.
#ifndef TINYHLO_PASSES_LOOPS_DEPENDENCE_H
#define TINYHLO_PASSES_LOOPS_DEPENDENCE_H

#include "loops/aliases.h"

// A band is `depth` affine.for ops, each the only op in the one before. Returns whether its loops
// may run in any order, as tiling needs; if not, declines at the outermost.
bool th_band_is_permutable(th_alias_analysis *aliases, th_op *outermost, int depth);

#endif
