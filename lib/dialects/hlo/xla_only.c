// The ops that MHLO has from XLA, and that StableHLO lacks.
#include "dialects/hlo/family.h"

static bool infer_first_type(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_op_operand_type(op, 0));
}

static bool check_layout(th_op *op, const char *name, th_type *type) {
  th_ints layout = th_op_ints(op, name);
  return !th_op_attr(op, name) ||
         (th_hlo_check_length(op, NULL, name, layout, th_type_rank(type)) &&
          th_hlo_check_dims(op, NULL, NULL, name, layout, th_type_rank(type)));
}

static bool verify_bitcast(th_op *op) {
  return check_layout(op, "source_layout", th_op_operand_type(op, 0)) &&
         check_layout(op, "result_layout", th_op_result_type(op, 0));
}

static bool infer_fusion(th_op *op, th_inferred *results) {
  th_values returned = {0};
  if (!th_hlo_region_results(op, 0, &returned) ||
      !th_hlo_check_types(op, NULL, "the body's arguments", th_block_arguments(th_op_body(op, 0)),
                          th_values_types(th_op_context(op), th_op_operands(op))))
    return false;
  for (int i = 0; i < returned.count; i++)
    th_inferred_add(results, th_value_type(returned.at[i]));
  return true;
}

static bool infer_rng_state(th_op *op, th_inferred *results) {
  th_type *word = th_type_get_integer(th_op_context(op), 64, TH_UNSIGNED);
  return th_inferred_add(results, th_type_get_tensor(TH_INTS(2), word));
}

static bool verify_stochastic_convert(th_op *op) {
  th_type *operand = th_op_operand_type(op, 0), *random = th_op_operand_type(op, 1);
  if (!th_type_is_unsigned(th_type_element(random)) ||
      th_hlo_element_width(random) != th_hlo_element_width(operand))
    return th_op_error(op, "needs unsigned random numbers as wide as the elements of %s, not %s",
                       th_type_str(operand), th_type_str(random));
  return th_hlo_check_shapes(op, NULL, operand, random) &&
         th_hlo_check_shapes(op, NULL, operand, th_op_result_type(op, 0));
}

#define FUNCTION(type)                                                                             \
  TH_PURE, .operands = "operand:" type, .results = "result:tensor",                                \
           .format = "$operand" TH_HLO_ONE_TYPE, .infer = infer_first_type

static const th_op_def ops[] = {
    {"acos", TH_MHLO_ACOS, FUNCTION("float_or_complex")},
    {"acosh", TH_MHLO_ACOSH, FUNCTION("float_or_complex")},
    {"asin", TH_MHLO_ASIN, FUNCTION("float_or_complex")},
    {"asinh", TH_MHLO_ASINH, FUNCTION("float_or_complex")},
    {"atanh", TH_MHLO_ATANH, FUNCTION("float_or_complex")},
    {"cosh", TH_MHLO_COSH, FUNCTION("float_or_complex")},
    {"erf", TH_MHLO_ERF, FUNCTION("reals")},
    {"sinh", TH_MHLO_SINH, FUNCTION("float_or_complex")},

    {"add_dependency", TH_MHLO_ADD_DEPENDENCY, TH_PURE,
     .operands = "operand:tensor_or_token token:token", .results = "output:tensor_or_token",
     .format = "operands" TH_HLO_SIGNATURE, .infer = infer_first_type},
    {"bitcast", TH_MHLO_BITCAST, TH_PURE, .operands = "operand:tensor", .results = "result:tensor",
     .attributes = "source_layout?:layout result_layout?:layout",
     .format = "operands" TH_HLO_SIGNATURE, .verify = verify_bitcast},
    {"domain", TH_MHLO_DOMAIN, TH_PURE, .operands = "operand:tensor_or_token",
     .results = "result:tensor_or_token",
     .attributes = "kind:domain_kind entry_metadata:string exit_metadata:string",
     .infer = infer_first_type},
    {"fusion", TH_MHLO_FUSION, TH_HLO_REGIONS, .operands = "inputs*:tensor_or_token",
     .results = "results*:value",
     .attributes = "fusion_kind?:fusion_kind output_operand_aliases?:aliases",
     .regions = "fused_computation", .infer = infer_fusion},
    {"ragged_dot", TH_MHLO_RAGGED_DOT, TH_PURE,
     .operands = "lhs:tensor rhs:tensor group_sizes:integers", .results = "result:tensor",
     .attributes =
         "ragged_dot_dimension_numbers:nested_ragged_dot_dims precision_config?:precisions",
     .infer = th_hlo_infer_ragged_dot},
    {"stochastic_convert", TH_MHLO_STOCHASTIC_CONVERT, TH_PURE,
     .operands = "operand:reals random:integers", .results = "result:tensor",
     .verify = verify_stochastic_convert},
    {"topk", TH_MHLO_TOPK, TH_PURE, .operands = "operand:tensor",
     .results = "values:tensor indices:tensor", .attributes = "k:i64 largest?:bool",
     .format = "`(` $operand `,` `k` `=` $k (`,` `largest` `=` $largest^)? `)` attr-dict `:` "
               "type($operand) `->` `(` type($values) `,` type($indices) `)`",
     .name_result = th_hlo_name_result, .infer = th_hlo_infer_top_k},
    {"xla.rng_get_and_update_state", TH_MHLO_RNG_STATE, 0, .results = "state:tensor",
     .attributes = "delta:i64", .format = "attr-dict", .infer = infer_rng_state},
};

void th_hlo_add_xla_only_ops(th_dialect *dialect) {
  if (th_hlo_spelling_of(dialect) == TH_SPELLING_MHLO)
    th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
