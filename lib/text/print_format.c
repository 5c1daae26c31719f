// Writes an op by following the steps of its format.
#include "text/printer.h"
#include "text/syntax.h"

static th_values values_of(th_op *op, th_subject subject) {
  if (!subject.entry)
    return subject.is_result ? th_op_results(op) : th_op_operands(op);
  const th_signature *signature = th_op_info_signature(op->info);
  if (!subject.is_result)
    return signature->operands.variable_count ? th_op_operand_group(op, subject.index)
                                              : (th_values){op->operands + subject.index, 1};
  th_range range = th_entries_range(&signature->results, subject.index, op->result_count);
  return (th_values){range.count ? op->results + range.start : NULL, range.count};
}

// Which of the op's regions or successors a step stands for.
static th_range range_of(th_op *op, const th_step *step) {
  const th_signature *signature = th_op_info_signature(op->info);
  int index = step->subject.index;
  return step->kind == TH_STEP_REGIONS
             ? th_entries_range(&signature->regions, index, th_op_regions(op).count)
             : th_entries_range(&signature->successors, index, th_op_successors(op).count);
}

static th_attr *implied_value(th_op *op, const th_step *step) {
  th_named_attrs implied = th_syntax_implied(op->info);
  for (int i = 0; i < implied.count; i++)
    if (implied.at[i].name == step->subject.entry->name)
      return implied.at[i].value;
  return NULL;
}

static th_attr *attr_of(th_op *op, const th_step *step) {
  th_attr *attr = th_op_attr(op, th_attr_string(step->subject.entry->name));
  return attr ? attr : implied_value(op, step);
}

static bool is_present(th_op *op, const th_step *anchor) {
  switch (anchor->kind) {
  case TH_STEP_ATTR: return attr_of(op, anchor) != implied_value(op, anchor);
  case TH_STEP_SUCCESSORS: return range_of(op, anchor).count;
  case TH_STEP_REGIONS: {
    th_range range = range_of(op, anchor);
    return range.count && th_op_body(op, range.start);
  }
  case TH_STEP_CUSTOM:
  case TH_STEP_CLAUSE:
    for (int i = 1; i <= anchor->length; i++)
      if (anchor[i].subject.entry && is_present(op, anchor + i))
        return true;
    return false;
  default: return values_of(op, anchor->subject).count;
  }
}

static void print_attr(th_printer *printer, th_op *op, const th_step *step) {
  th_attr *attr = attr_of(op, step);
  if (!attr)
    return;
  switch (step->spelling) {
  case TH_SPELL_BY_HOOKS: step->subject.entry->constraint->print(printer, op, attr); break;
  case TH_SPELL_UNTYPED: th_print_untyped_attr(printer, attr); break;
  case TH_SPELL_NOTHING: break;
  case TH_SPELL_LIST:
    th_print_char(printer, '[');
    th_print_array_elements(printer, attr);
    th_print_char(printer, ']');
    break;
  default: th_print_attr(printer, attr); break;
  }
}

static void print_regions_or_successors(th_printer *printer, th_op *op, const th_step *step) {
  th_range range = range_of(op, step);
  for (int i = 0; i < range.count; i++) {
    th_print_comma(printer, i);
    if (step->kind == TH_STEP_REGIONS)
      th_print_region(printer, th_op_regions(op).at[range.start + i], 0);
    else
      th_print_successor(printer, th_op_successors(op).at[range.start + i]);
  }
}

static void print_same_or_functional_type(th_printer *printer, th_op *op) {
  th_type *type = op->result_count    ? op->results[0]->type
                  : op->operand_count ? op->operands[0]->type
                                      : NULL;
  bool is_shared = type && th_type_kind(type) != TH_TYPE_FUNCTION &&
                   op->result_count == th_op_info_signature(op->info)->results.count;
  for (int i = 0; i < op->operand_count; i++)
    is_shared &= op->operands[i]->type == type;
  for (int i = 0; i < op->result_count; i++)
    is_shared &= op->results[i]->type == type;
  if (is_shared)
    th_print_type(printer, type);
  else
    th_print_signature(printer, op);
}

void th_print_by_format(th_printer *printer, th_op *op) {
  const th_format *format = th_syntax_format(op->info);
  for (int i = 0; i < format->count; i++) {
    const th_step *step = &format->steps[i];
    if (step->has_space)
      th_print_char(printer, ' ');
    switch (step->kind) {
    case TH_STEP_LITERAL: th_print(printer, step->literal); break;
    case TH_STEP_SPACE: break;
    case TH_STEP_OPERANDS: th_print_values(printer, values_of(op, step->subject)); break;
    case TH_STEP_ATTR: print_attr(printer, op, step); break;
    case TH_STEP_REGIONS:
    case TH_STEP_SUCCESSORS: print_regions_or_successors(printer, op, step); break;
    case TH_STEP_TYPES: th_print_value_types(printer, values_of(op, step->subject)); break;
    case TH_STEP_FUNCTIONAL_TYPE:
      th_print_functional_type(printer, values_of(op, step->subject),
                               values_of(op, step->second_subject));
      break;
    case TH_STEP_SAME_OR_FUNCTIONAL_TYPE: print_same_or_functional_type(printer, op); break;
    case TH_STEP_ATTR_DICT: th_print_attr_dict(printer, op, format->not_in_dict); break;
    case TH_STEP_ATTR_DICT_WITH_KEYWORD:
      th_print_attr_dict_with_keyword(printer, op, format->not_in_dict);
      break;
    case TH_STEP_PROP_DICT: th_print_prop_dict(printer, op, format->elided); break;
    case TH_STEP_CUSTOM:
      step->directive->print(printer, op, step->arguments);
      i += step->length;
      break;
    case TH_STEP_OILIST: break;
    case TH_STEP_CLAUSE:
    case TH_STEP_OPTIONAL: i += is_present(op, step + step->anchor) ? 0 : step->length; break;
    }
  }
}
