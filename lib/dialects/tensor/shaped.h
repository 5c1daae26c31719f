// The hooks that the tensor and memref dialects share, for ops that are the same in both.
#ifndef TINYHLO_DIALECTS_TENSOR_SHAPED_H
#define TINYHLO_DIALECTS_TENSOR_SHAPED_H

#include "dialects/arith/mixed.h"
#include "tinyhlo/dialect.h"

// Adds the type constraints ranked_tensor, ranked_memref, index_tensor and sizes.
void th_shaped_add_constraints(th_dialect *dialect);

// In a table row, gives the op's result this name.
#define TH_RESULT_NAME(name) .name_result = th_name_from_data, .data = (name)
const char *th_name_from_data(th_op *op, int index);

// Checks that there is a size for each dynamic dimension of the result.
bool th_verify_dynamic_sizes(th_op *op, th_values sizes);
// Checks that the operands after `shaped` are an index for each of its dimensions.
bool th_verify_indices(th_op *op, int shaped);
// For an op that yields an element of its first operand.
bool th_infer_element(th_op *op, th_inferred *results);
bool th_verify_element(th_op *op, th_type *element, th_type *shaped);
bool th_verify_same_elements(th_op *op, th_type *a, th_type *b);
// For the reshape that takes its sizes from its second operand.
bool th_verify_reshape(th_op *op);

// `: source-type separator result-type`, where the other operands are indices. Parsing starts with
// the attribute dictionary, and printing after it.
bool th_parse_conversion(th_parser *parser, const char *separator);
void th_print_conversion(th_printer *printer, th_op *op, const char *separator);

// ---- Sizes, in sizes.c

// What the value's type or the operands of its op say that a size is. Returns false if neither
// does.
bool th_known_size(th_value *shaped, int dimension, th_mixed *size);
// Whether `size` is known to be that one.
bool th_is_size_of(th_mixed size, th_value *shaped, int dimension);
// The bound hook of all the ops that yield a tensor or memref, but for tensor.pad.
void th_bound_size(th_bounds *bounds, th_value *value, int dimension);

bool th_verify_dim(th_op *op);
// Unless it asks for a constant dimension within a known rank.
bool th_dim_may_trap(th_op *op);
bool th_fold_dim(th_op *op, th_folded *result);
// Asks an earlier value for the same size.
bool th_forward_dim(th_op *op);
void th_bound_dim(th_bounds *bounds, th_value *value, int dimension);

bool th_fold_rank(th_op *op, th_folded *result);
void th_bound_rank(th_bounds *bounds, th_value *value, int dimension);

// ---- Casts, in casts.c
//
// An op whose types can be made more static changes them in place, and casts its result back for
// its users. They in turn look through that cast, so what is known flows forwards.

bool th_verify_cast(th_op *op);
bool th_fold_cast(th_op *op, th_folded *result);
// cast(cast(x))  =>  cast(x), unless the inner cast asserts a size.
bool th_merge_casts(th_builder *builder, th_op *op);

// A tensor.cast or memref.cast, or the value itself if it has that type.
th_value *th_cast_to(th_builder *builder, th_value *value, th_type *type);
// The source of a cast that only forgets what the source's type says, or else `value`.
th_value *th_uncast(th_value *value);
// Does that to an operand, and returns whether it changed.
bool th_uncast_operand(th_op *op, int index);
// Gives the op's result a more static type, and its users a cast to the old one. Returns true.
bool th_refine_result(th_builder *builder, th_op *op, th_type *type);
// empty(%c4) : ?xf32  =>  cast(empty() : 4xf32), where `group` has the dynamic sizes.
bool th_fold_dynamic_sizes(th_builder *builder, th_op *op, int group);

// The same type in another shape. A tensor's encoding may depend on its shape, so such a type stays
// as it is.
th_type *th_type_refine(th_type *type, th_ints shape);
// Copies into `shape` the static sizes of `other`, and returns false if the two disagree.
bool th_merge_shape(th_dims *shape, th_ints other);

#endif
