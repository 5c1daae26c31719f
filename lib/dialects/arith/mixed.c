// Reads, writes and checks the lists of indices that are partly constant.
#include "dialects/arith/mixed.h"

#include "dialects/arith/families.h"

#include <assert.h>

th_mixed_list th_mixed_join(th_ints constants, th_values values) {
  th_mixed_list list;
  list.count = constants.count;
  for (int i = 0, next = 0; i < constants.count; i++)
    list.at[i] =
        (th_mixed){constants.at[i] == TH_DYNAMIC ? values.at[next++] : NULL, constants.at[i]};
  return list;
}

th_mixed_list th_op_mixed(th_op *op, const char *name, int group) {
  return th_mixed_join(th_op_ints(op, name), th_op_operand_group(op, group));
}

void th_op_set_operand_group(th_op *op, int group, th_values values) {
  enum { MAX_GROUPS = 8 };
  th_value *operands[MAX_GROUPS * TH_MAX_RANK];
  th_values old = th_op_operands(op);
  int start = 0, replaced = th_op_operand_group(op, group).count;
  for (int i = 0; i < group; i++)
    start += th_op_operand_group(op, i).count;
  int count = old.count - replaced + values.count;
  assert(count <= TH_COUNT(operands));
  for (int i = 0; i < count; i++)
    operands[i] = i < start                  ? old.at[i]
                  : i < start + values.count ? values.at[i - start]
                                             : old.at[i - values.count + replaced];
  th_op_set_operands(op, (th_values){operands, count});
  if (!th_op_has_trait(op, TH_OPERAND_SEGMENTS))
    return;
  th_ints segments = th_op_ints(op, "operandSegmentSizes");
  int32_t sizes[MAX_GROUPS];
  assert(segments.count <= MAX_GROUPS);
  for (int i = 0; i < segments.count; i++)
    sizes[i] = i == group ? values.count : (int32_t)segments.at[i];
  th_op_set_attr(op, "operandSegmentSizes",
                 th_operand_segments(th_op_context(op), sizes, segments.count).value);
}

void th_op_set_mixed(th_op *op, const char *name, int group, const th_mixed_list *list) {
  th_value *values[TH_MAX_RANK];
  int count = 0;
  for (int i = 0; i < list->count; i++)
    if (list->at[i].value)
      values[count++] = list->at[i].value;
  th_op_set_operand_group(op, group, (th_values){count ? values : NULL, count});
  th_dims constants = th_mixed_constants(list);
  if (name)
    th_op_set_attr(op, name, th_attr_get_ints(th_op_context(op), th_dims_ints(&constants)));
}

th_mixed th_mixed_fold(th_mixed mixed) {
  int64_t constant;
  return mixed.value && th_arith_match_int(mixed.value, &constant) && constant != TH_DYNAMIC
             ? (th_mixed){NULL, constant}
             : mixed;
}

bool th_mixed_fold_list(th_mixed_list *list, int64_t least) {
  bool has_changed = false;
  for (int i = 0; i < list->count; i++) {
    th_mixed folded = th_mixed_fold(list->at[i]);
    if (folded.value != list->at[i].value && folded.constant >= least) {
      list->at[i] = folded;
      has_changed = true;
    }
  }
  return has_changed;
}

th_dims th_mixed_constants(const th_mixed_list *list) {
  th_dims constants = {.count = 0};
  for (int i = 0; i < list->count; i++)
    th_dims_add(&constants, list->at[i].value ? TH_DYNAMIC : list->at[i].constant);
  return constants;
}

bool th_mixed_equal(th_mixed a, th_mixed b) {
  a = th_mixed_fold(a);
  b = th_mixed_fold(b);
  return a.value == b.value && (a.value || a.constant == b.constant);
}

bool th_mixed_lists_equal(const th_mixed_list *a, const th_mixed_list *b) {
  bool are_equal = a->count == b->count;
  for (int i = 0; are_equal && i < a->count; i++)
    are_equal = th_mixed_equal(a->at[i], b->at[i]);
  return are_equal;
}

th_affine *th_mixed_bound(th_bounds *bounds, th_mixed mixed) {
  return mixed.value ? th_bounds_get(bounds, mixed.value, TH_NO_DIMENSION)
                     : th_bounds_number(bounds, mixed.constant);
}

bool th_mixed_is(th_mixed mixed, int64_t constant) {
  return (!mixed.value || th_arith_match_int(mixed.value, &mixed.constant)) &&
         mixed.constant == constant;
}

// mixed-list ::= `[` ((integer | value) (`,` (integer | value))*)? `]`
bool th_parse_mixed(th_parser *parser, th_op *op, const char *name, int group) {
  int64_t constants[TH_MAX_RANK];
  int count = 0;
  th_parse_token(parser, "[");
  for (; th_parse_more(parser, count, "]"); count++) {
    if (count == TH_MAX_RANK)
      return th_parse_error(parser, NULL, "expected at most %d entries", TH_MAX_RANK);
    constants[count] = TH_DYNAMIC;
    if (th_parse_peek(parser, "%"))
      th_parse_operand(parser, group);
    else
      th_parse_int(parser, &constants[count]);
  }
  th_op_set_attr(op, name, th_attr_get_ints(th_op_context(op), (th_ints){constants, count}));
  return !th_parser_failed(parser);
}

void th_print_mixed(th_printer *printer, th_op *op, const char *name, int group) {
  th_mixed_list list = th_op_mixed(op, name, group);
  th_print(printer, "[");
  for (int i = 0; i < list.count; i++) {
    th_print(printer, i ? ", " : "");
    if (list.at[i].value)
      th_print_value(printer, list.at[i].value);
    else
      th_print_int(printer, list.at[i].constant);
  }
  th_print(printer, "]");
}

bool th_verify_mixed(th_op *op, const char *name, int group, int rank) {
  th_ints constants = th_op_ints(op, name);
  if (constants.count != rank)
    return th_op_error(op, "needs %d entries in '%s', one a dimension, but has %d", rank, name,
                       constants.count);
  int dynamic = 0, given = th_op_operand_group(op, group).count;
  for (int i = 0; i < rank; i++)
    dynamic += constants.at[i] == TH_DYNAMIC;
  return dynamic == given ||
         th_op_error(op, "has %d dynamic entries in '%s', but %d values for them", dynamic, name,
                     given);
}

th_named_attr th_operand_segments(th_context *context, const int32_t *sizes, int count) {
  return th_named("operandSegmentSizes",
                  th_attr_get_dense_array(th_type_get_int(context, 32), sizes, count));
}
