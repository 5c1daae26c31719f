// The ops that quantize and dequantize, and the rules that other ops have for quantized operands.
#include "dialects/hlo/family.h"
#include "dialects/quant/quant.h"

// ---- Other ops' rules

bool th_hlo_verify_quantized_add(th_op *op) {
  th_type *types[] = {th_op_operand_type(op, 0), th_op_operand_type(op, 1),
                      th_op_result_type(op, 0)};
  th_quantization result, addend;
  bool has_axis = false;
  for (int i = 0; i < 2; i++) {
    const char *rule = NULL, *what = NULL;
    if (!th_quantization_of(types[i], &addend) || !th_quantization_of(types[2], &result))
      rule = "add_c2", what = "being quantized";
    else if (addend.storage != result.storage)
      rule = "add_c3", what = "storage type";
    else if (addend.expressed != result.expressed)
      rule = "add_c4", what = "expressed type";
    else if (addend.dimension >= 0 && addend.dimension != result.dimension)
      rule = i ? "add_c7" : "add_c6", what = "quantized dimension";
    if (rule)
      return th_hlo_fail(op, rule, "the operand %s and the result %s differ in %s",
                         th_type_str(types[i]), th_type_str(types[2]), what);
    has_axis |= addend.dimension >= 0;
  }
  return has_axis || result.dimension < 0 ||
         th_hlo_fail(op, "add_c5", "the result %s is quantized per axis, but no operand is",
                     th_type_str(types[2]));
}

// Whether each slice of `to` has the parameters of the slice of `from` that it comes from.
static bool keeps_parameters(const th_quantization *from, const th_quantization *to) {
  int count = from->zero_points.count;
  bool keeps = count == 1 || count == to->zero_points.count;
  for (int i = 0; keeps && i < to->zero_points.count; i++)
    keeps = to->zero_points.at[i] == from->zero_points.at[i % count] &&
            th_attr_float_at(to->scales, i) == th_attr_float_at(from->scales, i % count);
  return keeps;
}

bool th_hlo_check_moved_elements(th_op *op, const char *rule, th_ints result_dimensions) {
  th_type *operand = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  th_quantization from, to;
  if (!th_hlo_check_elements(op, rule, operand, result))
    return false;
  if (!th_quantization_of(operand, &from) || !th_quantization_of(result, &to))
    return true;
  if (from.dimension >= 0 && result_dimensions.count &&
      result_dimensions.at[from.dimension] != to.dimension)
    return th_hlo_fail(op, rule, "moves the quantized dimension %d to %d, but the result has %d",
                       (int)from.dimension, (int)result_dimensions.at[from.dimension],
                       (int)to.dimension);
  return keeps_parameters(&from, &to) ||
         th_hlo_fail(op, rule, "%s and %s differ in their scales or zero points",
                     th_type_str(operand), th_type_str(result));
}

bool th_hlo_check_quantized_reshape(th_op *op) {
  th_type *operand = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  th_quantization from, to;
  if (!th_quantization_of(operand, &from) || !th_quantization_of(result, &to) || from.dimension < 0)
    return true;
  int64_t before = th_ints_product((th_ints){th_type_shape(operand).at, (int)from.dimension});
  int64_t after = th_ints_product((th_ints){th_type_shape(result).at, (int)to.dimension});
  return (from.zero_points.count == to.zero_points.count &&
          (before == after || before < 0 || after < 0)) ||
         th_hlo_fail(op, "reshape_c3", "reshaping %s to %s mixes up the quantized dimension",
                     th_type_str(operand), th_type_str(result));
}

bool th_hlo_check_quantized_product(th_op *op) {
  static const char *const dot_rules[] = {"dot_general_c14", "dot_general_c17", "dot_general_c18",
                                          "dot_general_c19", "dot_general_c20"};
  static const char *const conv_rules[] = {"convolution_c28", "convolution_c31", "convolution_c32",
                                           "convolution_c33", "convolution_c34"};
  const char *const *rules = th_op_kind(op) == TH_HLO_DOT_GENERAL ? dot_rules : conv_rules;
  th_type *types[] = {th_op_operand_type(op, 0), th_op_operand_type(op, 1),
                      th_op_result_type(op, 0)};
  th_quantization lhs, rhs, result;
  bool has_lhs = th_quantization_of(types[0], &lhs), has_rhs = th_quantization_of(types[1], &rhs);
  bool has_result = th_quantization_of(types[2], &result);
  const char *rule = NULL, *need = NULL;
  if (!has_lhs && !has_rhs && !has_result)
    return true;
  if (!has_rhs || has_lhs != has_result)
    rule = rules[0], need = "rhs alone, or all three, to be quantized";
  else if (has_lhs && lhs.storage != rhs.storage)
    rule = rules[1], need = "the operands to have one storage type";
  else if (has_lhs && (lhs.expressed != rhs.expressed || lhs.expressed != result.expressed))
    rule = rules[2], need = "one expressed type";
  else if (has_lhs && rhs.dimension < 0 && result.dimension >= 0)
    rule = rules[3], need = "rhs to be quantized per axis where the result is";
  else if (!has_lhs && (th_type_element(types[0]) != rhs.expressed ||
                        th_type_element(types[2]) != rhs.expressed))
    rule = rules[4], need = "lhs and the result to have the expressed type of rhs";
  return !rule || th_hlo_fail(op, rule, "needs %s, but has the types %s", need,
                              th_types_str(th_op_context(op), (th_types){types, TH_COUNT(types)}));
}

// ---- The ops

static th_type *expressed_type(th_type *type) {
  th_quantization quantization;
  return th_quantization_of(type, &quantization) ? quantization.expressed : th_type_element(type);
}

static bool infer_dequantize(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  return th_inferred_add(results, th_type_with_element(operand, expressed_type(operand)));
}

static bool infer_quantize(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *stated = th_hlo_stated_type(op);
  if (stated && expressed_type(operand) != expressed_type(stated))
    return th_hlo_fail(op, "uniform_quantize_c2", "the result must express %s, but is %s",
                       th_type_str(expressed_type(operand)), th_type_str(stated));
  return stated && th_inferred_add(results, th_type_with_element(operand, th_type_element(stated)));
}

static const th_op_def ops[] = {
    {"uniform_dequantize", TH_HLO_UNIFORM_DEQUANTIZE, TH_PURE, .operands = "operand:quantized",
     .results = "result:reals", .format = "$operand" TH_HLO_ONE_TYPE, .infer = infer_dequantize},
    {"uniform_quantize", TH_HLO_UNIFORM_QUANTIZE, TH_PURE, .operands = "operand:quantizable",
     .results = "result:quantized", .format = "$operand" TH_HLO_ONE_TYPE, .infer = infer_quantize},
};

void th_hlo_add_quantization_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
