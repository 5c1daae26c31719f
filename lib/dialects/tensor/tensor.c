// The dialect itself, and the ops that make, cast, join and measure whole tensors. What the dialect
// has in common with memref is behind shaped.h, slice.h and reassociation.h.
#include "dialects/tensor/families.h"

#include <inttypes.h>

// ---- empty

static bool verify_empty(th_op *op) { return th_verify_dynamic_sizes(op, th_op_operands(op)); }

static bool canonicalize_empty(th_builder *builder, th_op *op) {
  return th_fold_dynamic_sizes(builder, op, 0);
}

// ---- dim

static bool canonicalize_dim(th_builder *builder, th_op *op) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  th_value *index = th_op_operand(op, 1);
  int64_t dimension;
  if (th_op_kind(definer) == TH_TENSOR_COLLAPSE_SHAPE)
    return th_arith_match_int(index, &dimension) && dimension >= 0 &&
           dimension < th_type_rank(th_op_operand_type(op, 0)) &&
           th_replace(op, th_tensor_collapsed_size(builder, definer, (int)dimension));
  if (th_op_kind(definer) != TH_TENSOR_RESHAPE)
    return th_forward_dim(op);
  // Inside a loop the dim may be an affine symbol, and an extracted size is none.
  if (th_block_region(th_op_block(op)) != th_block_region(th_op_block(definer)))
    return false;
  th_value *size = TH_BUILD(builder, .kind = TH_TENSOR_EXTRACT,
                            .operands = TH_VALUES(th_op_operand(definer, 1), index));
  if (th_value_type(size) != th_value_type(index))
    size = th_arith_cast(builder, TH_ARITH_INDEX_CAST, size, th_value_type(index));
  return th_replace(op, size);
}

// ---- cast and bitcast

// cast(empty(%n)) to 4xf32  =>  empty() : 4xf32, and likewise for a slice or a pad. The sizes are
// known only where the cast runs, so the op is made again there.
static bool absorb_cast(th_builder *builder, th_op *op) {
  th_value *source = th_op_operand(op, 0);
  th_op *definer = th_value_op(source);
  th_type *from = th_value_type(source), *to = th_op_result_type(op, 0);
  int kind = th_op_kind(definer);
  if ((kind != TH_TENSOR_EMPTY && kind != TH_TENSOR_EXTRACT_SLICE && kind != TH_TENSOR_PAD) ||
      th_type_rank(to) < 0 || !th_value_only_user(source) || !th_op_is_pure(definer))
    return false;
  th_dims shape = th_dims_from(th_type_shape(to));
  if (!th_merge_shape(&shape, th_type_shape(from)) || th_type_encoding(from) ||
      th_type_with_shape(from, th_dims_ints(&shape)) != to)
    return false;

  th_op *copy = th_op_clone(builder, definer, NULL);
  if (kind == TH_TENSOR_EMPTY) {
    th_mixed_list sizes = th_mixed_join(th_type_shape(from), th_op_operands(copy));
    for (int i = 0; i < shape.count; i++)
      if (shape.at[i] != TH_DYNAMIC)
        sizes.at[i] = (th_mixed){NULL, shape.at[i]};
    th_op_set_mixed(copy, NULL, 0, &sizes);
  } else if (kind == TH_TENSOR_EXTRACT_SLICE) {
    th_slice slice = th_op_slice(copy);
    th_dims kept = th_slice_kept_dims(copy);
    for (int i = 0; i < shape.count; i++)
      if (shape.at[i] != TH_DYNAMIC)
        slice.sizes.at[kept.at[i]] = (th_mixed){NULL, shape.at[i]};
    th_op_set_slice(copy, &slice);
  }
  th_value_set_type(th_op_result(copy, 0), to);
  return th_replace(op, th_op_result(copy, 0));
}

static bool canonicalize_cast(th_builder *builder, th_op *op) {
  return th_merge_casts(builder, op) || absorb_cast(builder, op);
}

static int bits_in(th_type *tensor) {
  th_type *element = th_type_element(tensor);
  th_type_class kind = th_type_kind(element);
  return kind == TH_TYPE_INTEGER || kind == TH_TYPE_FLOAT ? th_type_width(element) : 0;
}

static bool verify_bitcast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  return (bits_in(from) && bits_in(from) == bits_in(to) && th_shapes_compatible(from, to)) ||
         th_op_error(op, "needs one shape, and integers or floats of one width, but casts %s to %s",
                     th_type_str(from), th_type_str(to));
}

// bitcast(bitcast(x))  =>  bitcast(x)
static bool merge_bitcasts(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(inner) != TH_TENSOR_BITCAST ||
      !th_shapes_compatible(th_op_operand_type(inner, 0), th_op_result_type(op, 0)))
    return false;
  th_op_set_operand(op, 0, th_op_operand(inner, 0));
  return true;
}

// ---- concat

static bool verify_concat(th_op *op) {
  th_type *result = th_op_result_type(op, 0);
  th_values inputs = th_op_operands(op);
  int64_t axis = th_op_int(op, "dim", 0), total = 0;
  if (!inputs.count)
    return th_op_error(op, "needs at least one input");
  if (axis < 0 || axis >= th_type_rank(result))
    return th_op_error(op, "needs 'dim' to be a dimension of %s, but it is %" PRId64,
                       th_type_str(result), axis);
  th_dims shape = th_dims_from(th_type_shape(result));
  for (int i = 0; i < inputs.count; i++) {
    th_type *input = th_value_type(inputs.at[i]);
    if (!th_verify_same_elements(op, input, result))
      return false;
    shape.at[axis] = TH_DYNAMIC;
    if (th_type_rank(input) != shape.count || !th_merge_shape(&shape, th_type_shape(input)))
      return th_op_error(op, "needs its inputs and result to agree but in dimension %d, unlike %s",
                         (int)axis, th_type_str(input));
    if (total == TH_DYNAMIC || shape.at[axis] == TH_DYNAMIC ||
        !th_checked_add(total, shape.at[axis], &total))
      total = TH_DYNAMIC;
  }
  int64_t stated = th_type_dim(result, (int)axis);
  return total == TH_DYNAMIC || stated == TH_DYNAMIC || total == stated ||
         th_op_error(op, "joins inputs to a size of %" PRId64 ", but yields %s", total,
                     th_type_str(result));
}

// concat(x)  =>  cast(x)
static bool drop_lone_concat(th_builder *builder, th_op *op) {
  return th_op_operands(op).count == 1 &&
         th_replace(op, th_cast_to(builder, th_op_operand(op, 0), th_op_result_type(op, 0)));
}

#define CONVERSION "$source attr-dict `:` type($source) `to` type($result)"

static const th_op_def ops[] = {
    {"empty", TH_TENSOR_EMPTY, TH_PURE, .operands = "sizes*:index",
     .results = "result:ranked_tensor", .format = "`(` $sizes `)` attr-dict `:` type($result)",
     .verify = verify_empty, .canonicalize = canonicalize_empty, .bound = th_bound_size},
    {"cast", TH_TENSOR_CAST, TH_PURE, .operands = "source:tensor", .results = "result:tensor",
     .format = CONVERSION, TH_RESULT_NAME("cast"), .verify = th_verify_cast, .fold = th_fold_cast,
     .canonicalize = canonicalize_cast, .bound = th_bound_size},
    {"bitcast", TH_TENSOR_BITCAST, TH_PURE, .operands = "source:tensor", .results = "result:tensor",
     .format = CONVERSION, .verify = verify_bitcast, .fold = th_fold_cast,
     .canonicalize = merge_bitcasts, .bound = th_bound_size},
    {"concat", TH_TENSOR_CONCAT, TH_PURE, .operands = "inputs*:ranked_tensor",
     .results = "result:ranked_tensor", .attributes = "dim:i64",
     .format = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
     TH_RESULT_NAME("concat"), .verify = verify_concat, .canonicalize = drop_lone_concat,
     .bound = th_bound_size},
    {"dim", TH_TENSOR_DIM, TH_PURE, .operands = "source:tensor index:index",
     .results = "result:index", .format = "attr-dict $source `,` $index `:` type($source)",
     TH_RESULT_NAME("dim"), .verify = th_verify_dim, .fold = th_fold_dim,
     .canonicalize = canonicalize_dim, .bound = th_bound_dim, .may_trap = th_dim_may_trap},
    {"rank", TH_TENSOR_RANK, TH_PURE, .operands = "source:tensor", .results = "result:index",
     .format = "$source attr-dict `:` type($source)", TH_RESULT_NAME("rank"), .fold = th_fold_rank,
     .bound = th_bound_rank},
};

static void load(th_dialect *dialect) {
  th_shaped_add_constraints(dialect);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_tensor_add_elements(dialect);
  th_tensor_add_pad(dialect);
  th_tensor_add_pack(dialect);
  th_tensor_add_reshapes(dialect);
  th_tensor_add_slicing(dialect);
}

const th_dialect_def th_tensor_dialect = {"tensor", TH_KINDS_TENSOR, .load = load,
                                          .create_constant = th_arith_create_constant};
