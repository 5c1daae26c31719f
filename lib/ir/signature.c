// Checks an op against the lists in its definition, and infers its result types.
#include "ir/op.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

static const char *plural(int count) { return count == 1 ? "" : "s"; }

static bool check_count(th_op *op, const th_entries *entries, int count, const char *noun) {
  int fixed = entries->count - entries->variable_count, spare = count - fixed;
  if (!entries->variable_count && spare != 0)
    return th_op_error(op, "expects %d %s%s, but has %d", fixed, noun, plural(fixed), count);
  if (spare < 0)
    return th_op_error(op, "expects at least %d %s%s, but has %d", fixed, noun, plural(fixed),
                       count);
  if (spare && spare % entries->variable_count)
    return th_op_error(op, "cannot divide %d %s%s among %d lists of equal length", spare, noun,
                       plural(spare), entries->variable_count);
  return true;
}

static bool check_segments(th_op *op, const th_entries *entries) {
  th_attr *sizes = th_op_attr(op, "operandSegmentSizes");
  if (!th_attr_is(sizes, TH_ATTR_DENSE_ARRAY) || !th_type_is_int(th_attr_type(sizes), 32) ||
      th_attr_count(sizes) != entries->count)
    return th_op_error(op, "needs 'operandSegmentSizes' to be an array<i32: ...> of %d sizes",
                       entries->count);
  int64_t total = 0;
  bool fits = true;
  for (int i = 0; i < entries->count; i++) {
    int64_t size = th_attr_int_at(sizes, i);
    fits &= entries->at[i].arity == TH_ONE ? size == 1 : size >= 0;
    total += size;
  }
  return (fits && total == op->operand_count) ||
         th_op_error(op, "has %d operand%s, which 'operandSegmentSizes' = %s does not describe",
                     op->operand_count, plural(op->operand_count), th_attr_str(sizes));
}

static bool check_group(th_op *op, th_entry *entry, th_values group, const char *noun) {
  if (entry->arity == TH_OPTIONAL && group.count > 1)
    return th_op_error(op, "expects at most one %s '%s', but has %d", noun,
                       th_attr_string(entry->name), group.count);
  for (int i = 0; entry->constraint && i < group.count; i++) {
    th_type *type = group.at[i]->type;
    if (type != entry->accepted && !entry->constraint->accepts_type(type))
      return th_op_error(op, "%s '%s' must be %s, but is %s", noun, th_attr_string(entry->name),
                         entry->constraint->description, th_type_str(type));
    entry->accepted = type;
  }
  return true;
}

// The quick way, for the most common op: one value for each entry, of a type seen there before.
static bool is_as_before(const th_entries *entries, th_values values) {
  if (entries->variable_count || values.count != entries->count)
    return false;
  for (int i = 0; i < values.count; i++)
    if (entries->at[i].constraint && values.at[i]->type != entries->at[i].accepted)
      return false;
  return true;
}

static bool check_operands(th_op *op, const th_entries *entries) {
  bool has_segments = op->info->traits & TH_OPERAND_SEGMENTS;
  if (!has_segments && is_as_before(entries, (th_values){op->operands, op->operand_count}))
    return true;
  if (has_segments ? !check_segments(op, entries)
                   : !check_count(op, entries, op->operand_count, "operand"))
    return false;
  for (int i = 0; i < entries->count; i++) {
    th_values group =
        entries->variable_count ? th_op_operand_group(op, i) : (th_values){op->operands + i, 1};
    if (!check_group(op, &entries->at[i], group, "operand"))
      return false;
  }
  return true;
}

static bool check_results(th_op *op, const th_entries *entries) {
  if (is_as_before(entries, (th_values){op->results, op->result_count}))
    return true;
  if (!check_count(op, entries, op->result_count, "result"))
    return false;
  for (int i = 0; op->result_count && i < entries->count; i++) {
    th_range range = th_entries_range(entries, i, op->result_count);
    th_values group = {op->results + range.start, range.count};
    if (!check_group(op, &entries->at[i], group, "result"))
      return false;
  }
  return true;
}

static bool check_attrs(th_op *op, const th_entries *entries) {
  th_named_attrs attrs = th_op_attrs(op);
  for (int i = 0; i < entries->count; i++) {
    const th_entry *entry = &entries->at[i];
    th_attr *value = NULL;
    for (int j = 0; j < attrs.count && !value; j++)
      value = attrs.at[j].name == entry->name ? attrs.at[j].value : NULL;
    if (!value && entry->arity == TH_ONE)
      return th_op_error(op, "requires attribute '%s'", th_attr_string(entry->name));
    const th_constraint *constraint = entry->constraint;
    if (value && constraint && constraint->accepts_attr && !constraint->accepts_attr(value))
      return th_op_error(op, "attribute '%s' must be %s, but is %s", th_attr_string(entry->name),
                         constraint->description, th_attr_str(value));
  }
  return true;
}

bool th_op_check_signature(th_op *op, bool with_results) {
  const th_signature *signature = th_op_info_signature(op->info);
  if ((op->extras || signature->regions.count || signature->successors.count) &&
      !(check_count(op, &signature->regions, th_op_regions(op).count, "region") &&
        check_count(op, &signature->successors, th_op_successors(op).count, "successor")))
    return false;
  return (!signature->attributes.count || check_attrs(op, &signature->attributes)) &&
         check_operands(op, &signature->operands) &&
         (!with_results || check_results(op, &signature->results));
}

// ---- Inference

struct th_inferred {
  th_context *context;
  th_type *few[4];
  TH_VECTOR(th_type *) types; // starts out in `few`
};

bool th_inferred_add(th_inferred *results, th_type *type) {
  if (type)
    TH_PUSH(&results->context->arena, &results->types, type);
  return type;
}

bool th_op_can_infer(th_op *op) {
  return op->info->def &&
         (op->info->def->infer || (th_op_has_trait(op, TH_SAME_TYPES) && op->operand_count));
}

static bool run_infer_hook(th_op *op, th_inferred *results) {
  results->context = op->info->context;
  results->types.at = results->few;
  results->types.count = 0;
  results->types.capacity = TH_COUNT(results->few);
  if (op->info->def->infer)
    return op->info->def->infer(op, results);
  for (int i = 0; i < th_op_info_signature(op->info)->results.count; i++)
    th_inferred_add(results, op->operands[0]->type);
  return true;
}

bool th_op_infer(th_op *op, th_types *results) {
  th_inferred inferred;
  if (!th_op_can_infer(op) || !th_op_check_signature(op, false) || !run_infer_hook(op, &inferred))
    return false;
  th_types types = {inferred.types.at, inferred.types.count};
  *results = th_type_tuple_elements(th_type_get_tuple(op->info->context, types));
  return true;
}

static bool check_same_types(th_op *op) {
  th_type *first = NULL;
  for (int i = 0; i < op->operand_count + op->result_count; i++) {
    th_value *value = i < op->operand_count ? op->operands[i] : op->results[i - op->operand_count];
    first = first ? first : value->type;
    if (value->type != first)
      return th_op_error(op,
                         "requires the same type for all operands and results, but has %s and %s",
                         th_type_str(first), th_type_str(value->type));
  }
  return true;
}

bool th_op_check_result_types(th_op *op) {
  if (th_op_has_trait(op, TH_SAME_TYPES) && !check_same_types(op))
    return false;
  if (!op->info->def->infer)
    return true;
  th_inferred inferred;
  if (!run_infer_hook(op, &inferred))
    return false;

  bool (*result_fits)(th_type *, th_type *) = op->info->dialect->def->result_fits;
  th_types types = {inferred.types.at, inferred.types.count};
  bool fits = types.count == op->result_count;
  for (int i = 0; fits && i < types.count; i++) {
    th_type *stated = op->results[i]->type;
    fits = stated == types.at[i] || (result_fits && result_fits(stated, types.at[i]));
  }
  th_context *context = op->info->context;
  return fits ||
         th_op_error(op, "states the result types %s, but its operands and attributes give %s",
                     th_types_str(context, th_values_types(context, th_op_results(op))),
                     th_types_str(context, types));
}
