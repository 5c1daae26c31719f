// sort, which orders several tensors together along one dimension, and the rules of top_k.
#include "dialects/hlo/family.h"

static bool infer_sort(th_op *op, th_inferred *results) {
  th_values inputs = th_op_operands(op);
  th_type *common = th_hlo_common_shape(op, "sort_c3", inputs);
  if (!common)
    return false;
  int64_t dimension = th_op_int(op, "dimension", -1);
  int rank = th_type_rank(common);
  if (dimension < -rank || dimension >= rank)
    return th_hlo_fail(op, "sort_c4", "dimension is %s, which is outside [%d, %d)",
                       th_hlo_number(op, dimension), -rank, rank);
  if (!th_hlo_check_predicate(op, "sort_c5", 0, th_hlo_scalar_types(op, 2)))
    return false;
  for (int i = 0; i < inputs.count; i++)
    th_inferred_add(results, th_hlo_refine_type(th_value_type(inputs.at[i]), common));
  return true;
}

bool th_hlo_infer_top_k(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  th_type *i32 = th_type_get_int(th_op_context(op), 32);
  if (th_type_rank(operand) < 0)
    return th_inferred_add(results, operand) &&
           th_inferred_add(results, th_type_with_element(operand, i32));
  int64_t k = th_op_int(op, "k", 0);
  th_extents shape;
  th_extents_of(operand, &shape);
  if (!shape.rank)
    return th_op_error(op, "needs an operand of rank 1 or more, not %s", th_type_str(operand));
  int64_t *length = th_extent_known(&shape.at[shape.rank - 1]);
  if (k < 0 || (length && k > *length))
    return th_op_error(op, "cannot take k = %s elements from each row of %s", th_hlo_number(op, k),
                       th_type_str(operand));
  shape.at[shape.rank - 1] = th_extent_sized(k);
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand)) &&
         th_hlo_infer_shape(op, results, &shape, i32);
}

static const th_op_def ops[] = {
    {"sort", TH_HLO_SORT, TH_HLO_REGIONS, .operands = "inputs*:tensor",
     .results = "results*:tensor", .attributes = "dimension?:i64 is_stable?:bool",
     .regions = "comparator", .infer = infer_sort},
};

void th_hlo_add_sort_ops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
