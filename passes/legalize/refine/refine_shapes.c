// --hlo-refine-shapes specialises a program to the shapes of its arguments. Ops are visited in the
// order of the text. Each has its sizes evaluated, infers its results anew, and is swapped for its
// static twin if it has one. A loop is taken to keep the shapes that it starts with, which its end
// then confirms. Whatever is still dynamic afterwards is an error, unless `partial`.
#include "legalize/refine/refine_shapes.h"

#include "dialects/func/func.h"
#include "dialects/hlo/attributes.h"
#include "dialects/tensor/tensor.h"
#include "ir/context.h"
#include "ir/op.h"
#include "legalize/refine/assertions.h"
#include "legalize/refine/dynamic_ops.h"
#include "tinyhlo/text.h"

static bool is_dynamic(th_type *type) {
  if (th_type_kind(type) != TH_TYPE_TUPLE)
    return th_type_kind(type) == TH_TYPE_TENSOR && !th_type_is_static(type);
  th_types elements = th_type_tuple_elements(type);
  for (int i = 0; i < elements.count; i++)
    if (is_dynamic(elements.at[i]))
      return true;
  return false;
}

static th_value *first_dynamic(th_values values) {
  for (int i = 0; i < values.count; i++)
    if (is_dynamic(th_value_type(values.at[i])))
      return values.at[i];
  return NULL;
}

// ---- Carrying types forward

static bool shapes_agree(th_type *a, th_type *b) {
  return th_type_kind(a) == TH_TYPE_TENSOR ? th_shapes_compatible(a, b) : th_types_compatible(a, b);
}

// Gives `value`, which belongs to `op`, all that `known` says of its shape.
static bool refine_value(th_op *op, th_value *value, th_type *known) {
  th_type *stated = th_value_type(value);
  if (!is_dynamic(stated))
    return false;
  if (!shapes_agree(stated, known))
    return th_op_error(op, "has a %s for these arguments, but states %s", th_type_str(known),
                       th_type_str(stated));
  th_value_set_type(value, th_hlo_refine_type(stated, known));
  return th_value_type(value) != stated;
}

static bool refine_values(th_op *op, th_values values, th_types known) {
  bool changed = false;
  for (int i = 0; i < values.count && i < known.count; i++)
    changed |= refine_value(op, values.at[i], known.at[i]);
  return changed;
}

static bool infer_results(th_op *op) {
  th_types inferred;
  return first_dynamic(th_op_results(op)) && th_op_infer(op, &inferred) &&
         refine_values(op, th_op_results(op), inferred);
}

static bool refine_loop(th_op *op) {
  th_types initial = th_values_types(th_op_context(op), th_op_operands(op));
  bool changed = refine_values(op, th_op_results(op), initial);
  for (int i = 0; i < 2; i++)
    changed |= refine_values(op, th_block_arguments(th_op_body(op, i)), initial);
  return changed;
}

static bool check_loop_end(th_op *loop, th_op *end) {
  for (int i = 0; th_op_block(end) == th_op_body(loop, 1) && i < th_op_operands(end).count; i++)
    if (!shapes_agree(th_op_operand_type(loop, i), th_op_operand_type(end, i)))
      return th_op_error(loop, "turns a %s into a %s, but a loop must keep the shapes of its state",
                         th_type_str(th_op_operand_type(loop, i)),
                         th_type_str(th_op_operand_type(end, i)));
  return false;
}

// The end of an op's last region refines it, so that the ops after it see the outcome.
static bool refine_at_end(th_builder *builder, th_op *end) {
  (void)builder;
  th_op *parent = th_op_parent(end);
  if (th_op_kind(parent) == TH_HLO_WHILE)
    return check_loop_end(parent, end);
  th_regions regions = th_op_regions(parent);
  bool is_last = th_block_region(th_op_block(end)) == regions.at[regions.count - 1];
  return is_last && th_is_hlo_or_chlo(parent) && infer_results(parent);
}

static bool refine_function_results(th_builder *builder, th_op *end) {
  th_context *context = th_builder_context(builder);
  th_op *function = th_op_parent(end);
  th_type *stated = th_func_type(function);
  th_types found = th_values_types(context, th_op_operands(end));
  th_type *type = th_type_get_function(context, th_type_inputs(stated), found);
  if (type == stated || th_block_next(th_op_body(function, 0)))
    return false;
  if (!th_types_compatible(th_type_get_tuple(context, found),
                           th_type_get_tuple(context, th_type_results(stated))))
    return th_op_error(end, "returns %s for these arguments, but the function states %s",
                       th_types_str(context, found),
                       th_types_str(context, th_type_results(stated)));
  th_func_set_type(function, type);
  return true;
}

static bool keep_shapes(th_op *op) {
  return first_dynamic(th_op_results(op)) && th_expand_keeps_shapes(op) &&
         refine_values(op, th_op_results(op),
                       th_values_types(th_op_context(op), th_op_operands(op)));
}

// The size of a group is stated only where its ids are not multiplied by the partitions.
static bool resize_by_group(th_op *op) {
  bool gathers = th_op_kind(op) == TH_HLO_ALL_GATHER;
  if ((!gathers && th_op_kind(op) != TH_HLO_REDUCE_SCATTER) || op->result_count != 1)
    return false;
  th_attr *groups = th_op_attr(op, "replica_groups");
  if (!th_attr_is(groups, TH_ATTR_DENSE) || !th_attr_count(groups) ||
      !th_type_is_static(op->operands[0]->type) ||
      (th_hlo_int_field(th_op_attr(op, "channel_handle"), "handle") > 0 &&
       !th_op_attr(op, "use_global_device_ids")))
    return false;
  th_dims shape = th_dims_from(th_value_shape(op->operands[0]));
  int64_t members = th_type_dim(th_attr_type(groups), 1);
  int64_t *size = &shape.at[th_op_int(op, gathers ? "all_gather_dim" : "scatter_dimension", 0)];
  if (!gathers)
    *size /= members;
  return (!gathers || th_checked_multiply(*size, members, size)) &&
         refine_value(op, op->results[0],
                      th_type_with_shape(op->results[0]->type, th_dims_ints(&shape)));
}

// ---- Branches

static bool holds_custom_call(th_op *op) {
  TH_EACH_NESTED_OP (inner, op)
    if (th_op_kind(inner) == TH_HLO_CUSTOM_CALL)
      return true;
  return false;
}

// A branch that is not taken may have other shapes, a false assertion, or a call that exists only
// on another platform.
static bool take_known_branch(th_builder *builder, th_op *op) {
  bool matters = first_dynamic(th_op_results(op)) || holds_custom_call(op);
  th_attr *selector =
      matters ? th_evaluation_constant(th_pattern_shared_data(builder), th_op_operand(op, 0))
              : NULL;
  if (!selector)
    return false;
  th_block *taken = th_op_body(op, th_hlo_taken_branch(op, selector));
  th_op_replace(op, th_block_inline_copy(builder, taken, (th_values){0}));
  return true;
}

// ---- The patterns

// convert(x) or cast(x)  =>  x, once the two types are the same
static bool drop_cast(th_builder *builder, th_op *op) {
  (void)builder;
  return th_op_operand_type(op, 0) == th_op_result_type(op, 0) &&
         th_replace(op, th_op_operand(op, 0));
}

// A cast that only forgets sizes.
static bool drop_vague_cast(th_builder *builder, th_op *op) {
  if (op->operand_count != 1 || op->result_count != 1 || !is_dynamic(op->results[0]->type) ||
      !th_types_compatible(op->operands[0]->type, op->results[0]->type))
    return false;
  bool changed = refine_value(op, op->results[0], op->operands[0]->type);
  return drop_cast(builder, op) || changed;
}

// What StableHLO's own refinement puts around an argument that it has made static.
static bool drop_operand_wrapper(th_builder *builder, th_op *op) {
  (void)builder;
  return th_hlo_calls(op, "stablehlo.shape_refinement_operand_wrapper") && op->operand_count &&
         op->result_count == 1 &&
         th_types_compatible(op->operands[0]->type, op->results[0]->type) &&
         th_replace(op, op->operands[0]);
}

// One visit does it all, so that the ops after this one see the outcome.
static bool refine(th_builder *builder, th_op *op) {
  if (th_op_kind(op) == TH_HLO_WHILE)
    return refine_loop(op);
  int64_t errors = th_op_context(op)->error_count;
  bool changed = th_refine_fold_sizes(builder, op);
  changed |= (th_is_hlo_or_chlo(op) && infer_results(op)) || keep_shapes(op) || resize_by_group(op);
  return (th_op_context(op)->error_count == errors && th_refine_make_static(builder, op)) ||
         changed;
}

static const th_pattern patterns[] = {
    {TH_BUILTIN_UNREALIZED_CONVERSION_CAST, TH_REWRITE(drop_vague_cast)},
    {TH_FUNC_RETURN, TH_REWRITE(refine_function_results)},
    {TH_HLO_CASE, TH_REWRITE(take_known_branch)},
    {TH_HLO_CONVERT, TH_REWRITE(drop_cast)},
    {TH_HLO_CUSTOM_CALL, TH_REWRITE(th_refine_check_assertion)},
    {TH_HLO_CUSTOM_CALL, TH_REWRITE(drop_operand_wrapper)},
    {TH_HLO_IF, TH_REWRITE(take_known_branch)},
    {TH_HLO_RETURN, TH_REWRITE(refine_at_end)},
    {TH_TENSOR_CAST, TH_REWRITE(drop_cast)},
    {TH_REWRITE(refine)},
};

// ---- What stays dynamic

static const char *describe_value(th_value *value) {
  th_context *context = th_type_context(th_value_type(value));
  th_op *op = th_value_op(value), *owner = th_block_parent(th_value_block(value));
  int index = th_value_index(value);
  if (op)
    return th_context_format(context, "the result of '%s'", th_op_name(op));
  if (th_op_kind(owner) != TH_FUNC_FUNC)
    return th_context_format(context, "argument %d of '%s'", index, th_op_name(owner));
  th_attr *all = th_op_attr(owner, "arg_attrs");
  th_attr *name =
      all ? th_attr_lookup(th_attr_elements(all).at[index], "jax.global_constant") : NULL;
  return th_context_format(context, "argument %d%s%s of @%s", index, name ? ", the constant " : "",
                           name ? th_context_format(context, "%s,", th_attr_str(name)) : "",
                           th_attr_string(th_symbol_name(owner)));
}

static th_values function_arguments(th_op *op) {
  th_block *body = th_op_kind(op) == TH_FUNC_FUNC ? th_op_body(op, 0) : NULL;
  return body ? th_block_arguments(body) : (th_values){0};
}

// If so, the op inside is the one to name.
static bool holds_dynamic_result(th_op *op) {
  TH_EACH_NESTED_OP (inner, op)
    if (th_is_hlo_or_chlo(inner) && first_dynamic(th_op_results(inner)))
      return true;
  return false;
}

static bool check_static(th_op *op) {
  th_value *argument = first_dynamic(function_arguments(op));
  if (argument)
    return th_error(th_op_report_loc(op), "%s is a %s, and needs a static shape",
                    describe_value(argument), th_type_str(th_value_type(argument)));
  th_value *result = th_is_hlo_or_chlo(op) ? first_dynamic(th_op_results(op)) : NULL;
  if ((!result && !th_refine_is_dynamic_op(op)) || holds_dynamic_result(op))
    return true;
  th_values sizes = th_refine_size_operands(op);
  for (int i = 0; i < sizes.count; i++) {
    th_value *obstacle = th_evaluation_obstacle(sizes.at[i]);
    if (obstacle)
      return th_op_error(op, "stays dynamic: its sizes depend on %s, which is not a constant",
                         describe_value(obstacle));
  }
  return th_op_error(op, "stays dynamic: the shapes of the arguments do not decide its %s",
                     result ? th_type_str(th_value_type(result)) : "sizes");
}

// ---- The pass

// Gives each argument the type, or has it stand for the constant, that `list` holds for it.
static bool specialize(th_op *function, th_attrs list) {
  th_context *context = th_op_context(function);
  th_values arguments = function_arguments(function);
  if (list.count != arguments.count)
    return th_op_error(function, "has %d arguments, but the option gives %d", arguments.count,
                       list.count);
  for (int i = 0; i < list.count; i++) {
    bool is_constant = th_attr_is(list.at[i], TH_ATTR_DENSE);
    th_type *stated = th_value_type(arguments.at[i]), *type = th_attr_type(list.at[i]);
    if (!(is_constant || th_attr_is(list.at[i], TH_ATTR_TYPE)) ||
        !th_types_compatible(stated, type))
      return th_op_error(function, "takes a %s as argument %d, which %s does not fit",
                         th_type_str(stated), i, th_attr_str(list.at[i]));
    th_value_set_type(arguments.at[i], th_hlo_refine_type(stated, type));
    if (is_constant) {
      th_builder *builder = th_builder_create(context);
      th_builder_set_place(builder, th_at_start(th_op_body(function, 0)));
      th_builder_set_loc(builder, th_op_loc(function));
      th_value_replace_uses(arguments.at[i], th_hlo_constant(builder, list.at[i]));
      th_builder_destroy(builder);
    }
  }
  th_func_set_type(function, th_type_get_function(context, th_values_types(context, arguments),
                                                  th_type_results(th_func_type(function))));
  return true;
}

static bool specialize_main(th_op *root, const char *arguments) {
  th_context *context = th_op_context(root);
  th_op *function = th_symbol_lookup(root, th_attr_get_string(context, "main"));
  if (th_op_kind(function) != TH_FUNC_FUNC)
    return th_op_error(root, "has no function @main to take the option 'arguments'");
  const char *text = th_context_format(context, "[%s]", arguments);
  th_attr *list = th_attr_parse(context, (th_text){text, strlen(text)}, "arguments");
  return list && specialize(function, th_attr_elements(list));
}

// A caller's arguments may be static already. The inliner wants them just as the callee states
// them.
static void cast_arguments(th_op *call) {
  th_op *callee = th_symbol_lookup(call, th_op_attr(call, "callee"));
  th_types stated = th_type_inputs(th_func_type(callee));
  th_builder *builder = th_builder_create(th_op_context(call));
  th_builder_stand_in(builder, call);
  for (int i = 0; i < stated.count; i++)
    if (th_op_operand_type(call, i) != stated.at[i] && th_type_kind(stated.at[i]) == TH_TYPE_TENSOR)
      th_op_set_operand(call, i,
                        TH_BUILD(builder, .kind = TH_HLO_CONVERT, .results = {&stated.at[i], 1},
                                 .operands = TH_VALUES(th_op_operand(call, i))));
  th_builder_destroy(builder);
}

// Merging equal ops lets a slice see that its limits are its starts plus a size.
static bool flatten(th_op *root) {
  TH_EACH_NESTED_OP (op, root)
    if (th_op_kind(op) == TH_FUNC_CALL)
      cast_arguments(op);
  return th_run_pipeline(root, "inline,cse");
}

static bool has_work(th_op *op) {
  if (th_op_kind(op) == TH_FUNC_FUNC) {
    th_types results = th_type_results(th_func_type(op));
    for (int i = 0; i < results.count; i++)
      if (is_dynamic(results.at[i]))
        return true;
    return first_dynamic(function_arguments(op));
  }
  return th_is_hlo_or_chlo(op) && (first_dynamic(th_op_results(op)) ||
                                   th_refine_is_dynamic_op(op) || th_refine_is_assertion(op));
}

static bool refine_shapes(th_pass *pass, th_op *root) {
  const char *arguments = th_pass_string(pass, "arguments");
  th_op *first = root;
  while (first && !has_work(first))
    first = th_op_next_nested(first, root);
  if (!first && !*arguments)
    return true;
  if ((*arguments && !specialize_main(root, arguments)) || !flatten(root))
    return false;

  th_evaluation *evaluation = th_evaluation_create(th_pass_context(pass));
  th_pattern_set *set = th_pattern_set_create(th_pass_context(pass), evaluation);
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded = th_apply_patterns(root, set, 0);
  th_pattern_set_destroy(set);
  th_evaluation_destroy(evaluation);
  bool must_be_static = !th_pass_bool(pass, "partial");
  for (th_op *op = root; must_be_static && succeeded && op; op = th_op_next_nested(op, root))
    succeeded = check_static(op);
  // An op whose results were static already has not looked at its refined operands.
  return succeeded && th_op_verify(root);
}

static const th_pass_option options[] = {
    {"arguments", TH_OPTION_STRING, "", "For each argument of @main, a type or a dense constant"},
    {"partial", TH_OPTION_BOOL, "false", "Leave dynamic what the arguments do not decide"},
    {0},
};

const th_pass_def th_refine_shapes_pass = {
    "hlo-refine-shapes", "Make all shapes static, given those of the arguments",
    .run = refine_shapes, .options = options, .anchor = "builtin.module"};
