// --xla-legalize-tf: TensorFlow's ops to xla_hlo.
//
// Calls are inlined first, so that each op sees one set of shapes. Then an op is converted as soon
// as its operands are. Its results get the types that the HLO builders infer, whatever `?` the
// graph states, and an operand such as a shape or an axis is evaluated when a rule asks for it. So
// static argument types are enough to make the whole program static, in one sweep.
#include "legalize/tf/passes.h"
#include "legalize/tf/rules.h"

#include "dialects/func/func.h"
#include "ir/context.h"
#include "tinyhlo/pattern.h"

static const th_tf_rule *const families[] = {
    th_tf_shape_rules,       th_tf_elementwise_rules, th_tf_nn_rules,
    th_tf_contraction_rules, th_tf_convolution_rules, th_tf_pooling_rules,
    th_tf_reduction_rules,   th_tf_slicing_rules,     th_tf_strided_slice_rules,
    th_tf_indexing_rules,    th_tf_image_rules,       th_tf_matrix_rules,
    th_tf_random_rules,      th_tf_control_rules,     th_tf_list_rules,
    th_tf_check_rules,       th_tf_diagonal_rules,
};

typedef struct {
  th_arena arena;
  th_dialect *xla_hlo;
  th_map rules; // by an op's info
  th_map settled;
  th_evaluation *evaluation;
  bool is_portable;
} legalizer;

static const th_tf_rule *search_rules(const char *name) {
  for (int i = 0; i < TH_COUNT(families); i++)
    for (const th_tf_rule *rule = families[i]; rule->name; rule++)
      if (strcmp(rule->name, name) == 0)
        return rule;
  return NULL;
}

static const th_tf_rule *rule_for(legalizer *state, th_op *op) {
  th_map_slot *slot = th_map_entry(&state->arena, &state->rules, op->info);
  if (!slot->pointer)
    slot->pointer = (void *)search_rules(th_op_name(op) + strlen("tf."));
  return slot->pointer;
}

static bool has_operands_for(th_op *op, const th_tf_rule *rule) {
  return rule->operand_count < 0 ? op->operand_count >= AT_LEAST(rule->operand_count)
                                 : op->operand_count == rule->operand_count;
}

static th_tf_op view(legalizer *state, th_op *op, const th_tf_rule *rule) {
  return (th_tf_op){.op = op,
                    .context = th_op_context(op),
                    .in = op->operands,
                    .element = op->result_count ? element_of(op->results[0]) : NULL,
                    .variant = rule->variant,
                    .arena = &state->arena,
                    .settled = &state->settled,
                    .evaluation = state->evaluation,
                    .is_portable = state->is_portable};
}

// ---- Converting one op

// An op that waits for another counts as legal. The driver comes back to it when the other is
// converted, and if that never happens, reports only the op that is to blame.
static bool is_legal(th_op *op, void *state) {
  if (!th_tf_is_tf(op))
    return true;
  const th_tf_rule *rule = rule_for(state, op);
  if (!rule || !has_operands_for(op, rule))
    return false;
  th_tf_op tf = view(state, op, rule);
  if (rule->waits)
    return rule->waits(&tf);
  for (int i = 0; i < op->operand_count; i++)
    if (th_tf_is_pending(&tf, op->operands[i]))
      return true;
  return false;
}

static bool check_result(th_tf_op *tf, int index) {
  th_value *stated = tf->op->results[index], *made = tf->results[index];
  if (!made)
    return !stated->first_use || th_decline(tf->op, "the use of result %d is not supported", index);
  // A tensor list is stated as a variant, and becomes a tensor.
  return !th_type_width(element_of(stated)) || th_types_compatible(stated->type, made->type) ||
         th_decline(tf->op, "result %d is stated as %s, but the operands make it %s", index,
                    th_type_str(stated->type), th_type_str(made->type));
}

static bool convert(th_tf_op *tf, const th_tf_rule *rule) {
  th_op *op = tf->op;
  if (!op->result_count)
    return th_decline(op, "it has no result");
  for (int i = 0; i < op->operand_count; i++)
    if (!th_tf_check_operand(tf, i, rule->takes_dynamic_shapes) ||
        (rule->needs_same_shapes && !th_tf_check_same_shape(tf, i, 0)))
      return false;
  tf->results = TH_NEW_ARRAY(tf->arena, th_value *, op->result_count);
  tf->results[0] = rule->convert(tf);
  if (!tf->results[0])
    return false;
  for (int i = 0; i < op->result_count; i++)
    if (!check_result(tf, i))
      return false;
  th_op_replace(op, (th_values){tf->results, op->result_count});
  return true;
}

static bool apply_rule(th_builder *builder, th_op *op) {
  legalizer *state = th_pattern_shared_data(builder);
  const th_tf_rule *rule = rule_for(state, op);
  if (!rule)
    return th_decline(op, "this TensorFlow op is not supported");
  if (!has_operands_for(op, rule)) {
    bool is_least = rule->operand_count < 0;
    return th_decline(op, "it has %d operands, and needs %s%d", op->operand_count,
                      is_least ? "at least " : "",
                      is_least ? AT_LEAST(rule->operand_count) : rule->operand_count);
  }
  th_tf_op tf = view(state, op, rule);
  tf.builder = builder;
  th_builder_set_dialect(builder, state->xla_hlo);
  return rule->rewrite ? rule->rewrite(&tf) : convert(&tf, rule);
}

// ---- The whole program

static bool has_tf_ops(th_op *root) {
  TH_EACH_NESTED_OP (op, root)
    if (th_tf_is_tf(op))
      return true;
  return false;
}

// A resource, or a reference such as !tf_type.f32ref.
static bool is_variable(th_value *value) {
  if (!holds(value, TH_TYPE_OPAQUE))
    return false;
  const char *name = th_type_str(element_of(value));
  return th_starts_with(name, "!tf") &&
         (strstr(name, ".resource") || strcmp(name + strlen(name) - 3, "ref") == 0);
}

bool th_tf_check_frozen(th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (is_variable(values.at[i]))
      return th_op_error(
          op, "uses a variable; freeze the graph before exporting it: from "
              "tensorflow.python.framework.convert_to_constants, call "
              "convert_variables_to_constants_v2(concrete_function, lower_control_flow=False)");
  return true;
}

static bool check_frozen(th_op *root) {
  TH_EACH_NESTED_OP (op, root)
    if (th_tf_is_tf(op) &&
        !(th_tf_check_frozen(op, th_op_operands(op)) && th_tf_check_frozen(op, th_op_results(op))))
      return false;
  return true;
}

static bool inline_functions(th_op *root) {
  th_builder *builder = th_builder_create(th_op_context(root));
  bool succeeded = true, has_calls = false;
  for (th_op *op = th_op_next_nested(root, root), *next; op && succeeded; op = next) {
    next = th_op_next_nested(op, root);
    has_calls |= th_op_kind(op) == TH_FUNC_CALL;
    succeeded = !th_tf_is_tf(op) || th_tf_expand_functional_op(builder, op);
    has_calls |= op->is_erased;
  }
  th_builder_destroy(builder);
  return succeeded && (!has_calls || th_run_pipeline(root, "inline"));
}

static bool convert_ops(th_op *root, bool is_portable) {
  static const th_pattern pattern = {TH_REWRITE(apply_rule)};
  th_context *context = th_op_context(root);
  legalizer state = {th_context_scratch(context), .xla_hlo = th_dialect_find(context, "xla_hlo"),
                     .evaluation = th_evaluation_create(context), .is_portable = is_portable};
  th_pattern_set *set = th_pattern_set_create(context, &state);
  th_pattern_set_add(set, &pattern, 1);
  bool succeeded = th_convert(root, set, is_legal);
  th_pattern_set_destroy(set);
  th_evaluation_destroy(state.evaluation);
  th_arena_free(&state.arena);
  return succeeded;
}

static void update_result_types(th_op *root) {
  th_context *context = th_op_context(root);
  TH_EACH_NESTED_OP (op, root) {
    if (th_op_kind(op) != TH_FUNC_RETURN)
      continue;
    th_op *function = th_op_parent(op);
    th_types inputs = th_type_inputs(th_func_type(function));
    th_types results = th_values_types(context, th_op_operands(op));
    th_func_set_type(function, th_type_get_function(context, inputs, results));
  }
}

static bool legalize(th_pass *pass, th_op *root) {
  if (!has_tf_ops(root))
    return true;
  if (!check_frozen(root) || !inline_functions(root) ||
      !convert_ops(root, th_pass_bool(pass, "portable")))
    return false;
  update_result_types(root);
  // Types have become more exact, which may show that an op of another dialect does not fit. With
  // no patterns, the driver then erases the shape arithmetic that is left unused.
  return th_op_verify(root) && th_apply_patterns(root, NULL, 0);
}

static const th_pass_option options[] = {
    {"portable", TH_OPTION_BOOL, "false",
     "Leave out what other compilers lack, such as run-time checks"},
    {0},
};

const th_pass_def th_legalize_tf_pass = {"xla-legalize-tf", "Convert TensorFlow ops to xla_hlo",
                                         .run = legalize, .options = options};

// ---- To StableHLO

static bool is_tf_attribute(const char *name) {
  // JAX writes tf.aliasing_output too, and it has a meaning here.
  return (th_starts_with(name, "tf.") && strcmp(name, "tf.aliasing_output") != 0) ||
         strcmp(name, "allow_soft_placement") == 0;
}

static th_attr *without_tf_entries(th_context *context, th_attr *dictionary) {
  th_named_attrs all = th_attr_entries(dictionary);
  th_named_attr *kept = th_context_allocate(context, all.count, sizeof *kept);
  int count = 0;
  for (int i = 0; i < all.count; i++)
    if (!is_tf_attribute(th_attr_string(all.at[i].name)))
      kept[count++] = all.at[i];
  return th_attr_get_dictionary(context, (th_named_attrs){kept, count});
}

// `name` is arg_attrs or res_attrs.
static void strip_list(th_op *function, const char *name) {
  th_context *context = th_op_context(function);
  if (!th_op_attr(function, name))
    return;
  th_attrs all = th_attr_elements(th_op_attr(function, name));
  th_attr **stripped = th_context_allocate(context, all.count, sizeof *stripped);
  bool keeps_any = false;
  for (int i = 0; i < all.count; i++) {
    stripped[i] = without_tf_entries(context, all.at[i]);
    keeps_any |= th_attr_entries(stripped[i]).count > 0;
  }
  th_op_set_attr(function, name,
                 keeps_any ? th_attr_get_array(context, (th_attrs){stripped, all.count}) : NULL);
}

static bool strip_attributes(th_pass *pass, th_op *root) {
  for (th_op *op = root; op; op = th_op_next_nested(op, root)) {
    if (th_op_has_trait(op, TH_FUNCTION | TH_SYMBOL_TABLE))
      th_op_set_attrs(op, without_tf_entries(th_pass_context(pass), op->attrs));
    if (th_op_kind(op) == TH_FUNC_FUNC) {
      strip_list(op, "arg_attrs");
      strip_list(op, "res_attrs");
    }
  }
  return true;
}

const th_pass_def th_strip_tf_attributes_pass = {
    "strip-tf-attributes", "Remove TensorFlow's attributes from modules and functions",
    .run = strip_attributes};

const th_pass_def th_tf_to_stablehlo_pass = {
    "tf-to-stablehlo", "Convert a TensorFlow graph to simplified StableHLO",
    .pipeline = "xla-legalize-tf{portable=true},strip-tf-attributes,chlo-legalize-to-stablehlo,"
                "hlo-legalize-to-stablehlo,algebraic-simplify,cse"};
