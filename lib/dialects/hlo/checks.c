// The checks that many ops share.
#include "dialects/hlo/family.h"
#include "dialects/quant/quant.h"
#include "ir/context.h"

#include <inttypes.h>

// ---- Messages

bool th_hlo_fail(th_op *op, const char *rule, const char *format, ...) {
  th_buffer message = th_context_buffer(th_op_context(op));
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&message, format, arguments);
  va_end(arguments);
  if (rule)
    th_buffer_format(&message, " (%s)", rule);
  th_op_error(op, "%s", th_buffer_string(&message));
  th_buffer_free(&message);
  return false;
}

const char *th_hlo_number(th_op *op, int64_t number) {
  return number == TH_DYNAMIC ? "?" : th_context_format(th_op_context(op), "%" PRId64, number);
}

const char *th_hlo_list(th_op *op, th_ints list) { return th_ints_str(th_op_context(op), list); }

// ---- Numbers and lists

bool th_hlo_check_dimension(th_op *op, const char *rule, const char *name, int64_t value,
                            int rank) {
  return (value >= 0 && value < rank) ||
         th_hlo_fail(op, rule, "%s is %" PRId64 ", which is outside [0, %d)", name, value, rank);
}

bool th_hlo_check_positive(th_op *op, const char *rule, const char *name, int64_t value) {
  return value > 0 || th_hlo_fail(op, rule, "%s must be positive, but is %" PRId64, name, value);
}

bool th_hlo_check_length(th_op *op, const char *rule, const char *name, th_ints list, int length) {
  return list.count == length || th_hlo_fail(op, rule, "%s must have length %d, but is %s", name,
                                             length, th_hlo_list(op, list));
}

bool th_hlo_check_at_least(th_op *op, const char *rule, const char *name, th_ints list, int least) {
  for (int i = 0; i < list.count; i++)
    if (list.at[i] < least)
      return th_hlo_fail(op, rule, "the entries of %s must be at least %d, but are %s", name, least,
                         th_hlo_list(op, list));
  return true;
}

bool th_hlo_check_sorted(th_op *op, const char *rule, const char *name, th_ints list) {
  for (int i = 1; i < list.count; i++)
    if (list.at[i] < list.at[i - 1])
      return th_hlo_fail(op, rule, "%s must be sorted, but is %s", name, th_hlo_list(op, list));
  return true;
}

bool th_hlo_check_dims(th_op *op, const char *range_rule, const char *unique_rule, const char *name,
                       th_ints dims, int rank) {
  uint64_t seen = 0;
  for (int i = 0; i < dims.count; i++) {
    int64_t dimension = dims.at[i];
    if (dimension < 0 || dimension >= rank)
      return th_hlo_fail(op, range_rule, "%s = %s has %" PRId64 ", which is outside [0, %d)", name,
                         th_hlo_list(op, dims), dimension, rank);
    if (seen >> dimension & 1)
      return th_hlo_fail(op, unique_rule, "%s = %s has %" PRId64 " twice", name,
                         th_hlo_list(op, dims), dimension);
    seen |= (uint64_t)1 << dimension;
  }
  return true;
}

bool th_hlo_check_disjoint(th_op *op, const char *rule, const char *a_name, th_ints a,
                           const char *b_name, th_ints b) {
  for (int i = 0; i < a.count; i++)
    if (th_ints_find(b, a.at[i]) >= 0)
      return th_hlo_fail(op, rule, "%s = %s and %s = %s both have %" PRId64, a_name,
                         th_hlo_list(op, a), b_name, th_hlo_list(op, b), a.at[i]);
  return true;
}

// ---- Types

bool th_hlo_check_rank(th_op *op, int64_t rank) {
  return rank <= TH_MAX_RANK ||
         th_op_error(op, "would give a result of rank %" PRId64 ", and the limit is %d", rank,
                     TH_MAX_RANK);
}

bool th_hlo_check_elements(th_op *op, const char *rule, th_type *a, th_type *b) {
  return th_hlo_elements_agree(a, b) ||
         th_hlo_fail(op, rule, "needs %s and %s to have one element type", th_type_str(a),
                     th_type_str(b));
}

bool th_hlo_check_shapes(th_op *op, const char *rule, th_type *a, th_type *b) {
  return th_hlo_shapes_agree(a, b) ||
         th_hlo_fail(op, rule, "needs %s and %s to have one shape", th_type_str(a), th_type_str(b));
}

th_type *th_hlo_common_shape(th_op *op, const char *rule, th_values values) {
  if (!values.count) {
    th_op_error(op, "needs at least one input");
    return NULL;
  }
  th_type *common = th_value_type(values.at[0]);
  for (int i = 1; i < values.count; i++) {
    th_type *type = th_value_type(values.at[i]);
    if (type == common)
      continue;
    if (!th_hlo_check_shapes(op, rule, common, type))
      return NULL;
    common = th_hlo_refine_type(common, type);
  }
  return common;
}

th_type *th_hlo_stated_type(th_op *op) {
  if (th_op_results(op).count)
    return th_op_result_type(op, 0);
  th_op_error(op, "needs its result type to be stated");
  return NULL;
}

// ---- Regions

bool th_hlo_region_results(th_op *op, int region, th_values *results) {
  th_block *block = th_op_body(op, region);
  th_op *last = block ? th_block_last(block) : NULL;
  if (th_op_kind(last) != TH_HLO_RETURN)
    return th_op_error(op, "needs region #%d to end in an HLO return", region);
  *results = th_op_operands(last);
  return true;
}

bool th_hlo_check_types(th_op *op, const char *rule, const char *what, th_values values,
                        th_types types) {
  bool agree = values.count == types.count;
  for (int i = 0; agree && i < types.count; i++)
    agree = th_hlo_types_agree(th_value_type(values.at[i]), types.at[i]);
  th_context *context = th_op_context(op);
  return agree ||
         th_hlo_fail(op, rule, "%s must be %s, but are %s", what, th_types_str(context, types),
                     th_types_str(context, th_values_types(context, values)));
}

th_types th_hlo_scalar_types(th_op *op, int copies) {
  int count = copies * th_op_operands(op).count;
  th_type **types = th_context_allocate(th_op_context(op), count, sizeof(th_type *));
  for (int i = 0; i < count; i++)
    types[i] = th_hlo_scalar_type(th_op_operand_type(op, i / copies));
  return (th_types){types, count};
}

bool th_hlo_check_predicate(th_op *op, const char *rule, int region, th_types arguments) {
  th_type *truth = th_hlo_scalar_type(th_type_get_int(th_op_context(op), 1));
  th_values results = {0};
  return th_hlo_region_results(op, region, &results) &&
         th_hlo_check_types(op, rule, "the predicate's arguments",
                            th_block_arguments(th_op_body(op, region)), arguments) &&
         th_hlo_check_types(op, rule, "the predicate's results", results, TH_TYPES(truth));
}

static bool is_promotable(th_type *from, th_type *to) {
  th_quantization narrow, wide;
  if (th_quantization_of(from, &narrow) && th_quantization_of(to, &wide))
    return narrow.expressed == wide.expressed &&
           th_type_width(narrow.storage) <= th_type_width(wide.storage);
  from = th_type_element(from);
  to = th_type_element(to);
  return th_type_kind(from) == th_type_kind(to) && th_type_width(from) <= th_type_width(to);
}

bool th_hlo_check_reducer(th_op *op, const char *rule, int region, th_values inputs) {
  th_values results = {0};
  if (!th_hlo_region_results(op, region, &results))
    return false;
  th_values arguments = th_block_arguments(th_op_body(op, region));
  if (arguments.count != 2 * inputs.count || results.count != inputs.count)
    return th_hlo_fail(op, rule, "its body must take %d values and return %d, not %d and %d",
                       2 * inputs.count, inputs.count, arguments.count, results.count);
  for (int i = 0; i < inputs.count; i++) {
    th_type *input = th_value_type(inputs.at[i]), *result = th_value_type(results.at[i]);
    th_type *left = th_value_type(arguments.at[i]);
    th_type *right = th_value_type(arguments.at[inputs.count + i]);
    if (!th_hlo_is_tensor_of(left, TH_ELEMENT_ANY) || th_type_rank(left) != 0 ||
        !th_hlo_types_agree(left, right) || !th_hlo_types_agree(left, result))
      return th_hlo_fail(op, rule,
                         "its body combines %s and %s into %s, which must all be one rank-0 tensor",
                         th_type_str(left), th_type_str(right), th_type_str(result));
    if (!is_promotable(input, left))
      return th_hlo_fail(op, rule, "the elements of %s cannot be promoted to the body's %s",
                         th_type_str(input), th_type_str(left));
  }
  return true;
}

th_type *th_hlo_reducer_element(th_op *op, int region, int index) {
  return th_type_element(th_value_type(th_block_argument(th_op_body(op, region), index)));
}

// ---- Inference

bool th_hlo_infer_shape(th_op *op, th_inferred *results, const th_extents *shape,
                        th_type *element) {
  return th_inferred_add(results, th_extents_type(shape, element, th_op_dialect(op)));
}

bool th_hlo_infer_operand_types(th_op *op, th_inferred *results) {
  for (int i = 0; i < th_op_operands(op).count; i++)
    th_inferred_add(results, th_op_operand_type(op, i));
  return true;
}
