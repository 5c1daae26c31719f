// Writes ops, in generic or custom form, and the regions and blocks in them.
#include "text/printer.h"
#include "text/syntax.h"

// A flag of th_print_region's for the generic form, where an empty block must not vanish.
enum { LABEL_EMPTY_BLOCK = 1 << 8 };

void th_print_values(th_printer *printer, th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_print_comma(printer, i);
    th_print_value(printer, values.at[i]);
  }
}

// ---- Attributes

static bool is_segment_sizes(th_op *op, th_attr *name) {
  return th_op_has_trait(op, TH_OPERAND_SEGMENTS) &&
         th_text_is(th_attr_text(name), "operandSegmentSizes");
}

static bool is_property(th_op *op, th_attr *name) {
  return op->info->def && (th_entries_find(&th_op_info_signature(op->info)->attributes, name) ||
                           is_segment_sizes(op, name));
}

static bool is_listed(const char *list, th_text name) {
  for (size_t size; list && *list; list += size + (list[size] == ' ')) {
    size = strcspn(list, " ");
    if (size == name.size && memcmp(list, name.at, size) == 0)
      return true;
  }
  return false;
}

static bool is_implied(th_op *op, th_named_attr entry) {
  th_named_attrs implied = th_syntax_implied(op->info);
  for (int i = 0; i < implied.count; i++)
    if (implied.at[i].name == entry.name)
      return implied.at[i].value == entry.value;
  return false;
}

static void print_attr_dict(th_printer *printer, th_op *op, const char *elided, const char *opening,
                            bool only_properties) {
  th_named_attrs attrs = th_op_attrs(op);
  bool has_started = false;
  for (int i = 0; i < attrs.count; i++) {
    th_named_attr entry = attrs.at[i];
    if (is_listed(elided, th_attr_text(entry.name)) || is_segment_sizes(op, entry.name) ||
        is_implied(op, entry) || (only_properties && !is_property(op, entry.name)))
      continue;
    th_print(printer, has_started ? ", " : opening);
    th_print_entry(printer, entry);
    has_started = true;
  }
  if (has_started)
    th_print(printer, only_properties ? "}>" : "}");
}

void th_print_prop_dict(th_printer *printer, th_op *op, const char *elided) {
  print_attr_dict(printer, op, elided, " <{", true);
}

void th_print_attr_dict(th_printer *printer, th_op *op, const char *elided) {
  print_attr_dict(printer, op, elided, " {", false);
}

void th_print_attr_dict_with_keyword(th_printer *printer, th_op *op, const char *elided) {
  print_attr_dict(printer, op, elided, " attributes {", false);
}

// ---- Regions

void th_print_function_argument(th_printer *printer, th_value *argument, th_attr *attrs) {
  th_print_value(printer, argument);
  th_print(printer, ": ");
  th_print_type(printer, argument->type);
  if (th_attr_entries(attrs).count) {
    th_print_char(printer, ' ');
    th_print_attr(printer, attrs);
  }
  th_print_trailing_loc(printer, th_value_loc(argument), true);
}

void th_print_typed_argument(th_printer *printer, th_value *argument) {
  th_print_function_argument(printer, argument, NULL);
}

static void print_label(th_printer *printer, th_block *block) {
  th_print_newline(printer, 0);
  th_print_successor(printer, block);
  for (int i = 0; i < block->arguments.count; i++) {
    th_print(printer, i ? ", " : "(");
    th_print_typed_argument(printer, block->arguments.at[i]);
  }
  th_print(printer, block->arguments.count ? "):" : ":");
  th_names_print_predecessors(printer, block);
}

// A terminator that carries anything cannot be left out.
static bool is_implicit(th_op *op) {
  return !op->next && th_op_has_trait(op, TH_TERMINATOR) && !op->operand_count && !op->attrs &&
         !th_op_successors(op).count && !th_op_next_nested(op, op);
}

void th_print_region(th_printer *printer, th_region *region, uint32_t flags) {
  const char *outer_dialect = printer->default_dialect;
  const th_op_def *def = region->op ? region->op->info->def : NULL;
  printer->default_dialect = def ? def->default_dialect : NULL;
  th_print_char(printer, '{');
  TH_EACH_BLOCK (block, region) {
    if (block->previous || (block->arguments.count && !(flags & TH_REGION_NO_ARGUMENTS)) ||
        (!block->first && flags & LABEL_EMPTY_BLOCK))
      print_label(printer, block);
    printer->indentation++;
    for (th_op *op = block->first; op; op = op->next) {
      if (flags & TH_REGION_NO_TERMINATOR && !block->next && is_implicit(op))
        break;
      if (!printer->is_collecting)
        th_print_newline(printer, 0);
      th_print_op(printer, op);
    }
    printer->indentation--;
  }
  th_print_newline(printer, 0);
  th_print_char(printer, '}');
  printer->default_dialect = outer_dialect;
}

// ---- The generic form

// The op's attributes, and the implied values of those that it lacks.
static th_named_attrs attrs_with_implied(th_printer *printer, th_op *op) {
  th_named_attrs lists[] = {th_syntax_implied(op->info), th_op_attrs(op)};
  if (!lists[0].count || !lists[1].count)
    return lists[!lists[0].count];
  TH_VECTOR(th_named_attr) all = {0};
  for (int i = 0; i < TH_COUNT(lists); i++)
    for (int j = 0; j < lists[i].count; j++)
      TH_PUSH(&printer->arena, &all, lists[i].at[j]);
  return th_attr_entries(
      th_attr_get_dictionary(printer->context, (th_named_attrs){all.at, all.count}));
}

static void print_some_attrs(th_printer *printer, th_op *op, th_named_attrs attrs,
                             bool properties) {
  bool has_started = false;
  for (int i = 0; i < attrs.count; i++) {
    if (is_property(op, attrs.at[i].name) != properties)
      continue;
    th_print(printer, has_started ? ", " : properties ? " <{" : " {");
    th_print_entry(printer, attrs.at[i]);
    has_started = true;
  }
  if (has_started)
    th_print(printer, properties ? "}>" : "}");
}

static void print_generic(th_printer *printer, th_op *op) {
  th_print_string(printer, th_attr_text(op->info->name));
  th_print_char(printer, '(');
  th_print_values(printer, th_op_operands(op));
  th_print_char(printer, ')');
  th_blocks successors = th_op_successors(op);
  for (int i = 0; i < successors.count; i++) {
    th_print(printer, i ? ", " : "[");
    th_print_successor(printer, successors.at[i]);
  }
  th_print(printer, successors.count ? "]" : "");

  th_named_attrs attrs = attrs_with_implied(printer, op);
  print_some_attrs(printer, op, attrs, true);
  if (op->extras && op->extras->properties) {
    th_print(printer, " <");
    th_print_attr(printer, op->extras->properties);
    th_print_char(printer, '>');
  }
  th_regions regions = th_op_regions(op);
  for (int i = 0; i < regions.count; i++) {
    th_print(printer, i ? ", " : " (");
    th_print_region(printer, regions.at[i], LABEL_EMPTY_BLOCK);
  }
  th_print(printer, regions.count ? ")" : "");
  print_some_attrs(printer, op, attrs, false);
  th_print(printer, " : ");
  th_print_signature(printer, op);
}

// The order in which MLIR looks for aliases, which is not that of the text.
static void collect_generic(th_printer *printer, th_op *op) {
  th_regions regions = th_op_regions(op);
  for (int i = 0; i < regions.count; i++)
    th_print_region(printer, regions.at[i], 0);
  th_print_signature(printer, op);
  th_aliases_visit(printer, op->extras ? op->extras->properties : NULL, false);
  th_aliases_visit(printer, op->attrs, false);
}

// ---- The custom form

static bool has_custom_form(th_printer *printer, th_op *op) {
  const th_op_def *def = op->info->def;
  if (printer->flags & TH_PRINT_GENERIC || !def ||
      !(def->print || (def->format && th_syntax_format(op->info))))
    return false;
  bool (*prints_generic)(th_op *) = op->info->dialect->def->prints_generic;
  return !prints_generic || !prints_generic(op);
}

static void print_custom(th_printer *printer, th_op *op) {
  const th_op_def *def = op->info->def;
  if (printer->default_dialect && !strcmp(printer->default_dialect, op->info->dialect->def->name) &&
      !strchr(def->name, '.'))
    th_print(printer, def->name);
  else
    th_print_text(printer, th_attr_text(op->info->name));
  if (def->print)
    def->print(printer, op);
  else
    th_print_by_format(printer, op);
}

// ---- Either

// An op's location is made only when it is asked for.
static void print_op_loc(th_printer *printer, th_op *op) {
  if (printer->flags & TH_PRINT_LOCATIONS)
    th_print_trailing_loc(printer, th_op_loc(op), false);
}

static bool types_have_aliases(th_printer *printer, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (th_aliases_occur_in(printer, values.at[i]->type))
      return true;
  return false;
}

// Only an op's own syntax knows which of its attributes and types it shows, but most need no
// asking.
static void collect(th_printer *printer, th_op *op) {
  print_op_loc(printer, op);
  if (!op->extras && !th_aliases_occur_in(printer, op->attrs) &&
      !types_have_aliases(printer, th_op_operands(op)) &&
      !types_have_aliases(printer, th_op_results(op)))
    return;
  if (has_custom_form(printer, op))
    print_custom(printer, op);
  else
    collect_generic(printer, op);
  printer->out.size = 0;
}

void th_print_op(th_printer *printer, th_op *op) {
  if (printer->is_collecting) {
    collect(printer, op);
    return;
  }
  int indentation = printer->indentation;
  th_names_print_results(printer, op);
  if (has_custom_form(printer, op))
    print_custom(printer, op);
  else
    print_generic(printer, op);
  print_op_loc(printer, op);
  printer->indentation = indentation;
}
