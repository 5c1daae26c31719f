// The algebraic simplifier, as a pass and as patterns that other passes can run beside their own.
#ifndef TINYHLO_SIMPLIFY_SIMPLIFY_H
#define TINYHLO_SIMPLIFY_SIMPLIFY_H

#include "tinyhlo/pass.h"
#include "tinyhlo/pattern.h"

extern const th_pass_def th_algebraic_simplify_pass;

// The usual limit on the elements of a folded constant, and on the work to fold it.
#define TH_FOLD_LIMIT 1024

// Adds every rule. With a `fold_limit` of 0 it leaves out those that evaluate anything.
void th_simplify_add_patterns(th_context *context, th_pattern_set *set, int64_t fold_limit);

// A rewrite: replaces a pure HLO or CHLO op, whose operands are constants, by its results.
bool th_simplify_fold(th_builder *builder, th_op *op, int64_t limit);

#endif
