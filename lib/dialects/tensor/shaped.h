// The hooks that the tensor and memref dialects share, for ops that are the same in both.
#ifndef TINYHLO_DIALECTS_TENSOR_SHAPED_H
#define TINYHLO_DIALECTS_TENSOR_SHAPED_H

#include "dialects/arith/mixed.h"
#include "tinyhlo/dialect.h"

// Adds the type constraints ranked_tensor and ranked_memref.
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

// Stores the sizes of the op's result and returns true, if its operands give them. `op` may be any
// op, or NULL.
typedef bool th_stated_sizes(th_op *op, th_mixed_list *sizes);
void th_bound_stated_size(th_bounds *bounds, th_value *value, int dimension,
                          th_stated_sizes *stated);

// ---- dim, rank and cast

bool th_fold_dim(th_op *op, th_folded *result, th_stated_sizes *stated);
// dim(cast(x))  =>  dim(x), where `cast` is of that kind.
bool th_look_through_cast(th_op *op, int cast);
void th_bound_dim(th_bounds *bounds, th_value *value, int dimension);
bool th_verify_dim(th_op *op);

bool th_fold_rank(th_op *op, th_folded *result);
void th_bound_rank(th_bounds *bounds, th_value *value, int dimension);

bool th_verify_cast(th_op *op);
bool th_fold_cast(th_op *op, th_folded *result);
void th_bound_cast(th_bounds *bounds, th_value *value, int dimension);

#endif
