// The families of memref ops, each in the file of its name.
#ifndef TINYHLO_DIALECTS_MEMREF_FAMILIES_H
#define TINYHLO_DIALECTS_MEMREF_FAMILIES_H

#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/slice.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_memref_add_accesses(th_dialect *dialect);
void th_memref_add_allocations(th_dialect *dialect);
void th_memref_add_globals(th_dialect *dialect);
void th_memref_add_metadata(th_dialect *dialect);
void th_memref_add_reshapes(th_dialect *dialect);
void th_memref_add_views(th_dialect *dialect);

// The canonicalize hook of an op that does not mind the type of its first operand.
bool th_memref_uncast(th_builder *builder, th_op *op);

// The attribute `alignment`, which is left out if that is 0.
th_named_attr th_memref_alignment(th_context *context, int64_t alignment);
bool th_memref_verify_alignment(th_op *op);

// ---- Layouts

// Adds the type constraint `strided`.
void th_memref_add_constraints(th_dialect *dialect);
// What is dynamic, or does not fit, makes a dynamic sum or product.
int64_t th_layout_add(int64_t a, int64_t b);
int64_t th_layout_multiply(int64_t a, int64_t b);
// Whether the type has no layout, or the one that means the same in one dimension.
bool th_memref_is_row_major(th_type *type);
// A strided type with the elements and memory space of `model`.
th_type *th_memref_strided_like(th_type *model, const th_dims *shape, const th_dims *strides,
                                int64_t offset);

// These two check the op's first operand and its result.
bool th_memref_verify_space(th_op *op);
bool th_memref_verify_row_major(th_op *op);
// Checks that the result has this type, however its layout is spelled.
bool th_memref_verify_result(th_op *op, th_type *expected);

#endif
