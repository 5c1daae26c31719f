// The rules of CHLO's and MHLO's ragged_dot: a dot_general with one dimension of lhs cut into
// groups of the given sizes.
#include "dialects/hlo/family.h"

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

bool th_hlo_infer_ragged_dot(th_op *op, th_inferred *results) {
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
