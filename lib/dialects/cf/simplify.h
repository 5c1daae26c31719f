// The canonicalize hooks of the branches that choose.
#ifndef TINYHLO_DIALECTS_CF_SIMPLIFY_H
#define TINYHLO_DIALECTS_CF_SIMPLIFY_H

#include "tinyhlo/base.h"

bool th_cf_simplify_cond_br(th_builder *builder, th_op *op);
bool th_cf_simplify_switch(th_builder *builder, th_op *op);

#endif
