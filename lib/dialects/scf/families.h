// The families of scf ops, each in the file of its name.
#ifndef TINYHLO_DIALECTS_SCF_FAMILIES_H
#define TINYHLO_DIALECTS_SCF_FAMILIES_H

#include "analysis/facts.h"
#include "dialects/arith/arith.h"
#include "dialects/scf/counted.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "ir/context.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_scf_add_for(th_dialect *dialect);
void th_scf_add_parallel(th_dialect *dialect);
void th_scf_add_forall(th_dialect *dialect);
void th_scf_add_while(th_dialect *dialect);
void th_scf_add_branches(th_dialect *dialect);

bool th_scf_simplify_if(th_builder *builder, th_op *op);

// States the facts of one counter of an scf.for or scf.parallel, or of what an scf.for carries.
void th_scf_bound_loop(th_bounds *bounds, th_op *op, int counter, th_value *value, int dimension);

#endif
