// extract_slice, insert_slice and parallel_insert_slice.
#include "dialects/tensor/families.h"

#include <string.h>

// The shape of a slice that has these dimensions of its whole.
static th_dims kept_shape(const th_slice *slice, const th_dims *kept) {
  th_dims sizes = th_mixed_constants(&slice->sizes);
  return th_dims_pick(th_dims_ints(&sizes), th_dims_ints(kept));
}

// ---- extract_slice

static bool fold_extract(th_op *op, th_folded *result) {
  th_value *source = th_op_operand(op, 0);
  th_op *insert = th_value_op(source);
  if (th_op_kind(insert) == TH_TENSOR_INSERT_SLICE && th_slices_equal(op, insert))
    source = th_op_operand(insert, 0);
  else if (!th_slice_is_whole(op))
    return th_tensor_fold_splat(op, result);
  return th_value_type(source) == th_op_result_type(op, 0) && th_fold_to_value(result, source);
}

static bool canonicalize_extract(th_builder *builder, th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  th_slice slice = th_op_slice(op);
  if (th_type_encoding(type) || !th_slice_fold(&slice))
    return th_uncast_operand(op, 0);
  th_dims kept = th_slice_kept_dims(op), shape = kept_shape(&slice, &kept);
  th_op_set_slice(op, &slice);
  return th_refine_result(builder, op, th_type_refine(type, th_dims_ints(&shape)));
}

// ---- insert_slice

static bool infer_insert(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_op_operand_type(op, 1));
}

static bool fold_insert(th_op *op, th_folded *result) {
  th_value *source = th_op_operand(op, 0), *destination = th_op_operand(op, 1);
  th_op *extract = th_value_op(source);
  if (th_value_type(source) == th_value_type(destination) && th_slice_is_whole(op))
    return th_fold_to_value(result, source);
  bool puts_back = th_op_kind(extract) == TH_TENSOR_EXTRACT_SLICE &&
                   th_op_operand(extract, 0) == destination && th_slices_equal(op, extract);
  return (puts_back || th_ints_find(th_op_ints(op, "static_sizes"), 0) >= 0) &&
         th_fold_to_value(result, destination);
}

// The sizes and the type of what is inserted each take what the other knows.
static bool refine_inserted(th_builder *builder, th_op *op) {
  th_value *source = th_uncast(th_op_operand(op, 0));
  th_type *type = th_value_type(source);
  th_slice slice = th_op_slice(op);
  if ((!th_slice_fold(&slice) && source == th_op_operand(op, 0)) || th_type_encoding(type))
    return false;
  th_dims kept = th_slice_kept_dims(op), shape = kept_shape(&slice, &kept);
  if (!th_merge_shape(&shape, th_type_shape(type)))
    return false;
  for (int i = 0; i < kept.count; i++)
    if (shape.at[i] != TH_DYNAMIC)
      slice.sizes.at[kept.at[i]] = (th_mixed){NULL, shape.at[i]};
  th_op_set_slice(op, &slice);
  th_op_set_operand(op, 0, th_cast_to(builder, source, th_type_refine(type, th_dims_ints(&shape))));
  return true;
}

static bool canonicalize_insert(th_builder *builder, th_op *op) {
  th_op *earlier = th_value_op(th_op_operand(op, 1));
  if (th_op_kind(earlier) == TH_TENSOR_INSERT_SLICE && th_slices_equal(op, earlier)) {
    th_op_set_operand(op, 1, th_op_operand(earlier, 1));
    return true;
  }
  return refine_inserted(builder, op) ||
         (th_uncast_operand(op, 1) && th_refine_result(builder, op, th_op_operand_type(op, 1)));
}

// ---- parallel_insert_slice

static bool verify_parallel_insert(th_op *op) {
  th_op *parent = th_op_parent(op);
  if (!parent || strcmp(th_op_name(parent), "scf.forall.in_parallel") != 0)
    return th_op_error(op, "must be in an 'scf.forall.in_parallel'");
  return th_verify_slice(op);
}

// Its parent may hold nothing but inserts, so a cast goes before that.
static bool canonicalize_parallel_insert(th_builder *builder, th_op *op) {
  th_builder_set_place(builder, th_before(th_op_parent(op)));
  return refine_inserted(builder, op);
}

#define SLICE .attributes = TH_SLICE_ATTRIBUTES, .parse = th_parse_slice, .print = th_print_slice
#define INSERT_OPERANDS "source:ranked_tensor destination:ranked_tensor " TH_SLICE_LISTS

static const th_op_def ops[] = {
    {"extract_slice", TH_TENSOR_EXTRACT_SLICE, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = "source:ranked_tensor " TH_SLICE_LISTS, .results = "result:ranked_tensor", SLICE,
     TH_RESULT_NAME("extracted_slice"), .verify = th_verify_slice, .fold = fold_extract,
     .canonicalize = canonicalize_extract, .bound = th_bound_size},
    {"insert_slice", TH_TENSOR_INSERT_SLICE, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = INSERT_OPERANDS, .results = "result", SLICE, TH_RESULT_NAME("inserted_slice"),
     .infer = infer_insert, .verify = th_verify_slice, .fold = fold_insert,
     .canonicalize = canonicalize_insert, .bound = th_bound_size},
    {"parallel_insert_slice", TH_TENSOR_PARALLEL_INSERT_SLICE, TH_OPERAND_SEGMENTS,
     .operands = INSERT_OPERANDS, SLICE, .verify = verify_parallel_insert,
     .canonicalize = canonicalize_parallel_insert},
};

void th_tensor_add_slicing(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
