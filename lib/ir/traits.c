// Checks what an op's traits promise of its form, so that passes can rely on them in any dialect.
#include "ir/flow.h"

static bool has_types(th_values values, th_types types) {
  for (int i = 0; i < values.count && values.count == types.count; i++)
    if (values.at[i]->type != types.at[i])
      return false;
  return values.count == types.count;
}

static const char *types_str(th_context *context, th_values values) {
  return th_types_str(context, th_values_types(context, values));
}

// ---- Symbols

static bool may_be_nameless(th_op *op) {
  const th_entry *entry = th_entries_find(&th_op_info_signature(op->info)->attributes,
                                          th_attr_get_string(th_op_context(op), "sym_name"));
  return entry && entry->arity == TH_OPTIONAL && !th_op_has_trait(op, TH_FUNCTION);
}

static bool check_symbol(th_op *op) {
  th_attr *name = th_symbol_name(op), *visibility = th_op_attr(op, "sym_visibility");
  if (!name && (th_op_attr(op, "sym_name") || !may_be_nameless(op)))
    return th_op_error(op, "is a symbol, and so needs the string attribute 'sym_name'");
  if (visibility) {
    th_text text = th_attr_is(visibility, TH_ATTR_STRING) ? th_attr_text(visibility) : (th_text){0};
    if (!th_text_is(text, "public") && !th_text_is(text, "private") && !th_text_is(text, "nested"))
      return th_op_error(op,
                         "has the visibility %s; expected \"public\", \"private\" or \"nested\"",
                         th_attr_str(visibility));
  }
  th_op *parent = th_op_parent(op);
  if (!name || !parent || !parent->info->def)
    return true;
  if (!th_op_has_trait(parent, TH_SYMBOL_TABLE))
    return th_op_error(op, "is a symbol, but its parent '%s' is no symbol table",
                       th_op_name(parent));
  th_op *first = th_symbol_lookup(parent, name);
  if (!first || first == op)
    return true;
  th_error(th_op_report_loc(op), "redefinition of symbol named '%s'", th_attr_string(name));
  th_report(TH_NOTE, th_op_report_loc(first), "see existing symbol definition here");
  return false;
}

static bool check_table(th_op *op) {
  th_block *body = th_op_regions(op).count == 1 ? th_op_body(op, 0) : NULL;
  return (body && !body->next) ||
         th_op_error(op, "is a symbol table, and so needs one block, in its only region");
}

// ---- Functions

th_type *th_function_type(th_op *function) {
  th_attr *attr = th_op_attr(function, "function_type");
  th_type *type = th_attr_is(attr, TH_ATTR_TYPE) ? th_attr_type(attr) : NULL;
  return type && th_type_kind(type) == TH_TYPE_FUNCTION ? type : NULL;
}

th_op *th_op_callee(th_op *op) {
  th_attr *name = th_op_has_trait(op, TH_CALL) ? th_op_attr(op, "callee") : NULL;
  bool is_name = th_attr_is(name, TH_ATTR_SYMBOL_REF) || th_attr_is(name, TH_ATTR_STRING);
  th_op *callee = is_name ? th_symbol_lookup(op, name) : NULL;
  return callee && th_op_has_trait(callee, TH_FUNCTION) ? callee : NULL;
}

// The message reads "has `what` (...), but @function `verb` (...)".
static bool check_passed(th_op *op, const char *what, th_values values, th_op *function,
                         const char *verb, th_types wanted) {
  bool may_differ = op != function && op->info->dialect->def->create_cast;
  th_context *context = th_op_context(op);
  return (may_differ ? values.count == wanted.count : has_types(values, wanted)) ||
         th_op_error(op, "has %s %s, but @%s %s %s", what, types_str(context, values),
                     th_attr_string(th_symbol_name(function)), verb, th_types_str(context, wanted));
}

static bool check_dictionaries(th_op *op, const char *name, int wanted) {
  th_attr *list = th_op_attr(op, name);
  if (!list)
    return true;
  bool holds = th_attr_is(list, TH_ATTR_ARRAY);
  th_attrs elements = holds ? th_attr_elements(list) : (th_attrs){0};
  for (int i = 0; i < elements.count; i++)
    holds &= th_attr_is(elements.at[i], TH_ATTR_DICTIONARY);
  if (!holds)
    return th_op_error(op, "needs '%s' to be an array of dictionaries", name);
  return elements.count == wanted ||
         th_op_error(op, "needs %d dictionaries in '%s', but has %d", wanted, name, elements.count);
}

static bool check_function(th_op *op) {
  th_type *type = th_function_type(op);
  if (!type)
    return th_op_error(op, "is a function, and so needs a function type as 'function_type'");
  if (th_op_regions(op).count != 1)
    return th_op_error(op, "is a function, and so needs one region");
  if (!check_dictionaries(op, "arg_attrs", th_type_inputs(type).count) ||
      !check_dictionaries(op, "res_attrs", th_type_results(type).count))
    return false;
  th_block *body = th_op_body(op, 0);
  if (!body)
    return !th_symbol_is_public(op) ||
           th_op_error(op, "has no body, so it must be declared 'private'");
  return check_passed(op, "the block arguments", th_block_arguments(body), op, "takes",
                      th_type_inputs(type));
}

// MLIR lets a function end in another dialect's terminator, whatever that takes.
static bool check_return(th_op *op) {
  th_op *function = th_op_parent(op);
  if (!function || !th_op_has_trait(function, TH_FUNCTION) ||
      function->info->dialect != op->info->dialect || th_op_successors(op).count)
    return true;
  th_type *type = th_symbol_name(function) ? th_function_type(function) : NULL;
  return !type || check_passed(op, "the operands", th_op_operands(op), function, "returns",
                               th_type_results(type));
}

// The callee may come later in the module, and so not have been verified yet.
static bool check_call(th_op *op) {
  th_attr *name = th_op_attr(op, "callee");
  if (!name)
    return th_op_error(op, "is a call, and so needs the attribute 'callee'");
  th_op *callee = th_op_callee(op);
  th_type *type = callee ? th_function_type(callee) : NULL;
  if (!type)
    return th_op_error(op, "calls %s, which is not a function of this module", th_attr_str(name));
  return check_passed(op, "the operands", th_op_operands(op), callee, "takes",
                      th_type_inputs(type)) &&
         check_passed(op, "the results", th_op_results(op), callee, "returns",
                      th_type_results(type));
}

// ---- Branches

static bool check_cases(th_op *op, int case_count, int operand_count) {
  th_attr *sizes = th_op_attr(op, "case_operand_segments");
  bool fits = th_attr_is(sizes, TH_ATTR_DENSE_ARRAY) && th_type_is_int(th_attr_type(sizes), 32) &&
              th_attr_count(sizes) == case_count;
  int64_t total = 0;
  for (int i = 0; fits && i < case_count; i++) {
    fits = th_attr_int_at(sizes, i) >= 0;
    total += th_attr_int_at(sizes, i);
  }
  return (fits && total == operand_count) ||
         th_op_error(op,
                     "needs 'case_operand_segments' to be an array<i32: ...> that divides %d "
                     "operands among %d successors",
                     operand_count, case_count);
}

static bool check_branch(th_op *op) {
  const th_signature *signature = th_op_info_signature(op->info);
  th_blocks successors = th_op_successors(op);
  int first_group = signature->operands.count - signature->successors.count;
  bool fits = first_group >= 0 && signature->successors.count &&
              (signature->operands.variable_count <= 1 || th_op_has_trait(op, TH_OPERAND_SEGMENTS));
  for (int i = 0; fits && i < signature->successors.count; i++)
    fits = signature->operands.at[first_group + i].arity == TH_ANY_NUMBER;
  if (!fits)
    return th_op_error(op, "is a branch, so its definition needs a `*` operand for each successor, "
                           "and TH_OPERAND_SEGMENTS if it has several");
  for (int i = 0; i < signature->successors.count; i++)
    if (signature->successors.at[i].arity == TH_ANY_NUMBER &&
        !check_cases(op, th_entries_range(&signature->successors, i, successors.count).count,
                     th_op_operand_group(op, first_group + i).count))
      return false;

  th_context *context = th_op_context(op);
  for (int i = 0; i < successors.count; i++) {
    th_values passed = th_op_successor_operands(op, i),
              taken = th_block_arguments(successors.at[i]);
    if (!th_values_same_types(passed, taken))
      return th_op_error(op,
                         "needs its passed values, %s, to have the types of its successor's "
                         "arguments, %s",
                         types_str(context, passed), types_str(context, taken));
  }
  return true;
}

// ---- The rest

static bool check_constant(th_op *op) {
  return (op->result_count == 1 && !op->operand_count && th_op_attr(op, "value")) ||
         th_op_error(op, "is a constant, and so needs the attribute 'value', one result and no "
                         "operand");
}

bool th_op_check_traits(th_op *op) {
  uint32_t traits = op->info->traits;
  if (!(traits & (TH_CONSTANT | TH_SYMBOL | TH_SYMBOL_TABLE | TH_CALL | TH_TERMINATOR)))
    return true;
  return (!(traits & TH_CONSTANT) || check_constant(op)) &&
         (!(traits & TH_SYMBOL) || check_symbol(op)) &&
         (!(traits & TH_SYMBOL_TABLE) || check_table(op)) &&
         (!(traits & TH_FUNCTION) || check_function(op)) &&
         (!(traits & TH_CALL) || check_call(op)) && (!(traits & TH_BRANCH) || check_branch(op)) &&
         (!(traits & TH_TERMINATOR) || check_return(op));
}
