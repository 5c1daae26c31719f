// Matches the constants among an op's operands, and makes those that it folds to.
#include "dialects/arith/numbers.h"

#include "ir/context.h"
#include "ir/number.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"

#include <assert.h>

static bool is_splat_of(th_attr *constant, bool floats) {
  if (!th_attr_is_splat(constant) || th_attr_count(constant) == 0)
    return false;
  th_type_class element = th_type_kind(th_type_element(th_attr_type(constant)));
  return floats ? element == TH_TYPE_FLOAT : element == TH_TYPE_INTEGER || element == TH_TYPE_INDEX;
}

th_integer th_integer_of(uint64_t bits, int width) {
  uint64_t sign = width ? UINT64_C(1) << (width - 1) : 0;
  bits &= sign | (sign - (width > 0));
  return (th_integer){(int64_t)((bits ^ sign) - sign), bits, width};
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
  *integer =
      th_integer_of(is_scalar ? th_attr_integer(constant) : th_attr_int_at(constant, 0), width);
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

bool th_fold_to_integer(th_op *op, th_folded *result, uint64_t bits) {
  result->constant = th_integer_constant(th_op_result_type(op, 0), bits);
  return result->constant;
}

// ---- Constants, element by element

// Larger constants stay as they are, unless they are splats.
enum { MAX_FOLDED_ELEMENTS = 1 << 16, MAX_OPERANDS = 3, MAX_RESULTS = 2 };

static bool is_number_type(th_type *type) {
  th_type_class kind = th_type_kind(type);
  return (kind == TH_TYPE_INTEGER || kind == TH_TYPE_INDEX || kind == TH_TYPE_FLOAT) &&
         th_type_width(type) <= 64;
}

bool th_is_number(th_attr *attr) {
  return (th_attr_is(attr, TH_ATTR_INTEGER) || th_attr_is(attr, TH_ATTR_FLOAT)) &&
         is_number_type(th_attr_type(attr));
}

static bool holds_numbers(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE) && th_attr_count(attr) > 0 &&
         is_number_type(th_type_element(th_attr_type(attr)));
}

// `constant` is a number, or holds numbers.
static th_element element_at(th_attr *constant, int64_t position) {
  th_type *type = th_type_element(th_attr_type(constant));
  bool is_float = th_type_kind(type) == TH_TYPE_FLOAT;
  int size = th_type_size(type);
  uint64_t bits;
  if (th_attr_is(constant, TH_ATTR_DENSE))
    bits = th_load_bits(
        th_attr_data(constant).at + (th_attr_is_splat(constant) ? 0 : position * size), size);
  else
    bits = is_float ? th_attr_float_bits(constant) : (uint64_t)th_attr_integer(constant);
  return (th_element){th_integer_of(bits, th_type_width(type)),
                      is_float ? th_float_from_bits(th_type_float_kind(type), bits) : 0};
}

static th_attr *number_from_bits(th_type *type, uint64_t bits) {
  return th_type_kind(type) == TH_TYPE_FLOAT ? th_attr_get_float_bits(type, bits)
                                             : th_attr_get_integer(type, (int64_t)bits);
}

void th_store_number(void *element, th_attr *number) {
  th_store_bits(element, th_type_size(th_attr_type(number)),
                element_at(number, 0).bits.as_unsigned);
}

th_attr *th_constant_element(th_attr *dense, int64_t position) {
  if (!holds_numbers(dense))
    return NULL;
  return number_from_bits(th_type_element(th_attr_type(dense)),
                          element_at(dense, position).bits.as_unsigned);
}

uint64_t th_round_to_result(th_op *op, double number) {
  return th_float_to_bits(th_type_float_kind(th_type_element(th_op_result_type(op, 0))), number);
}

static bool apply_rule(th_op *op, th_element_rule *rule, int64_t position, uint64_t *results) {
  th_element operands[MAX_OPERANDS];
  for (int i = 0; i < th_op_operands(op).count; i++)
    operands[i] = element_at(th_value_constant(th_op_operand(op, i)), position);
  return rule(op, operands, results);
}

static bool fold_each(th_op *op, th_folded *results, th_element_rule *rule, int64_t count) {
  int result_count = th_op_results(op).count;
  th_buffer data[MAX_RESULTS] = {th_context_buffer(th_op_context(op)),
                                 th_context_buffer(th_op_context(op))};
  bool folds = true;
  for (int64_t position = 0; folds && position < count; position++) {
    uint64_t bits[MAX_RESULTS];
    folds = apply_rule(op, rule, position, bits);
    for (int i = 0; folds && i < result_count; i++) {
      th_type *element = th_type_element(th_op_result_type(op, i));
      th_store_bits(th_buffer_extend(&data[i], th_type_size(element)), th_type_size(element),
                    th_integer_of(bits[i], th_type_width(element)).as_unsigned);
    }
  }
  for (int i = 0; i < result_count; i++) {
    if (folds)
      results[i].constant = th_attr_get_dense(th_op_result_type(op, i), data[i].at, data[i].size);
    th_buffer_free(&data[i]);
  }
  return folds;
}

bool th_fold_elements(th_op *op, th_folded *results, th_element_rule *rule) {
  th_values operands = th_op_operands(op);
  assert(operands.count <= MAX_OPERANDS && th_op_results(op).count <= MAX_RESULTS);
  bool is_uniform = true;
  for (int i = operands.count - 1; i >= 0; i--) {
    th_attr *constant = th_value_constant(operands.at[i]);
    if (!constant || !(th_is_number(constant) || holds_numbers(constant)))
      return false;
    is_uniform &= th_is_number(constant) || th_attr_is_splat(constant);
  }
  th_type *type = th_op_result_type(op, 0);
  if (!is_number_type(th_type_element(type)))
    return false;
  if (th_type_is_shaped(type)) {
    int64_t count = th_type_count(type);
    return count > 0 && (is_uniform || count <= MAX_FOLDED_ELEMENTS) &&
           fold_each(op, results, rule, is_uniform ? 1 : count);
  }
  uint64_t bits[MAX_RESULTS];
  if (!apply_rule(op, rule, 0, bits))
    return false;
  for (int i = 0; i < th_op_results(op).count; i++)
    results[i].constant = number_from_bits(th_op_result_type(op, i), bits[i]);
  return true;
}
