// The three batch normalization ops. Each takes a tensor, then vectors with a number for each
// feature.
#include "dialects/hlo/family.h"

static const char *rule(th_op *op, int number) {
  return th_context_format(th_op_context(op), "%s_c%d", th_op_definition(op)->name, number);
}

static bool infer_batch_norm(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  bool is_gradient = th_op_kind(op) == TH_HLO_BATCH_NORM_GRAD;
  int count = th_op_operands(op).count;
  int64_t feature = th_op_int(op, "feature_index", 0);
  if (!th_hlo_check_dimension(op, rule(op, 1), "feature_index", feature, th_type_rank(operand)))
    return false;
  th_extents features = {1, {th_extent_of(operand, (int)feature)}};
  th_type *vector = th_extents_type(&features, th_type_element(operand), th_op_dialect(op));
  for (int i = 1; i < count; i++) {
    th_type *type = th_op_operand_type(op, i);
    bool is_vector = !is_gradient || i < count - 1;
    int shape_rule = !is_gradient ? 2 + i : !is_vector ? 3 : i == 1 ? 5 : 4;
    if (!th_hlo_check_elements(op, rule(op, 2), operand, type) ||
        !th_hlo_check_shapes(op, rule(op, shape_rule), type, is_vector ? vector : operand))
      return false;
    vector = is_vector ? th_hlo_refine_type(vector, type) : vector;
  }
  th_inferred_add(results, operand);
  for (int i = 0; i < 2 && th_op_kind(op) != TH_HLO_BATCH_NORM_INFERENCE; i++)
    th_inferred_add(results, vector);
  return true;
}

#define SHARED .attributes = "epsilon:float feature_index:i64", .infer = infer_batch_norm

static const th_op_def ops[] = {
    {"batch_norm_grad", TH_HLO_BATCH_NORM_GRAD, TH_PURE,
     .operands = "operand:reals scale:reals mean:reals variance:reals grad_output:reals",
     .results = "grad_operand:reals grad_scale:reals grad_offset:reals",
     .name_result = th_hlo_name_result, SHARED},
    {"batch_norm_inference", TH_HLO_BATCH_NORM_INFERENCE, TH_PURE,
     .operands = "operand:reals scale:reals offset:reals mean:reals variance:reals",
     .results = "result:reals", SHARED},
    {"batch_norm_training", TH_HLO_BATCH_NORM_TRAINING, TH_PURE,
     .operands = "operand:reals scale:reals offset:reals",
     .results = "output:reals batch_mean:reals batch_var:reals", .name_result = th_hlo_name_result,
     SHARED},
};

void th_hlo_add_normalization_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
