// Matches the constants among an op's operands, and makes those that it folds to.
#include "dialects/arith/numbers.h"

#include "ir/number.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"

static bool is_splat_of(th_attr *constant, bool floats) {
  if (!th_attr_is_splat(constant) || th_attr_count(constant) == 0)
    return false;
  th_type_class element = th_type_kind(th_type_element(th_attr_type(constant)));
  return floats ? element == TH_TYPE_FLOAT : element == TH_TYPE_INTEGER || element == TH_TYPE_INDEX;
}

bool th_match_integer(th_value *value, th_integer *integer) {
  th_attr *constant = th_value_constant(value);
  if (!constant)
    return false;
  bool is_scalar = th_attr_kind(constant) == TH_ATTR_INTEGER;
  if (!is_scalar && !is_splat_of(constant, false))
    return false;
  th_type *type = th_type_element(th_attr_type(constant));
  int width = th_type_width(type);
  if (width < 1 || width > 64)
    return false;
  uint64_t bits =
      th_integer_to_bits(type, is_scalar ? th_attr_integer(constant) : th_attr_int_at(constant, 0));
  uint64_t sign = UINT64_C(1) << (width - 1);
  *integer = (th_integer){(int64_t)((bits ^ sign) - sign), bits, width};
  return true;
}

bool th_match_float(th_value *value, double *number) {
  th_attr *constant = th_value_constant(value);
  bool is_scalar = th_attr_is(constant, TH_ATTR_FLOAT);
  if (!is_scalar && !is_splat_of(constant, true))
    return false;
  *number = is_scalar ? th_attr_float(constant) : th_attr_float_at(constant, 0);
  return true;
}

static th_attr *spread(th_type *type, th_attr *number) {
  if (!th_type_is_shaped(type))
    return number;
  return th_type_is_static(type) ? th_attr_get_splat(type, number) : NULL;
}

th_attr *th_integer_constant(th_type *type, uint64_t bits) {
  th_type *element = th_type_element(type);
  if (th_type_width(element) > 64)
    return NULL;
  return spread(type, th_attr_get_integer(element, (int64_t)bits));
}

static th_attr *float_constant(th_type *type, double number) {
  return spread(type, th_attr_get_float(th_type_element(type), number));
}

bool th_fold_to_integer(th_op *op, th_folded *result, uint64_t bits) {
  result->constant = th_integer_constant(th_op_result_type(op, 0), bits);
  return result->constant;
}

bool th_fold_to_float(th_op *op, th_folded *result, double number) {
  result->constant = float_constant(th_op_result_type(op, 0), number);
  return result->constant;
}
