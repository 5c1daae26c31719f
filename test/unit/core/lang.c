#include "lang.h"

static bool infer_constant(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_attr_type(th_op_attr(op, "value")));
}

static bool infer_variable(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_type_get_none(th_op_context(op)));
}

static bool fold_add(th_op *op, th_folded *results) {
  th_attr *a = th_value_constant(th_op_operand(op, 0)),
          *b = th_value_constant(th_op_operand(op, 1));
  if (a && b)
    results->constant =
        th_attr_get_integer(th_attr_type(a), th_attr_integer(a) + th_attr_integer(b));
  return a && b;
}

static bool may_divide_by_zero(th_op *op) {
  th_attr *divisor = th_value_constant(th_op_operand(op, 1));
  return !divisor || !th_attr_integer(divisor);
}

static void flow_branch(th_flow *flow, th_op *op, th_op *from) {
  (void)from;
  th_attr *condition = th_flow_constant(flow, th_op_operand(op, 0));
  for (int i = 0; i < 2; i++)
    if (!condition || th_attr_integer(condition) != i)
      th_flow_to_successor(flow, i);
}

static void flow_repeat(th_flow *flow, th_op *op, th_op *from) {
  (void)op;
  th_flow_to_region(flow, 0, th_op_operands(from));
  th_flow_to_results(flow, th_op_operands(from));
}

static bool access_variable(th_op *op, th_slot_access *access) {
  th_values operands = th_op_operands(op);
  access->slot = operands.count ? operands.at[0] : th_op_result(op, 0);
  access->stored = operands.count == 2 ? operands.at[1] : NULL;
  access->type = access->stored   ? th_value_type(access->stored)
                 : operands.count ? th_op_result_type(op, 0)
                                  : th_attr_type(th_op_attr(op, "type"));
  return true;
}

#define BINARY                                                                                     \
  .operands = "a b", .results = "result", .format = "$a `,` $b attr-dict `:` type($result)"
#define TERMINATOR .operands = "values*", .format = "attr-dict ($values^ `:` type($values))?"

static const th_op_def ops[] = {
    {"func", 0, TH_FUNCTION | TH_SYMBOL | TH_ISOLATED, .regions = "body",
     .parse = th_parse_function, .print = th_print_function},
    {"return", 0, TH_PURE | TH_TERMINATOR, TERMINATOR},
    {"call", 0, TH_CALL, .operands = "arguments*", .results = "results*", .attributes = "callee?",
     .format = "$callee `(` operands `)` attr-dict `:` functional-type(operands, results)"},
    {"constant", 0, TH_PURE | TH_CONSTANT, .results = "result", .attributes = "value?",
     .format = "attr-dict $value", .infer = infer_constant},
    {"add", 0, TH_PURE | TH_SAME_TYPES, BINARY, .fold = fold_add},
    {"divide", 0, TH_PURE | TH_SAME_TYPES, BINARY, .may_trap = may_divide_by_zero},
    {"cast", 0, TH_PURE, .operands = "input", .results = "result",
     .format = "$input attr-dict `:` type($input) `to` type($result)"},
    {"here", .format = "attr-dict"},
    {"goto", 0, TH_PURE | TH_TERMINATOR | TH_BRANCH, .operands = "values*", .successors = "to",
     .format = "$to (`(` $values^ `:` type($values) `)`)? attr-dict"},
    {"branch", 0, TH_PURE | TH_TERMINATOR | TH_BRANCH | TH_OPERAND_SEGMENTS,
     .operands = "condition:bool a* b*", .successors = "yes no",
     .format = "$condition `,` $yes (`(` $a^ `:` type($a) `)`)? `,` $no "
               "(`(` $b^ `:` type($b) `)`)? attr-dict",
     .flow = flow_branch},
    {"repeat", 0, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_LOOP | TH_SAME_TYPES,
     .operands = "first", .results = "last", .regions = "body",
     .format = "$first attr-dict `:` type($first) $body", .flow = flow_repeat},
    {"next", 0, TH_PURE | TH_TERMINATOR, TERMINATOR},
    {"var", 0, TH_REMOVABLE, .results = "slot", .attributes = "type:type",
     .format = "attr-dict `:` $type", .infer = infer_variable, .slot_access = access_variable},
    {"get", 0, TH_REMOVABLE, .operands = "slot", .results = "value",
     .format = "$slot attr-dict `:` type($value)", .slot_access = access_variable},
    {"set", .operands = "slot value", .format = "$slot `,` $value attr-dict `:` type($value)",
     .slot_access = access_variable},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

static th_value *create_constant(th_builder *builder, th_attr *constant, th_type *type) {
  return TH_BUILD(builder, .name = "lang.constant", .results = TH_TYPES(type),
                  .attrs = TH_NAMED_ATTRS(th_named("value", constant)));
}

static bool may_inline(th_op *op, th_op *call) {
  (void)call;
  return strcmp(th_op_name(op), "lang.here") != 0;
}

static th_value *create_cast(th_builder *builder, th_value *value, th_type *type) {
  if (th_type_kind(type) != TH_TYPE_INTEGER ||
      th_type_kind(th_value_type(value)) != TH_TYPE_INTEGER)
    return NULL;
  return TH_BUILD(builder, .name = "lang.cast", .operands = TH_VALUES(value),
                  .results = TH_TYPES(type));
}

th_context *set_up_lang(fixture *self) {
  static const th_dialect_def lang = {"lang", .load = load, .create_constant = create_constant,
                                      .may_inline = may_inline, .create_cast = create_cast};
  static const th_dialect_def strict = {"strict", .load = load};
  th_context *context = set_up(self);
  ck_assert(th_dialect_register(context, &lang) && th_dialect_register(context, &strict) &&
            th_register_cleanup_passes(context));
  return context;
}

th_op *parse_valid(fixture *self, const char *source) {
  th_op *module = parse(self, source);
  ck_assert_msg(module, "%s", self->error);
  return module;
}

th_op *marked(th_op *root, const char *mark) {
  th_op *op = root;
  while (op && !th_op_attr(op, mark))
    op = th_op_next_nested(op, root);
  ck_assert_msg(op, "no op has the attribute '%s'", mark);
  return op;
}

const char *transformed(fixture *self, const char *pipeline, const char *source) {
  th_op *module = parse_valid(self, source);
  ck_assert_msg(th_run_pipeline(module, pipeline) && th_op_verify(module), "%s", self->error);
  return squeezed(module);
}
