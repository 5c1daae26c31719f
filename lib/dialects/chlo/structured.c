// top_k, ragged_dot and scan.
#include "dialects/chlo/structured.h"

#include "dialects/hlo/family.h"

// ---- scan: the body takes a slice of each input and the carried values, and returns a slice of
// each output and the new carried values

// Checks input `index` against the body's argument, and against the `length` of the scan so far.
static bool check_scanned(th_op *op, int index, th_extent *length) {
  th_type *input = th_op_operand_type(op, index);
  int64_t dimension = th_op_int(op, "dimension", 0);
  th_extents shape;
  th_extents_of(input, &shape);
  if (!th_hlo_check_dimension(op, NULL, "dimension", dimension, shape.rank))
    return false;
  if (!th_sizes_agree(shape.at[dimension].size, length->size))
    return th_op_error(op, "has %s steps, which dimension %d of %s does not match",
                       th_hlo_number(op, length->size), (int)dimension, th_type_str(input));
  *length = th_extent_meet(*length, shape.at[dimension]);
  shape.rank--;
  for (int i = (int)dimension; i < shape.rank; i++)
    shape.at[i] = shape.at[i + 1];
  th_type *slice = th_extents_type(&shape, th_type_element(input), th_op_dialect(op));
  return th_hlo_check_types(op, NULL, "the body's slices",
                            TH_VALUES(th_block_argument(th_op_body(op, 0), index)),
                            TH_TYPES(slice));
}

static bool infer_stacked(th_op *op, th_inferred *results, th_type *slice, th_extent length) {
  int64_t dimension = th_op_int(op, "dimension", 0);
  th_extents shape;
  th_extents_of(slice, &shape);
  if (!th_hlo_check_dimension(op, NULL, "dimension", dimension, shape.rank + 1) ||
      !th_hlo_check_rank(op, shape.rank + 1))
    return false;
  for (int i = shape.rank++; i > dimension; i--)
    shape.at[i] = shape.at[i - 1];
  shape.at[dimension] = length;
  return th_hlo_infer_shape(op, results, &shape, th_type_element(slice));
}

static bool infer_scan(th_op *op, th_inferred *results) {
  int inputs = th_op_operand_group(op, 0).count;
  th_types carried = th_values_types(th_op_context(op), th_op_operand_group(op, 1));
  th_values returned = {0};
  if (!th_hlo_region_results(op, 0, &returned))
    return false;
  th_values arguments = th_block_arguments(th_op_body(op, 0));
  int outputs = returned.count - carried.count;
  if (arguments.count != inputs + carried.count || outputs < 0)
    return th_op_error(op, "its body must take %d values and return at least %d, not %d and %d",
                       inputs + carried.count, carried.count, arguments.count, returned.count);
  th_extent length = th_extent_sized(th_op_int(op, "scan_dim_size", TH_DYNAMIC));
  if (length.size < 0 && length.size != TH_DYNAMIC)
    return th_op_error(op, "scan_dim_size is negative: %s", th_hlo_number(op, length.size));
  for (int i = 0; i < inputs; i++)
    if (!check_scanned(op, i, &length))
      return false;
  if (carried.count &&
      (!th_hlo_check_types(op, NULL, "the body's carried arguments",
                           (th_values){arguments.at + inputs, carried.count}, carried) ||
       !th_hlo_check_types(op, NULL, "the body's carried results",
                           (th_values){returned.at + outputs, carried.count}, carried)))
    return false;
  for (int i = 0; i < outputs; i++)
    if (!infer_stacked(op, results, th_value_type(returned.at[i]), length))
      return false;
  for (int i = 0; i < carried.count; i++)
    th_inferred_add(results, carried.at[i]);
  return true;
}

static const th_op_def ops[] = {
    {"ragged_dot", TH_CHLO_RAGGED_DOT, TH_PURE,
     .operands = "lhs:tensor rhs:tensor group_sizes:integers", .results = "result:tensor",
     .attributes = "ragged_dot_dimension_numbers:ragged_dot_dims precision_config?:precisions",
     .infer = th_hlo_infer_ragged_dot},
    {"scan", TH_CHLO_SCAN, TH_HLO_REGIONS | TH_OPERAND_SEGMENTS,
     .operands = "inputs*:tensor inits*:tensor", .results = "results*:tensor",
     .attributes = "dimension:i64 scan_dim_size?:i64 is_reverse?:bool is_associative?:bool",
     .regions = "body",
     .format = "`(` $inputs `)` `inits` `(` $inits `)` `dimension` `=` $dimension "
               "attr-dict-with-keyword $body `:` functional-type(operands, results)",
     .infer = infer_scan},
    {"top_k", TH_CHLO_TOP_K, TH_PURE, .operands = "operand:any_rank",
     .results = "values:any_rank indices:any_rank", .attributes = "k:i64",
     .format = "`(` $operand `,` `k` `=` $k `)` attr-dict `:` type($operand) `->` "
               "`(` type($values) `,` type($indices) `)`",
     .name_result = th_hlo_name_result, .infer = th_hlo_infer_top_k},
};

void th_chlo_add_structured_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
