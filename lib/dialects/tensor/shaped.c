// The rules, folds and bounds of the ops that tensor and memref both have, such as dim and cast.
#include "dialects/tensor/shaped.h"

#include "analysis/facts.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

static bool is_ranked_tensor(th_type *type) {
  return th_type_kind(type) == TH_TYPE_TENSOR && th_type_rank(type) >= 0;
}

static bool is_ranked_memref(th_type *type) {
  return th_type_kind(type) == TH_TYPE_MEMREF && th_type_rank(type) >= 0;
}

static const th_constraint constraints[] = {
    {"ranked_tensor", "a ranked tensor", .accepts_type = is_ranked_tensor},
    {"ranked_memref", "a ranked memref", .accepts_type = is_ranked_memref},
};

void th_shaped_add_constraints(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
}

const char *th_name_from_data(th_op *op, int index) {
  (void)index;
  return th_op_definition(op)->data;
}

bool th_verify_dynamic_sizes(th_op *op, th_values sizes) {
  th_type *type = th_op_result_type(op, 0);
  int needed = 0;
  for (int i = 0; i < th_type_rank(type); i++)
    needed += th_type_dim(type, i) == TH_DYNAMIC;
  return sizes.count == needed ||
         th_op_error(op, "needs a size for each dynamic dimension of %s, but has %d",
                     th_type_str(type), sizes.count);
}

bool th_verify_indices(th_op *op, int shaped) {
  th_type *type = th_op_operand_type(op, shaped);
  int count = th_op_operands(op).count - shaped - 1;
  return count == th_type_rank(type) ||
         th_op_error(op, "needs an index for each dimension of %s, but has %d", th_type_str(type),
                     count);
}

bool th_infer_element(th_op *op, th_inferred *results) {
  return th_verify_indices(op, 0) &&
         th_inferred_add(results, th_type_element(th_op_operand_type(op, 0)));
}

void th_bound_stated_size(th_bounds *bounds, th_value *value, int dimension,
                          th_stated_sizes *stated) {
  th_mixed_list sizes;
  if (stated(th_value_op(value), &sizes))
    th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                    th_mixed_bound(bounds, sizes.at[dimension]));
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

bool th_fold_dim(th_op *op, th_folded *result, th_stated_sizes *stated) {
  th_type *type = th_op_operand_type(op, 0);
  int dimension = asked_dimension(op);
  if (dimension < 0 || th_type_rank(type) < 0)
    return false;
  if (th_type_dim(type, dimension) != TH_DYNAMIC)
    return th_fold_to_integer(op, result, th_type_dim(type, dimension));
  th_mixed_list sizes;
  return stated(th_value_op(th_op_operand(op, 0)), &sizes) &&
         th_fold_to_value(result, sizes.at[dimension].value);
}

bool th_look_through_cast(th_op *op, int cast) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(definer) != cast || th_type_rank(th_op_operand_type(definer, 0)) < 1)
    return false;
  th_op_set_operand(op, 0, th_op_operand(definer, 0));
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

// ---- cast

bool th_verify_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  return (th_type_element(from) == th_type_element(to) && th_shapes_compatible(from, to)) ||
         th_op_error(op, "cannot cast %s to %s, whose elements or static sizes differ",
                     th_type_str(from), th_type_str(to));
}

bool th_fold_cast(th_op *op, th_folded *result) {
  th_value *source = th_op_operand(op, 0);
  th_op *inner = th_value_op(source);
  th_type *type = th_op_result_type(op, 0);
  if (th_value_type(source) != type && th_op_kind(inner) == th_op_kind(op))
    source = th_op_operand(inner, 0);
  return th_value_type(source) == type && th_fold_to_value(result, source);
}

void th_bound_cast(th_bounds *bounds, th_value *value, int dimension) {
  th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                  th_bounds_get(bounds, th_op_operand(th_value_op(value), 0), dimension));
}
