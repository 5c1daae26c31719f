// The strides and offsets of memref types.
#include "dialects/memref/families.h"
#include "tinyhlo/affine.h"

int64_t th_layout_add(int64_t a, int64_t b) {
  int64_t sum;
  return a != TH_DYNAMIC && b != TH_DYNAMIC && th_checked_add(a, b, &sum) ? sum : TH_DYNAMIC;
}

int64_t th_layout_multiply(int64_t a, int64_t b) {
  int64_t product;
  if (!a || !b)
    return 0;
  return a != TH_DYNAMIC && b != TH_DYNAMIC && th_checked_multiply(a, b, &product) ? product
                                                                                   : TH_DYNAMIC;
}

static int64_t static_value(th_affine *expr) {
  return th_affine_kind(expr) == TH_AFFINE_CONSTANT ? th_affine_value(expr) : TH_DYNAMIC;
}

// Adds `expr` * `factor` to a layout, unless it divides a dimension.
static bool add_to_layout(th_affine *expr, int64_t factor, th_dims *strides, int64_t *offset) {
  th_affine_class kind = th_affine_kind(expr);
  if (th_affine_is_symbolic(expr)) {
    *offset = th_layout_add(*offset, th_layout_multiply(static_value(expr), factor));
    return true;
  }
  if (kind == TH_AFFINE_DIM) {
    strides->at[th_affine_value(expr)] = th_layout_add(strides->at[th_affine_value(expr)], factor);
    return true;
  }
  th_affine *lhs = th_affine_lhs(expr), *rhs = th_affine_rhs(expr);
  if (kind == TH_AFFINE_ADD)
    return add_to_layout(lhs, factor, strides, offset) &&
           add_to_layout(rhs, factor, strides, offset);
  return kind == TH_AFFINE_MUL && th_affine_is_symbolic(rhs) &&
         add_to_layout(lhs, th_layout_multiply(factor, static_value(rhs)), strides, offset);
}

bool th_memref_strides(th_type *type, th_dims *strides, int64_t *offset) {
  th_attr *layout = th_type_layout(type);
  int rank = th_type_rank(type);
  if (th_attr_is(layout, TH_ATTR_STRIDED)) {
    *strides = th_dims_from(th_attr_strides(layout));
    *offset = th_attr_offset(layout);
    return true;
  }
  *strides = th_dims_filled(rank, 0);
  *offset = 0;
  if (layout)
    return th_attr_is(layout, TH_ATTR_AFFINE_MAP) && th_affine_map_dims(layout) == rank &&
           th_affine_map_results(layout).count == 1 &&
           add_to_layout(th_affine_map_results(layout).at[0], 1, strides, offset);
  // As in MLIR, the strides outside an empty dimension count as dynamic.
  int64_t stride = 1;
  for (int i = rank - 1; i >= 0; i--) {
    strides->at[i] = stride;
    stride = th_type_dim(type, i) ? th_layout_multiply(stride, th_type_dim(type, i)) : TH_DYNAMIC;
  }
  return true;
}

bool th_memref_is_row_major(th_type *type) {
  th_attr *layout = th_type_layout(type);
  return !layout || (th_attr_is(layout, TH_ATTR_STRIDED) && !th_attr_offset(layout) &&
                     th_ints_equal(th_attr_strides(layout), TH_INTS(1)));
}

th_type *th_memref_strided_like(th_type *model, const th_dims *shape, const th_dims *strides,
                                int64_t offset) {
  th_attr *layout = th_attr_get_strided(th_type_context(model), th_dims_ints(strides), offset);
  return th_type_get_memref(th_dims_ints(shape), th_type_element(model), layout,
                            th_type_memory_space(model));
}

static bool could_be_equal(int64_t a, int64_t b) {
  return a == b || a == TH_DYNAMIC || b == TH_DYNAMIC;
}

static bool have_compatible_layouts(th_type *a, th_type *b) {
  th_dims a_strides, b_strides;
  int64_t a_offset, b_offset;
  return th_type_rank(a) < 0 || th_type_rank(b) < 0 || th_type_layout(a) == th_type_layout(b) ||
         (th_memref_strides(a, &a_strides, &a_offset) &&
          th_memref_strides(b, &b_strides, &b_offset) &&
          th_merge_shape(&a_strides, th_dims_ints(&b_strides)) &&
          could_be_equal(a_offset, b_offset));
}

bool th_memref_can_cast(th_type *from, th_type *to) {
  return (th_type_rank(from) >= 0 || th_type_rank(to) >= 0) &&
         th_type_element(from) == th_type_element(to) &&
         th_type_memory_space(from) == th_type_memory_space(to) && th_shapes_compatible(from, to) &&
         have_compatible_layouts(from, to);
}

bool th_memref_verify_space(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  return th_type_memory_space(source) == th_type_memory_space(result) ||
         th_op_error(op, "needs one memory space, but has %s and %s", th_type_str(source),
                     th_type_str(result));
}

bool th_memref_verify_row_major(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  return (th_memref_is_row_major(source) && th_memref_is_row_major(result)) ||
         th_op_error(op, "needs a source and a result without layouts, but has %s and %s",
                     th_type_str(source), th_type_str(result));
}

static bool have_same_strides(th_type *a, th_type *b) {
  th_dims a_strides, b_strides;
  int64_t a_offset, b_offset;
  return th_memref_strides(a, &a_strides, &a_offset) &&
         th_memref_strides(b, &b_strides, &b_offset) && a_offset == b_offset &&
         th_ints_equal(th_dims_ints(&a_strides), th_dims_ints(&b_strides));
}

bool th_memref_verify_result(th_op *op, th_type *expected) {
  th_type *result = th_op_result_type(op, 0);
  return (th_type_with_shape(result, th_type_shape(result)) ==
              th_type_with_shape(expected, th_type_shape(expected)) &&
          have_same_strides(result, expected)) ||
         th_op_error(op, "needs the result type %s, but has %s", th_type_str(expected),
                     th_type_str(result));
}

static bool is_strided(th_type *type) {
  th_dims strides;
  int64_t offset;
  return th_type_kind(type) == TH_TYPE_MEMREF && th_type_rank(type) >= 0 &&
         th_memref_strides(type, &strides, &offset);
}

void th_memref_add_constraints(th_dialect *dialect) {
  static const th_constraint strided = {"strided", "a strided memref", .accepts_type = is_strided};
  th_dialect_add_constraints(dialect, &strided, 1);
}
