// tensor.cast and memref.cast, and how other ops make use of them.
#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/tensor.h"
#include "tinyhlo/context.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/type.h"

static bool is_memref(th_type *type) { return th_type_kind(type) == TH_TYPE_MEMREF; }

static bool is_cast(th_op *op) {
  return th_op_kind(op) == TH_TENSOR_CAST || th_op_kind(op) == TH_MEMREF_CAST;
}

bool th_verify_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  return (th_type_element(from) == th_type_element(to) && th_shapes_compatible(from, to)) ||
         th_op_error(op, "cannot cast %s to %s, whose elements or static sizes differ",
                     th_type_str(from), th_type_str(to));
}

bool th_fold_cast(th_op *op, th_folded *result) {
  th_value *source = th_op_operand(op, 0);
  th_op *inner = th_value_op(source);
  th_type *type = th_op_result_type(op, 0);
  if (th_value_type(source) != type && th_op_kind(inner) == th_op_kind(op))
    source = th_op_operand(inner, 0);
  return th_value_type(source) == type && th_fold_to_value(result, source);
}

// ---- What a type says

static bool implies(th_ints known, th_ints claimed) {
  for (int i = 0; i < claimed.count; i++)
    if (claimed.at[i] != TH_DYNAMIC && claimed.at[i] != known.at[i])
      return false;
  return true;
}

static bool layout_implies(th_type *known, th_type *claimed) {
  th_dims strides, claimed_strides;
  int64_t offset, claimed_offset;
  if (th_type_layout(known) == th_type_layout(claimed))
    return true;
  // To have no layout says more than strides can: that the rows follow one another.
  return (th_type_layout(claimed) || th_type_is_static(claimed)) &&
         th_memref_strides(known, &strides, &offset) &&
         th_memref_strides(claimed, &claimed_strides, &claimed_offset) &&
         implies(th_dims_ints(&strides), th_dims_ints(&claimed_strides)) &&
         implies(TH_INTS(offset), TH_INTS(claimed_offset));
}

// Whether a value of the ranked type `known` always has the type `claimed` too.
static bool type_implies(th_type *known, th_type *claimed) {
  if (th_type_rank(known) < 0 || th_type_rank(claimed) < 0)
    return th_type_rank(known) >= 0;
  return implies(th_type_shape(known), th_type_shape(claimed)) &&
         (is_memref(known) ? layout_implies(known, claimed)
                           : th_type_encoding(known) == th_type_encoding(claimed));
}

th_type *th_type_refine(th_type *type, th_ints shape) {
  if (is_memref(type))
    return th_type_get_memref(shape, th_type_element(type), th_type_layout(type),
                              th_type_memory_space(type));
  return th_type_encoding(type) ? type : th_type_with_shape(type, shape);
}

bool th_merge_shape(th_dims *shape, th_ints other) {
  for (int i = 0; i < other.count; i++) {
    if (shape->at[i] == TH_DYNAMIC)
      shape->at[i] = other.at[i];
    else if (other.at[i] != TH_DYNAMIC && other.at[i] != shape->at[i])
      return false;
  }
  return true;
}

// ---- Rewriting

bool th_merge_casts(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_value_op(th_op_operand(op, 0));
  if (!is_cast(inner))
    return false;
  th_type *from = th_op_operand_type(inner, 0), *middle = th_op_result_type(inner, 0);
  th_type *to = th_op_result_type(op, 0);
  if (!(is_memref(to) ? th_memref_can_cast(from, to) : th_shapes_compatible(from, to)) ||
      !(type_implies(from, middle) || type_implies(to, middle)))
    return false;
  th_op_set_operand(op, 0, th_op_operand(inner, 0));
  return true;
}

th_value *th_cast_to(th_builder *builder, th_value *value, th_type *type) {
  if (th_value_type(value) == type)
    return value;
  return th_arith_cast(builder, is_memref(type) ? TH_MEMREF_CAST : TH_TENSOR_CAST, value, type);
}

th_value *th_uncast(th_value *value) {
  th_op *cast = th_value_op(value);
  return is_cast(cast) && type_implies(th_op_operand_type(cast, 0), th_value_type(value))
             ? th_op_operand(cast, 0)
             : value;
}

bool th_uncast_operand(th_op *op, int index) {
  th_value *source = th_uncast(th_op_operand(op, index));
  if (source == th_op_operand(op, index))
    return false;
  th_op_set_operand(op, index, source);
  return true;
}

bool th_refine_result(th_builder *builder, th_op *op, th_type *type) {
  th_value *result = th_op_result(op, 0);
  th_type *old = th_value_type(result);
  if (type == old)
    return true;
  th_value_set_type(result, type);
  th_place place = th_builder_set_place(builder, th_after(op));
  th_value *cast = th_cast_to(builder, result, old);
  th_builder_set_place(builder, place);
  th_value_replace_uses(result, cast);
  th_op_set_operand(th_value_op(cast), 0, result);
  return true;
}

bool th_fold_dynamic_sizes(th_builder *builder, th_op *op, int group) {
  th_type *old = th_op_result_type(op, 0);
  th_mixed_list sizes = th_mixed_join(th_type_shape(old), th_op_operand_group(op, group));
  if (!th_mixed_fold_list(&sizes, 0))
    return false;
  th_dims shape = th_mixed_constants(&sizes);
  th_type *type = th_type_refine(old, th_dims_ints(&shape));
  if (type == old)
    return false;
  th_op_set_mixed(op, NULL, group, &sizes);
  return th_refine_result(builder, op, type);
}
