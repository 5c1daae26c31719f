// The families of memref ops, each in the file of its name.
#ifndef TINYHLO_DIALECTS_MEMREF_FAMILIES_H
#define TINYHLO_DIALECTS_MEMREF_FAMILIES_H

#include "dialects/memref/memref.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/slice.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_memref_add_views(th_dialect *dialect);
void th_memref_add_globals(th_dialect *dialect);

// The bound hook of the ops whose operands give their result's sizes.
void th_memref_bound_sizes(th_bounds *bounds, th_value *value, int dimension);

// The attribute `alignment`, which is left out if that is 0.
th_named_attr th_memref_alignment(th_context *context, int64_t alignment);
bool th_memref_verify_alignment(th_op *op);

#endif
