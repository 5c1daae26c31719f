// Where the sizes of a tensor or memref come from, which dim folds to and the value-bounds analysis
// is told: an op states them with its operands, takes them over from another value, or adds or
// multiplies those of its sources.
#include "analysis/facts.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/reassociation.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/slice.h"
#include "dialects/tensor/tensor.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

static th_mixed_list shape_with_group(th_op *op, int group) {
  return th_mixed_join(th_type_shape(th_op_result_type(op, 0)), th_op_operand_group(op, group));
}

static bool stated_sizes(th_op *op, th_mixed_list *sizes) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_ALLOC:
  case TH_MEMREF_ALLOCA:
  case TH_TENSOR_EMPTY:
  case TH_TENSOR_GENERATE: *sizes = shape_with_group(op, 0); return true;
  case TH_MEMREF_REALLOC:
  case TH_TENSOR_SPLAT: *sizes = shape_with_group(op, 1); return true;
  case TH_MEMREF_VIEW: *sizes = shape_with_group(op, 2); return true;
  case TH_MEMREF_SUBVIEW:
  case TH_TENSOR_EXTRACT_SLICE: *sizes = th_slice_kept_sizes(op); return true;
  case TH_MEMREF_REINTERPRET_CAST: *sizes = th_op_slice(op).sizes; return true;
  case TH_MEMREF_EXPAND_SHAPE:
  case TH_TENSOR_EXPAND_SHAPE: *sizes = th_expanded_sizes(op); return true;
  default: return false;
  }
}

// The operand that has the shape of the op's result, or NULL.
static th_value *shape_model(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_CAST:
  case TH_MEMREF_MEMORY_SPACE_CAST:
  case TH_TENSOR_CAST:
  case TH_TENSOR_BITCAST: return th_op_operand(op, 0);
  case TH_TENSOR_INSERT:
  case TH_TENSOR_INSERT_SLICE:
  case TH_TENSOR_SCATTER:
  case TH_TENSOR_PACK:
  case TH_TENSOR_UNPACK: return th_op_operand(op, 1);
  default: return NULL;
  }
}

bool th_known_size(th_value *shaped, int dimension, th_mixed *size) {
  th_mixed_list sizes;
  *size = (th_mixed){NULL, th_type_dim(th_value_type(shaped), dimension)};
  if (size->constant != TH_DYNAMIC)
    return true;
  if (!stated_sizes(th_value_op(shaped), &sizes))
    return false;
  *size = sizes.at[dimension];
  return true;
}

bool th_is_size_of(th_mixed size, th_value *shaped, int dimension) {
  th_mixed known;
  if (th_known_size(shaped, dimension, &known) && th_mixed_equal(size, known))
    return true;
  th_op *dim = size.value ? th_value_op(size.value) : NULL;
  return (th_op_kind(dim) == TH_TENSOR_DIM || th_op_kind(dim) == TH_MEMREF_DIM) &&
         th_op_operand(dim, 0) == shaped &&
         th_mixed_is((th_mixed){th_op_operand(dim, 1), TH_DYNAMIC}, dimension);
}

// ---- Bounds

static th_affine *collapsed_size(th_bounds *bounds, th_op *op, int dimension) {
  th_dims ends = th_op_reassociation(op);
  th_affine *product = th_bounds_number(bounds, 1);
  for (int i = th_group_start(&ends, dimension); i < ends.at[dimension]; i++)
    product = th_affine_get_binary(TH_AFFINE_MUL, product,
                                   th_bounds_get(bounds, th_op_operand(op, 0), i));
  return product;
}

static th_affine *concatenated_size(th_bounds *bounds, th_op *op, int dimension) {
  th_values inputs = th_op_operands(op);
  th_affine *sum = th_bounds_get(bounds, inputs.at[0], dimension);
  for (int i = 1; dimension == th_op_int(op, "dim", 0) && i < inputs.count; i++)
    sum = th_affine_add(sum, th_bounds_get(bounds, inputs.at[i], dimension));
  return sum;
}

static th_affine *size_expression(th_bounds *bounds, th_op *op, int dimension) {
  th_mixed_list sizes;
  if (stated_sizes(op, &sizes))
    return th_mixed_bound(bounds, sizes.at[dimension]);
  if (shape_model(op))
    return th_bounds_get(bounds, shape_model(op), dimension);
  switch (th_op_kind(op)) {
  case TH_MEMREF_COLLAPSE_SHAPE:
  case TH_TENSOR_COLLAPSE_SHAPE: return collapsed_size(bounds, op, dimension);
  case TH_TENSOR_CONCAT: return concatenated_size(bounds, op, dimension);
  case TH_MEMREF_TRANSPOSE:
    return th_bounds_get(bounds, th_op_operand(op, 0),
                         (int)th_memref_permutation(op).at[dimension]);
  default: return NULL;
  }
}

void th_bound_size(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  th_affine *size = op ? size_expression(bounds, op, dimension) : NULL;
  if (size)
    th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL, size);
}

// ---- dim

bool th_verify_dim(th_op *op) {
  th_type *type = th_op_operand_type(op, 0);
  return th_type_rank(type) != 0 ||
         th_op_error(op, "needs an operand with dimensions, but has %s", th_type_str(type));
}

// The dimension that the op asks for, or -1 if that is not a constant within the rank.
static int asked_dimension(th_op *op) {
  int rank = th_type_rank(th_op_operand_type(op, 0));
  int64_t dimension;
  return th_arith_match_int(th_op_operand(op, 1), &dimension) && dimension >= 0 &&
                 dimension < (rank < 0 ? TH_MAX_RANK : rank)
             ? (int)dimension
             : -1;
}

bool th_dim_may_trap(th_op *op) {
  return asked_dimension(op) < 0 || th_type_rank(th_op_operand_type(op, 0)) < 0;
}

bool th_fold_dim(th_op *op, th_folded *result) {
  int dimension = asked_dimension(op);
  th_mixed size;
  if (dimension < 0 || th_type_rank(th_op_operand_type(op, 0)) < 0 ||
      !th_known_size(th_op_operand(op, 0), dimension, &size))
    return false;
  return size.value ? th_fold_to_value(result, size.value)
                    : th_fold_to_integer(op, result, size.constant);
}

bool th_forward_dim(th_op *op) {
  th_value *model = shape_model(th_value_op(th_op_operand(op, 0)));
  if (!model || th_type_rank(th_value_type(model)) < 1)
    return false;
  th_op_set_operand(op, 0, model);
  return true;
}

void th_bound_dim(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  th_value *source = th_op_operand(op, 0);
  th_affine *size = th_bounds_get(bounds, value, dimension);
  int asked = asked_dimension(op), rank = th_type_rank(th_value_type(source));
  if (asked >= 0) {
    th_bounds_state(bounds, size, TH_EQUAL, th_bounds_get(bounds, source, asked));
    return;
  }
  if (rank < 0 || th_value_constant(th_op_operand(op, 1))) {
    th_bounds_state_number(bounds, size, TH_GREATER_EQUAL, 0);
    return;
  }
  for (int i = 0; i < rank; i++) {
    if (i)
      th_bounds_or(bounds);
    th_bounds_state_number(bounds, th_bounds_operand(bounds, op, 1), TH_EQUAL, i);
    th_bounds_state(bounds, size, TH_EQUAL, th_bounds_get(bounds, source, i));
  }
}

// ---- rank

bool th_fold_rank(th_op *op, th_folded *result) {
  int rank = th_type_rank(th_op_operand_type(op, 0));
  return rank >= 0 && th_fold_to_integer(op, result, rank);
}

void th_bound_rank(th_bounds *bounds, th_value *value, int dimension) {
  int rank = th_type_rank(th_op_operand_type(th_value_op(value), 0));
  th_bounds_state_number(bounds, th_bounds_get(bounds, value, dimension),
                         rank < 0 ? TH_GREATER_EQUAL : TH_EQUAL, rank < 0 ? 0 : rank);
}
