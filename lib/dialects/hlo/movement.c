// The ops that make a tensor, or rearrange the elements of one.
#include "dialects/hlo/family.h"
#include "dialects/quant/quant.h"

// ---- constant and iota

static const char *name_constant(th_op *op, int index) {
  if (th_hlo_spelling_of(th_op_dialect(op)) != TH_SPELLING_STABLEHLO)
    return NULL;
  return th_type_kind(th_type_element(th_op_result_type(op, index))) == TH_TYPE_INTEGER ? "c"
                                                                                        : "cst";
}

static bool infer_constant(th_op *op, th_inferred *results) {
  th_type *type = th_attr_type(th_op_attr(op, "value"));
  th_quantization quantization;
  if (th_op_results(op).count && th_quantization_of(th_op_result_type(op, 0), &quantization)) {
    // The literal of a quantized constant holds the stored integers.
    th_type *element = th_type_element(type);
    if (element == quantization.storage ||
        th_type_is_int(element, th_type_width(quantization.storage)))
      type = th_type_with_element(type, th_type_element(th_op_result_type(op, 0)));
  }
  return th_inferred_add(results, type);
}

static bool verify_iota(th_op *op) {
  return th_hlo_check_dimension(op, "iota_c1", "iota_dimension", th_op_int(op, "iota_dimension", 0),
                                th_type_rank(th_op_result_type(op, 0)));
}

// ---- Broadcasts and reshapes

static bool infer_leading_broadcast(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  th_ints sizes = th_op_ints(op, "broadcast_sizes");
  if (!th_hlo_check_at_least(op, NULL, "broadcast_sizes", sizes, 0) ||
      !th_hlo_check_rank(op, sizes.count + th_type_rank(operand)))
    return false;
  th_extents shape;
  shape.rank = sizes.count + th_type_rank(operand);
  for (int i = 0; i < shape.rank; i++)
    shape.at[i] =
        i < sizes.count ? th_extent_sized(sizes.at[i]) : th_extent_of(operand, i - sizes.count);
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

bool th_hlo_verify_broadcast(th_op *op) {
  th_type *operand = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  const char *name = "broadcast_dimensions";
  th_ints dims = th_op_ints(op, name);
  if (!th_hlo_check_length(op, "broadcast_in_dim_c2", name, dims, th_type_rank(operand)) ||
      !th_hlo_check_dims(op, "broadcast_in_dim_c3", "broadcast_in_dim_c4", name, dims,
                         th_type_rank(result)))
    return false;
  for (int i = 0; i < dims.count; i++) {
    int64_t from = th_type_dim(operand, i), to = th_type_dim(result, (int)dims.at[i]);
    if (from != 1 && !th_sizes_agree(from, to))
      return th_hlo_fail(op, "broadcast_in_dim_c5",
                         "cannot broadcast dimension %d of %s to dimension %d of %s", i,
                         th_type_str(operand), (int)dims.at[i], th_type_str(result));
  }
  return th_hlo_check_moved_elements(op, "broadcast_in_dim_c1", dims);
}

bool th_hlo_verify_reshape(th_op *op) {
  th_type *operand = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  if (th_type_is_static(operand) && th_type_is_static(result) &&
      th_type_count(operand) != th_type_count(result))
    return th_hlo_fail(op, "reshape_c2", "%s and %s differ in their number of elements",
                       th_type_str(operand), th_type_str(result));
  return th_hlo_check_moved_elements(op, "reshape_c1", (th_ints){0}) &&
         th_hlo_check_quantized_reshape(op);
}

// ---- transpose and reverse

static bool infer_transpose(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  th_ints permutation = th_op_ints(op, "permutation");
  th_extents shape;
  shape.rank = th_type_rank(operand);
  if (!th_hlo_check_length(op, "transpose_c2", "permutation", permutation, shape.rank) ||
      !th_hlo_check_dims(op, "transpose_c2", "transpose_c2", "permutation", permutation,
                         shape.rank))
    return false;
  for (int i = 0; i < shape.rank; i++)
    shape.at[i] = th_extent_of(operand, (int)permutation.at[i]);
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

static bool verify_transpose(th_op *op) {
  th_dims inverse = th_dims_invert(th_op_ints(op, "permutation"));
  return th_hlo_check_moved_elements(op, "transpose_c1", th_dims_ints(&inverse));
}

static bool infer_reverse(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  return th_hlo_check_dims(op, "reverse_c3", "reverse_c2", "dimensions",
                           th_op_ints(op, "dimensions"), th_type_rank(operand)) &&
         th_inferred_add(results, operand);
}

// ---- concatenate and pad

static bool append_extent(th_op *op, th_extent *total, th_extent more) {
  int64_t *a = th_extent_known(total), *b = th_extent_known(&more), sum = TH_DYNAMIC;
  if (a && b && !th_checked_add(*a, *b, &sum))
    return th_op_error(op, "would give a dimension that is too large");
  bool is_static = total->size != TH_DYNAMIC && more.size != TH_DYNAMIC;
  *total = is_static ? th_extent_sized(sum) : (th_extent){TH_DYNAMIC, sum};
  return true;
}

static bool infer_concatenate(th_op *op, th_inferred *results) {
  if (!th_op_operands(op).count)
    return th_hlo_fail(op, "concatenate_c3", "needs at least one input");
  th_type *first = th_op_operand_type(op, 0);
  int64_t dimension = th_op_int(op, "dimension", 0);
  th_extents shape;
  th_extents_of(first, &shape);
  if (!th_hlo_check_dimension(op, "concatenate_c4", "dimension", dimension, shape.rank))
    return false;
  for (int i = 1; i < th_op_operands(op).count; i++) {
    th_type *input = th_op_operand_type(op, i);
    bool fits = th_type_rank(input) == shape.rank;
    for (int d = 0; fits && d < shape.rank; d++)
      if (d != dimension) {
        fits = th_sizes_agree(shape.at[d].size, th_type_dim(input, d));
        shape.at[d] = th_extent_meet(shape.at[d], th_extent_of(input, d));
      }
    if (!fits)
      return th_hlo_fail(op, "concatenate_c2",
                         "input #%d is %s, which cannot join %s along dimension %d", i,
                         th_type_str(input), th_type_str(first), (int)dimension);
    if (!th_hlo_check_elements(op, "concatenate_c1", first, input) ||
        !append_extent(op, &shape.at[dimension], th_extent_of(input, (int)dimension)))
      return false;
  }
  return th_hlo_infer_shape(op, results, &shape, th_type_element(first));
}

bool th_hlo_infer_pad(th_op *op, th_inferred *results, th_ints low, th_ints high,
                      th_ints interior) {
  th_type *operand = th_op_operand_type(op, 0);
  th_extents shape;
  th_extents_of(operand, &shape);
  if (!th_hlo_check_elements(op, "pad_c1", operand, th_op_operand_type(op, 1)) ||
      !th_hlo_check_length(op, "pad_c2", "edge_padding_low", low, shape.rank) ||
      !th_hlo_check_length(op, "pad_c2", "edge_padding_high", high, shape.rank) ||
      !th_hlo_check_length(op, "pad_c2", "interior_padding", interior, shape.rank) ||
      !th_hlo_check_at_least(op, "pad_c3", "interior_padding", interior, 0))
    return false;
  for (int i = 0; i < shape.rank; i++) {
    int64_t *size = th_extent_known(&shape.at[i]), added;
    if (size &&
        !(th_checked_multiply(th_max(*size - 1, 0), interior.at[i], &added) &&
          th_checked_add(added, low.at[i], &added) && th_checked_add(added, high.at[i], &added) &&
          th_checked_add(*size, added, size) && *size >= 0))
      return th_hlo_fail(op, "pad_c4",
                         "padding %s by low = %s, high = %s, interior = %s makes dimension %d "
                         "negative or too large",
                         th_type_str(operand), th_hlo_list(op, low), th_hlo_list(op, high),
                         th_hlo_list(op, interior), i);
  }
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

static bool infer_pad(th_op *op, th_inferred *results) {
  return th_hlo_infer_pad(op, results, th_op_ints(op, "edge_padding_low"),
                          th_op_ints(op, "edge_padding_high"), th_op_ints(op, "interior_padding"));
}

static const th_op_def ops[] = {
    {"broadcast", TH_HLO_BROADCAST, TH_PURE, .operands = "operand:tensor",
     .results = "result:tensor", .attributes = "broadcast_sizes:list",
     .format = "$operand `,` `sizes` `=` $broadcast_sizes" TH_HLO_SIGNATURE,
     .infer = infer_leading_broadcast},
    {"broadcast_in_dim", TH_HLO_BROADCAST_IN_DIM, TH_PURE, .operands = "operand:any_tensor",
     .results = "result:nearly_static", .attributes = "broadcast_dimensions:list",
     .format = "$operand `,` `dims` `=` $broadcast_dimensions" TH_HLO_SIGNATURE,
     .verify = th_hlo_verify_broadcast},
    {"concatenate", TH_HLO_CONCATENATE, TH_PURE, .operands = "inputs*:tensor",
     .results = "result:tensor", .attributes = "dimension:i64",
     .format = "$inputs `,` `dim` `=` $dimension" TH_HLO_SIGNATURE, .infer = infer_concatenate},
    {"constant", TH_HLO_CONSTANT, TH_PURE | TH_CONSTANT, .results = "output:static",
     .attributes = "value:typed", .parse = th_hlo_parse_constant, .print = th_hlo_print_constant,
     .name_result = name_constant, .infer = infer_constant},
    {"iota", TH_HLO_IOTA, TH_PURE, .results = "output:static_numbers",
     .attributes = "iota_dimension:i64",
     .format = "`dim` `=` $iota_dimension attr-dict `:` type($output)", .verify = verify_iota},
    {"pad", TH_HLO_PAD, TH_PURE, .operands = "operand:tensor padding_value:scalar",
     .results = "result:tensor",
     .attributes = "edge_padding_low:list edge_padding_high:list interior_padding:list",
     .format = "$operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` `high` `=` "
               "$edge_padding_high `,` `interior` `=` $interior_padding" TH_HLO_SIGNATURE,
     .infer = infer_pad},
    {"reshape", TH_HLO_RESHAPE, TH_PURE, .operands = "operand:any_tensor",
     .results = "result:nearly_static", .format = "$operand" TH_HLO_SIGNATURE,
     .verify = th_hlo_verify_reshape},
    {"reverse", TH_HLO_REVERSE, TH_PURE, .operands = "operand:tensor", .results = "result:tensor",
     .attributes = "dimensions:list",
     .format = "$operand `,` `dims` `=` $dimensions" TH_HLO_ONE_TYPE, .infer = infer_reverse},
    {"transpose", TH_HLO_TRANSPOSE, TH_PURE, .operands = "operand:any_tensor",
     .results = "result:any_tensor", .attributes = "permutation:list",
     .format = "$operand `,` `dims` `=` $permutation" TH_HLO_SIGNATURE, .infer = infer_transpose,
     .verify = verify_transpose},
};

static const th_op_def older_ops[] = {
    {"copy", TH_HLO_COPY, TH_PURE, .operands = "operand:value", .results = "result:value",
     .format = "$operand" TH_HLO_ONE_TYPE, .infer = th_hlo_infer_operand_types},
};

void th_hlo_add_movement_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  if (th_hlo_spelling_of(dialect) != TH_SPELLING_STABLEHLO)
    th_dialect_add_ops(dialect, older_ops, TH_COUNT(older_ops));
}
