// The ops that name functions. Before anything is converted, a call op becomes a func.call, and If,
// Case and While become their Region forms with a func.call in each region, for the inliner to
// take over.
//
// TensorFlow lets a call's types differ from the callee's in what they know of shapes. A
// tf.Identity on each side bridges that until the shapes are worked out.
#include "legalize/tf/rules.h"

#include "dialects/func/func.h"

typedef struct {
  const char *name;
  const char *region_form;  // NULL for a call
  const char *functions[2]; // the attributes that name them
} functional_op;

static const functional_op functional_ops[] = {
    {"PartitionedCall", NULL, {"f"}},
    {"StatefulPartitionedCall", NULL, {"f"}},
    {"LegacyCall", NULL, {"f"}},
    {"If", "tf.IfRegion", {"then_branch", "else_branch"}},
    {"StatelessIf", "tf.IfRegion", {"then_branch", "else_branch"}},
    {"Case", "tf.CaseRegion", {"branches"}},
    {"StatelessCase", "tf.CaseRegion", {"branches"}},
    {"While", "tf.WhileRegion", {"cond", "body"}},
    {"StatelessWhile", "tf.WhileRegion", {"cond", "body"}},
};

static th_op *retype(th_builder *builder, th_values values, th_types types) {
  return TH_BUILD_OP(builder, .name = "tf.IdentityN", .operands = values, .results = types);
}

// Returns the func.call, or NULL with an error.
static th_op *call(th_builder *builder, th_op *op, th_attr *name, th_values arguments,
                   int result_count) {
  th_op *callee = th_attr_is(name, TH_ATTR_SYMBOL_REF) ? th_symbol_lookup(op, name) : NULL;
  if (th_op_kind(callee) != TH_FUNC_FUNC) {
    th_op_error(op, "refers to %s, which is not a function", name ? th_attr_str(name) : "nothing");
    return NULL;
  }
  th_type *type = th_func_type(callee);
  if (th_type_inputs(type).count != arguments.count ||
      th_type_results(type).count != result_count) {
    th_op_error(op, "needs a function of %d arguments and %d results, but %s has type %s",
                arguments.count, result_count, th_attr_str(name), th_type_str(type));
    return NULL;
  }
  return TH_BUILD_OP(builder, .kind = TH_FUNC_CALL,
                     .operands = th_op_results(retype(builder, arguments, th_type_inputs(type))),
                     .results = th_type_results(type),
                     .attrs = TH_NAMED_ATTRS(th_named("callee", name)));
}

// A loop's regions take its state as arguments. A branch uses the op's operands where they are.
static th_region *calling_region(th_builder *builder, th_op *op, th_attr *name, bool is_loop,
                                 int result_count) {
  th_context *context = th_op_context(op);
  th_block *block = th_block_create(context, is_loop ? th_values_types(context, th_op_operands(op))
                                                     : (th_types){0});
  th_values arguments =
      is_loop ? th_block_arguments(block) : (th_values){op->operands + 1, op->operand_count - 1};
  th_builder_set_place(builder, th_at_end(block));
  th_op *called = call(builder, op, name, arguments, result_count);
  if (!called || !TH_BUILD_OP(builder, .name = "tf.Yield", .operands = th_op_results(called)))
    return NULL;
  return th_region_create(context, block);
}

static th_op *region_form(th_builder *builder, th_op *op, const functional_op *form,
                          th_types results) {
  th_context *context = th_op_context(op);
  th_attr *named[] = {th_op_attr(op, form->functions[0]),
                      form->functions[1] ? th_op_attr(op, form->functions[1]) : NULL};
  th_attrs names =
      th_attr_is(named[0], TH_ATTR_ARRAY) ? th_attr_elements(named[0]) : (th_attrs){named, 2};
  bool is_loop = strcmp(form->region_form, "tf.WhileRegion") == 0;
  if (!is_loop && !op->operand_count) {
    th_op_error(op, "needs an operand that chooses the branch");
    return NULL;
  }
  th_region **regions = th_context_allocate(context, names.count, sizeof *regions);
  for (int i = 0; i < names.count; i++) {
    regions[i] =
        calling_region(builder, op, names.at[i], is_loop, is_loop && i == 0 ? 1 : op->result_count);
    if (!regions[i])
      return NULL;
  }
  th_builder_set_place(builder, th_before(op));
  return TH_BUILD_OP(builder, .name = form->region_form,
                     .operands = {op->operands, is_loop ? op->operand_count : 1},
                     .results = results, .regions = {regions, names.count});
}

bool th_tf_expand_functional_op(th_builder *builder, th_op *op) {
  const functional_op *form = NULL;
  for (int i = 0; i < TH_COUNT(functional_ops) && !form; i++)
    if (th_tf_is_named(op, functional_ops[i].name))
      form = &functional_ops[i];
  if (!form)
    return true;
  if (th_op_regions(op).count)
    return th_op_error(op, "names its functions, and must not have regions");
  th_builder_stand_in(builder, op);
  th_types results = th_values_types(th_op_context(op), th_op_results(op));
  th_op *made;
  if (form->region_form) {
    made = region_form(builder, op, form, results);
  } else {
    made =
        call(builder, op, th_op_attr(op, form->functions[0]), th_op_operands(op), op->result_count);
    made = made ? retype(builder, th_op_results(made), results) : NULL;
  }
  if (made)
    th_op_replace(op, th_op_results(made));
  return made;
}
