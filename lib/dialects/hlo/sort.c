// sort, which orders several tensors together along one dimension.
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

static const th_op_def ops[] = {
    {"sort", TH_HLO_SORT, TH_HLO_REGIONS, .operands = "inputs*:tensor",
     .results = "results*:tensor", .attributes = "dimension?:i64 is_stable?:bool",
     .regions = "comparator", .infer = infer_sort},
};

void th_hlo_add_sort_ops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
