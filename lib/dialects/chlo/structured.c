// top_k, ragged_dot and scan.
#include "dialects/chlo/structured.h"

#include "dialects/hlo/family.h"

// ---- top_k

static bool infer_top_k(th_op *op, th_inferred *results) {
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

// ---- ragged_dot: a dot_general with one dimension of lhs cut into groups of the given sizes

// group_sizes is one list, or one for each index of the dimensions that come before the ragged one.
static bool check_group_sizes(th_op *op, const th_hlo_dot_dims *dims, int64_t ragged) {
  th_type *lhs = th_op_operand_type(op, 0), *sizes = th_op_operand_type(op, 2);
  th_dims order = th_dims_from(dims->lhs_batching);
  if (th_ints_find(dims->lhs_contracting, ragged) >= 0)
    for (int i = 0; i < dims->lhs_contracting.count; i++)
      th_dims_add(&order, dims->lhs_contracting.at[i]);
  for (int i = 0; i < th_type_rank(lhs); i++)
    if (th_ints_find(dims->lhs_batching, i) < 0 && th_ints_find(dims->lhs_contracting, i) < 0)
      th_dims_add(&order, i);
  order.count = th_ints_find(th_dims_ints(&order), ragged);
  th_dims wanted = th_dims_pick(th_type_shape(lhs), th_dims_ints(&order));
  th_dims_add(&wanted, TH_DYNAMIC);
  return th_type_rank(sizes) == 1 ||
         th_shapes_compatible(sizes, th_type_with_shape(sizes, th_dims_ints(&wanted))) ||
         th_op_error(op, "group_sizes must be a vector or have the shape %s, but is %s",
                     th_hlo_list(op, th_dims_ints(&wanted)), th_type_str(sizes));
}

// Checks the dimension of rhs that selects a group's matrix, and takes it out of `shape`.
static bool drop_group_dimension(th_op *op, const th_hlo_dot_dims *dims, th_ints group,
                                 int64_t group_count, th_extents *shape) {
  th_type *rhs = th_op_operand_type(op, 1);
  const char *name = "rhs_group_dimensions";
  if (!th_hlo_check_dims(op, NULL, NULL, name, group, th_type_rank(rhs)) ||
      !th_hlo_check_disjoint(op, NULL, name, group, "rhs_batching_dimensions",
                             dims->rhs_batching) ||
      !th_hlo_check_disjoint(op, NULL, name, group, "rhs_contracting_dimensions",
                             dims->rhs_contracting))
    return false;
  if (!th_sizes_agree(th_type_dim(rhs, (int)group.at[0]), group_count))
    return th_op_error(op, "has %s groups, but dimension %d of %s has another size",
                       th_hlo_number(op, group_count), (int)group.at[0], th_type_str(rhs));
  int position = --shape->rank;
  for (int i = (int)group.at[0] + 1; i < th_type_rank(rhs); i++)
    position -=
        th_ints_find(dims->rhs_batching, i) < 0 && th_ints_find(dims->rhs_contracting, i) < 0;
  for (int i = position; i < shape->rank; i++)
    shape->at[i] = shape->at[i + 1];
  return true;
}

static bool infer_ragged_dot(th_op *op, th_inferred *results) {
  th_attr *numbers = th_op_attr(op, "ragged_dot_dimension_numbers");
  th_ints ragged = th_attr_ints(th_hlo_field(numbers, "lhs_ragged_dimensions"));
  th_ints group = th_attr_ints(th_hlo_field(numbers, "rhs_group_dimensions"));
  th_type *sizes = th_op_operand_type(op, 2);
  th_hlo_dot_dims dims;
  th_hlo_read_struct(numbers, TH_STRUCT_DOT, &dims);
  th_extents shape;
  if (!th_hlo_dot_shape(op, &dims, &shape) ||
      !th_hlo_check_length(op, NULL, "lhs_ragged_dimensions", ragged, 1) ||
      !th_hlo_check_dimension(op, NULL, "the ragged dimension", ragged.at[0],
                              th_type_rank(th_op_operand_type(op, 0))) ||
      !check_group_sizes(op, &dims, ragged.at[0]))
    return false;

  th_extent groups = th_extent_of(sizes, th_type_rank(sizes) - 1);
  bool is_contracted = th_ints_find(dims.lhs_contracting, ragged.at[0]) >= 0;
  bool is_free = !is_contracted && th_ints_find(dims.lhs_batching, ragged.at[0]) < 0;
  if (!th_hlo_check_length(op, NULL, "rhs_group_dimensions", group, is_free) ||
      (is_free && !drop_group_dimension(op, &dims, group, groups.size, &shape)) ||
      !th_hlo_check_rank(op, shape.rank + is_contracted))
    return false;
  if (is_contracted) { // each group has a sum of its own
    for (int i = shape.rank++; i > 0; i--)
      shape.at[i] = shape.at[i - 1];
    shape.at[0] = groups;
  }
  return th_hlo_infer_shape(op, results, &shape, th_hlo_product_element(op));
}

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
     .infer = infer_ragged_dot},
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
     .name_result = th_hlo_name_result, .infer = infer_top_k},
};

void th_chlo_add_structured_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
