// The ops that take sizes as operands, or deal in the size of a dimension. Where the sizes are
// constants they infer what their static counterparts would.
#include "dialects/hlo/family.h"

bool th_hlo_check_size_operand(th_op *op, const char *rule, int index, int length) {
  th_type *type = th_op_operand_type(op, index);
  return th_type_dim(type, 0) == length ||
         th_hlo_fail(op, rule, "operand #%d must have %d entries, but is a %s", index, length,
                     th_type_str(type));
}

bool th_hlo_shape_operand(th_op *op, int index, th_extents *shape) {
  int64_t rank = th_type_dim(th_op_operand_type(op, index), 0);
  th_ints sizes = {0};
  if (!th_hlo_check_rank(op, rank) || (th_hlo_constant_ints(th_op_operand(op, index), &sizes) &&
                                       !th_hlo_check_at_least(op, NULL, "its shape", sizes, 0)))
    return false;
  shape->rank = (int)rank;
  for (int i = 0; i < shape->rank; i++)
    shape->at[i] = th_extent_sized(sizes.count ? sizes.at[i] : TH_DYNAMIC);
  return true;
}

// The quantization of the result may differ from the operand's, which the verify hooks look into.
static th_type *moved_element(th_op *op) {
  th_type *operand = th_op_operand_type(op, 0);
  bool is_stated = th_hlo_element_class(operand) == TH_ELEMENT_PER_AXIS && th_op_results(op).count;
  return th_type_element(is_stated ? th_op_result_type(op, 0) : operand);
}

static bool infer_broadcast(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  const char *name = "broadcast_dimensions";
  th_ints dims = th_op_ints(op, name);
  th_extents shape;
  if (!th_hlo_shape_operand(op, 1, &shape) ||
      !th_hlo_check_length(op, "dynamic_broadcast_in_dim_c2", name, dims, th_type_rank(operand)) ||
      !th_hlo_check_dims(op, "dynamic_broadcast_in_dim_c3", "dynamic_broadcast_in_dim_c4", name,
                         dims, shape.rank))
    return false;
  for (int i = 0; i < dims.count; i++) {
    int64_t from = th_type_dim(operand, i), *to = &shape.at[dims.at[i]].size;
    if (from == 1 || from == TH_DYNAMIC)
      continue;
    if (!th_sizes_agree(from, *to))
      return th_hlo_fail(op, "dynamic_broadcast_in_dim_c5",
                         "cannot broadcast dimension %d of %s to the size %s", i,
                         th_type_str(operand), th_hlo_number(op, *to));
    *to = from;
  }
  return th_hlo_infer_shape(op, results, &shape, moved_element(op));
}

static bool verify_broadcast(th_op *op) {
  const char *expanding = "known_expanding_dimensions", *steady = "known_nonexpanding_dimensions";
  const char *unique = "dynamic_broadcast_in_dim_c8";
  int rank = th_type_rank(th_op_operand_type(op, 0));
  return th_hlo_verify_broadcast(op) &&
         th_hlo_check_dims(op, "dynamic_broadcast_in_dim_c9", unique, expanding,
                           th_op_ints(op, expanding), rank) &&
         th_hlo_check_dims(op, "dynamic_broadcast_in_dim_c10", unique, steady,
                           th_op_ints(op, steady), rank) &&
         th_hlo_check_disjoint(op, unique, expanding, th_op_ints(op, expanding), steady,
                               th_op_ints(op, steady));
}

static bool infer_iota(th_op *op, th_inferred *results) {
  th_type *stated = th_hlo_stated_type(op);
  th_extents shape;
  return stated && th_hlo_shape_operand(op, 0, &shape) &&
         th_hlo_check_dimension(op, "dynamic_iota_c1", "iota_dimension",
                                th_op_int(op, "iota_dimension", 0), shape.rank) &&
         th_hlo_infer_shape(op, results, &shape, th_type_element(stated));
}

static bool infer_reshape(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  th_extents shape;
  if (!th_hlo_shape_operand(op, 1, &shape))
    return false;
  th_type *type = th_extents_type(&shape, moved_element(op), th_op_dialect(op));
  if (th_type_is_static(operand) && th_type_is_static(type) &&
      th_type_count(operand) != th_type_count(type))
    return th_hlo_fail(op, "dynamic_reshape_c2", "%s and %s differ in their number of elements",
                       th_type_str(operand), th_type_str(type));
  return th_inferred_add(results, type);
}

// The three operands from `first` on have a size for each dimension. Says whether all are constant.
static bool read_three_lists(th_op *op, const char *rule, int first, th_ints lists[3],
                             bool *are_constant) {
  *are_constant = true;
  for (int i = 0; i < 3; i++) {
    if (!th_hlo_check_size_operand(op, rule, first + i, th_type_rank(th_op_operand_type(op, 0))))
      return false;
    *are_constant &= th_hlo_constant_ints(th_op_operand(op, first + i), &lists[i]);
  }
  return true;
}

static bool infer_unknown_sizes(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0);
  th_dims shape = th_dims_filled(th_type_rank(operand), TH_DYNAMIC);
  return th_inferred_add(results, th_type_with_shape(operand, th_dims_ints(&shape)));
}

static bool infer_pad(th_op *op, th_inferred *results) {
  th_ints lists[3] = {{0}};
  bool are_constant;
  if (!read_three_lists(op, "dynamic_pad_c2", 2, lists, &are_constant))
    return false;
  if (are_constant)
    return th_hlo_infer_pad(op, results, lists[0], lists[1], lists[2]);
  return th_hlo_check_elements(op, "dynamic_pad_c1", th_op_operand_type(op, 0),
                               th_op_operand_type(op, 1)) &&
         th_hlo_check_at_least(op, "dynamic_pad_c3", "interior_padding", lists[2], 0) &&
         infer_unknown_sizes(op, results);
}

// Whether `limits` is `starts` plus a constant, as in a slice of a known size at an unknown place.
static bool has_constant_offset(th_value *starts, th_value *limits, th_ints *offset) {
  th_op *sum = th_value_op(limits);
  for (int i = 0; th_op_kind(sum) == TH_HLO_ADD && i < 2; i++)
    if (th_op_operand(sum, i) == starts && th_hlo_constant_ints(th_op_operand(sum, 1 - i), offset))
      return true;
  return false;
}

static bool infer_slice(th_op *op, th_inferred *results) {
  th_ints lists[3] = {{0}}, sizes;
  bool are_constant;
  if (!read_three_lists(op, NULL, 1, lists, &are_constant))
    return false;
  if (are_constant)
    return th_hlo_infer_slice(op, results, lists[0], lists[1], lists[2]);
  if (!lists[2].count || !has_constant_offset(th_op_operand(op, 1), th_op_operand(op, 2), &sizes))
    return infer_unknown_sizes(op, results);
  th_dims zeros = th_dims_filled(lists[2].count, 0);
  return th_hlo_infer_slice(op, results, th_dims_ints(&zeros), sizes, lists[2]);
}

static bool check_dimension(th_op *op, const char *rule) {
  return th_hlo_check_dimension(op, rule, "dimension", th_op_int(op, "dimension", 0),
                                th_type_rank(th_op_operand_type(op, 0)));
}

static bool infer_get_size(th_op *op, th_inferred *results) {
  return check_dimension(op, "get_dimension_size_c1") &&
         th_inferred_add(results, th_hlo_scalar_type(th_type_get_int(th_op_context(op), 32)));
}

// The dimension's old size, or its bound, bounds the new size.
static bool infer_set_size(th_op *op, th_inferred *results) {
  if (!check_dimension(op, NULL))
    return false;
  th_type *operand = th_op_operand_type(op, 0);
  th_extents shape;
  th_extents_of(operand, &shape);
  th_extent *extent = &shape.at[th_op_int(op, "dimension", 0)];
  int64_t bound = th_extent_known(extent) ? *th_extent_known(extent) : TH_DYNAMIC;
  th_ints size;
  bool is_full = th_hlo_constant_ints(th_op_operand(op, 1), &size) && size.at[0] == bound;
  *extent = is_full ? th_extent_sized(bound) : (th_extent){TH_DYNAMIC, bound};
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

static const th_op_def ops[] = {
    {"dynamic_broadcast_in_dim", TH_HLO_DYNAMIC_BROADCAST_IN_DIM, TH_PURE,
     .operands = "operand:any_tensor output_dimensions:sizes", .results = "result:any_tensor",
     .attributes = "broadcast_dimensions:list known_expanding_dimensions?:list "
                   "known_nonexpanding_dimensions?:list",
     .format =
         "$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions" TH_HLO_SIGNATURE,
     .infer = infer_broadcast, .verify = verify_broadcast},
    {"dynamic_iota", TH_HLO_DYNAMIC_IOTA, TH_PURE, .operands = "output_shape:sizes",
     .results = "result:tensor", .attributes = "iota_dimension:i64",
     .format = "$output_shape `,` `dim` `=` $iota_dimension" TH_HLO_SIGNATURE, .infer = infer_iota},
    {"dynamic_pad", TH_HLO_DYNAMIC_PAD, TH_PURE,
     .operands = "operand:tensor padding_value:scalar edge_padding_low:sizes "
                 "edge_padding_high:sizes interior_padding:sizes",
     .results = "result:tensor", .format = "operands" TH_HLO_SIGNATURE, .infer = infer_pad},
    {"dynamic_reshape", TH_HLO_DYNAMIC_RESHAPE, TH_PURE,
     .operands = "operand:any_tensor output_shape:sizes", .results = "result:any_tensor",
     .format = "operands" TH_HLO_SIGNATURE, .infer = infer_reshape,
     .verify = th_hlo_verify_reshape},
    {"get_dimension_size", TH_HLO_GET_DIMENSION_SIZE, TH_PURE, .operands = "operand:any_tensor",
     .results = "result:tensor", .attributes = "dimension:i64",
     .format = "$operand `,` `dim` `=` $dimension" TH_HLO_SIGNATURE, .infer = infer_get_size},
    {"real_dynamic_slice", TH_HLO_REAL_DYNAMIC_SLICE, TH_PURE,
     .operands = "operand:tensor start_indices:sizes limit_indices:sizes strides:sizes",
     .results = "result:tensor", .format = "operands" TH_HLO_SIGNATURE, .infer = infer_slice},
    {"set_dimension_size", TH_HLO_SET_DIMENSION_SIZE, TH_PURE,
     .operands = "operand:tensor size:scalar_i32", .results = "result:tensor",
     .attributes = "dimension:i64",
     .format = "$operand `,` $size `,` `dim` `=` $dimension" TH_HLO_SIGNATURE,
     .infer = infer_set_size},
};

void th_hlo_add_dynamic_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
