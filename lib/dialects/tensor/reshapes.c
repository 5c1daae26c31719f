// reshape, expand_shape and collapse_shape, which all keep the elements in their row-major order.
#include "dialects/affine/affine.h"
#include "dialects/tensor/families.h"
#include "dialects/tensor/reassociation.h"

static bool keeps_count(th_op *op) {
  int64_t count = th_type_count(th_op_result_type(op, 0));
  return count >= 0 && count == th_type_count(th_op_operand_type(op, 0));
}

static bool fold_constant(th_op *op, th_folded *result) {
  th_attr *dense = th_value_constant(th_op_operand(op, 0));
  if (th_attr_is(dense, TH_ATTR_DENSE) && keeps_count(op))
    result->constant = th_attr_with_type(dense, th_op_result_type(op, 0));
  return result->constant;
}

// reshape(splat(x))  =>  splat(x) in the new shape, and likewise for from_elements
static bool reshape_elements(th_builder *builder, th_op *op) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  int kind = th_op_kind(definer);
  return (kind == TH_TENSOR_SPLAT || kind == TH_TENSOR_FROM_ELEMENTS) && keeps_count(op) &&
         th_replace(op, TH_BUILD(builder, .kind = kind, .operands = th_op_operands(definer),
                                 .results = TH_TYPES(th_op_result_type(op, 0))));
}

// ---- reshape

static bool keeps_elements(th_type *source, th_type *result) {
  return th_type_count(source) < 0 || th_type_count(result) < 0 ||
         th_type_count(source) == th_type_count(result);
}

static bool verify_reshape(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  return th_verify_reshape(op) &&
         (keeps_elements(source, result) ||
          th_op_error(op, "cannot reshape %s to %s, which has another number of elements",
                      th_type_str(source), th_type_str(result)));
}

static bool keeps_shape(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  th_op *sizes = th_value_op(th_op_operand(op, 1));
  int rank = th_type_rank(type);
  if (type != th_op_operand_type(op, 0) || rank < 0)
    return false;
  if (rank == 1 || th_type_is_static(type))
    return true;
  bool is_same = th_op_kind(sizes) == TH_TENSOR_FROM_ELEMENTS;
  for (int i = 0; is_same && i < rank; i++)
    is_same =
        th_is_size_of((th_mixed){th_op_operand(sizes, i), TH_DYNAMIC}, th_op_operand(op, 0), i);
  return is_same;
}

static bool fold_reshape(th_op *op, th_folded *result) {
  return keeps_shape(op) ? th_fold_to_value(result, th_op_operand(op, 0))
                         : fold_constant(op, result);
}

// reshape(reshape(x))  =>  reshape(x)
static bool canonicalize_reshape(th_builder *builder, th_op *op) {
  th_op *inner = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(inner) != TH_TENSOR_RESHAPE ||
      !keeps_elements(th_op_operand_type(inner, 0), th_op_result_type(op, 0)))
    return reshape_elements(builder, op);
  th_op_set_operand(op, 0, th_op_operand(inner, 0));
  return true;
}

// ---- expand_shape and collapse_shape

static bool fold_regrouping(th_op *op, th_folded *result) {
  return th_fold_reassociation(op, result) || fold_constant(op, result);
}

static bool canonicalize_expand(th_builder *builder, th_op *op) {
  return th_merge_reassociations(builder, op) || reshape_elements(builder, op);
}

static bool canonicalize_collapse(th_builder *builder, th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  if (th_type_encoding(type) || !th_uncast_operand(op, 0))
    return canonicalize_expand(builder, op);
  th_dims ends = th_op_reassociation(op);
  th_dims shape = th_collapse_shape(th_type_shape(th_op_operand_type(op, 0)), &ends);
  return th_refine_result(builder, op, th_type_refine(type, th_dims_ints(&shape)));
}

th_value *th_tensor_collapsed_size(th_builder *builder, th_op *collapse, int dimension) {
  th_context *context = th_op_context(collapse);
  th_value *source = th_op_operand(collapse, 0), *sizes[TH_MAX_RANK];
  th_dims ends = th_op_reassociation(collapse);
  th_affine *product = th_affine_get_constant(context, 1);
  int count = 0;
  for (int i = th_group_start(&ends, dimension); i < ends.at[dimension]; i++) {
    product = th_affine_get_binary(TH_AFFINE_MUL, product, th_affine_get_symbol(context, count));
    th_value *index = th_arith_index(builder, i);
    sizes[count++] = TH_BUILD(builder, .kind = TH_TENSOR_DIM, .operands = TH_VALUES(source, index),
                              .results = TH_TYPES(th_value_type(index)));
  }
  return th_affine_build(builder, TH_AFFINE_APPLY,
                         th_attr_get_affine_map(context, 0, count, TH_AFFINES(product)),
                         (th_values){sizes, count});
}

static const th_op_def ops[] = {
    {"reshape", TH_TENSOR_RESHAPE, TH_PURE, .operands = "source:tensor shape:sizes",
     .results = "result:tensor",
     .format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
     TH_RESULT_NAME("reshape"), .verify = verify_reshape, .fold = fold_reshape,
     .canonicalize = canonicalize_reshape},
    {"expand_shape", TH_TENSOR_EXPAND_SHAPE, TH_PURE,
     .operands = "source:ranked_tensor sizes*:index", .results = "result:ranked_tensor",
     .attributes = TH_EXPAND_ATTRIBUTES, .parse = th_parse_expand, .print = th_print_expand,
     TH_RESULT_NAME("expanded"), .verify = th_verify_reassociation, .fold = fold_regrouping,
     .canonicalize = canonicalize_expand, .bound = th_bound_size},
    {"collapse_shape", TH_TENSOR_COLLAPSE_SHAPE, TH_PURE, .operands = "source:ranked_tensor",
     .results = "result:ranked_tensor", .attributes = "reassociation:array",
     .format = TH_COLLAPSE_FORMAT, TH_RESULT_NAME("collapsed"), .verify = th_verify_reassociation,
     .fold = fold_regrouping, .canonicalize = canonicalize_collapse, .bound = th_bound_size},
};

void th_tensor_add_reshapes(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
