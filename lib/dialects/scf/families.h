// The families of scf ops, each in the file of its name.
#ifndef TINYHLO_DIALECTS_SCF_FAMILIES_H
#define TINYHLO_DIALECTS_SCF_FAMILIES_H

#include "analysis/facts.h"
#include "dialects/arith/arith.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "ir/context.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_scf_add_loops(th_dialect *dialect);
void th_scf_add_branches(th_dialect *dialect);

// Replaces an scf.for or scf.if by one without the results whose entry of `is_dropped` is true.
// Those, and a loop's matching arguments, must be unused.
void th_scf_drop_results(th_builder *builder, th_op *op, const bool *is_dropped);

#endif
