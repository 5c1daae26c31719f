// The passes on the loops and branches of the affine and scf dialects.
#ifndef TINYHLO_PASSES_LOOPS_PASSES_H
#define TINYHLO_PASSES_LOOPS_PASSES_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_int_range_optimizations_pass, th_lower_affine_pass,
    th_convert_scf_to_cf_pass, th_affine_loop_unroll_pass;
// This one needs the solver, so registry_bounds.c registers it.
extern const th_pass_def th_affine_loop_tile_pass;

// Replaces an scf.parallel or an scf.forall by a nest of scf.for. The builder stands before it.
void th_serialize_loop(th_builder *builder, th_op *op);

#endif
