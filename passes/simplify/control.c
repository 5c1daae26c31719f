// Branches whose choice is known, values that pass through a branch or a loop unchanged, and
// tuples.
#include "simplify/rules.h"

// Has the users of `value` use `replacement`. Returns whether there were any.
static bool redirect(th_value *value, th_value *replacement) {
  bool is_used = value->first_use;
  th_value_replace_uses(value, replacement);
  return is_used;
}

// ---- if and case

static bool replace_with_branch(th_op *op, int index) {
  th_block *branch = th_op_body(op, index);
  if (!th_values_same_types(th_op_results(op), th_op_operands(branch->last)))
    return false;
  while (branch->first != branch->last)
    th_op_move(branch->first, th_before(op));
  th_op_replace(op, th_op_operands(branch->last));
  return true;
}

static bool take_constant_branch(th_builder *builder, th_op *op) {
  (void)builder;
  th_attr *choice = th_splat_constant(op->operands[0]);
  if (!choice)
    return th_op_regions(op).count == 1 && replace_with_branch(op, 0);
  return replace_with_branch(op, th_hlo_taken_branch(op, choice));
}

// A result that every branch takes from the same outer value is that value.
static bool forward_common_results(th_builder *builder, th_op *op) {
  (void)builder;
  int branch_count = th_op_regions(op).count;
  bool has_changed = false;
  for (int i = 0; i < op->result_count && branch_count > 1; i++) {
    th_value *value = th_op_body(op, 0)->last->operands[i];
    int agreeing = 1;
    while (agreeing < branch_count && th_op_body(op, agreeing)->last->operands[i] == value)
      agreeing++;
    if (agreeing == branch_count && value->type == op->results[i]->type)
      has_changed |= redirect(op->results[i], value);
  }
  return has_changed;
}

// case(convert(p)) {a} {b}  =>  if p {b} else {a}, which is how JAX writes a cond
static bool branch_on_boolean(th_builder *builder, th_op *op) {
  th_op *convert = th_defined_by(op->operands[0], TH_HLO_CONVERT);
  th_regions regions = th_op_regions(op);
  if (!convert || regions.count != 2 || !th_type_is_int(th_value_element(convert->operands[0]), 1))
    return false;
  th_op *branch = TH_BUILD_OP(
      builder, .kind = TH_HLO_IF, .operands = TH_VALUES(convert->operands[0]),
      .results = th_values_types(th_op_context(op), th_op_results(op)),
      .regions = TH_REGIONS(th_region_take(regions.at[1]), th_region_take(regions.at[0])));
  th_op_replace(op, th_op_results(branch));
  return true;
}

// ---- while

static bool skip_loop_that_never_runs(th_builder *builder, th_op *op) {
  (void)builder;
  th_block *condition = th_op_body(op, 0);
  th_attr *goes_on = th_splat_constant(condition->last->operands[0]);
  if (!goes_on || th_attr_int_at(goes_on, 0) ||
      !th_values_same_types(th_op_results(op), th_op_operands(op)))
    return false;
  for (th_op *inner = condition->first; inner != condition->last; inner = inner->next)
    if (!th_op_is_pure(inner))
      return false;
  th_op_replace(op, th_op_operands(op));
  return true;
}

// State that never changes is read from outside the loop. Another rule then drops it.
static bool forward_invariant_state(th_builder *builder, th_op *op) {
  (void)builder;
  th_block *condition = th_op_body(op, 0), *body = th_op_body(op, 1);
  bool has_changed = false;
  for (int i = 0; i < op->operand_count; i++) {
    th_value *initial = op->operands[i], *next = body->last->operands[i];
    th_value *copies[] = {th_block_argument(body, i), th_block_argument(condition, i),
                          op->results[i]};
    if (next != copies[0] && !th_same_value(next, initial))
      continue;
    for (int j = 0; j < TH_COUNT(copies); j++)
      has_changed |= copies[j]->type == initial->type && redirect(copies[j], initial);
  }
  return has_changed;
}

// The constant that each round adds to the state, or NULL.
static th_value *step_of(th_block *body, int index) {
  th_op *add = th_defined_by(body->last->operands[index], TH_HLO_ADD);
  return add && add->operands[0] == body->arguments.at[index] && th_value_constant(add->operands[1])
             ? add->operands[1]
             : NULL;
}

// Of two counters that start alike and take the same steps, as in a fori_loop, one will do.
static bool merge_counters(th_builder *builder, th_op *op) {
  (void)builder;
  th_block *condition = th_op_body(op, 0), *body = th_op_body(op, 1);
  bool has_changed = false;
  for (int i = 0, first = -1; i < op->operand_count; i++) {
    if (!step_of(body, i))
      continue;
    if (first < 0)
      first = i;
    else if (th_same_value(op->operands[i], op->operands[first]) &&
             th_same_value(step_of(body, i), step_of(body, first))) {
      redirect(body->arguments.at[i], body->arguments.at[first]);
      redirect(condition->arguments.at[i], condition->arguments.at[first]);
      redirect(op->results[i], op->results[first]);
      has_changed = true;
    }
  }
  return has_changed;
}

// ---- Tuples

static bool is_tuple(th_type *type) { return th_type_kind(type) == TH_TYPE_TUPLE; }

// get_tuple_element(tuple(a, b), 1)  =>  b
static bool take_element(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *tuple = th_value_op(op->operands[0]);
  return th_op_kind(tuple) == TH_HLO_TUPLE &&
         th_forward(op, tuple->operands[th_op_int(op, "index", 0)]);
}

// tuple(get_tuple_element(t, 0), get_tuple_element(t, 1))  =>  t
static bool drop_repacking(th_builder *builder, th_op *op) {
  (void)builder;
  th_value *whole = NULL;
  for (int i = 0; i < op->operand_count; i++) {
    th_op *element = th_value_op(op->operands[i]);
    if (th_op_kind(element) != TH_HLO_GET_TUPLE_ELEMENT || th_op_int(element, "index", 0) != i ||
        (whole && element->operands[0] != whole))
      return false;
    whole = element->operands[0];
  }
  return th_forward(op, whole);
}

static void add_leaves(th_builder *builder, th_arena *arena, th_value_list *leaves,
                       th_value *value) {
  if (!is_tuple(value->type)) {
    TH_PUSH(arena, leaves, value);
    return;
  }
  th_types elements = th_type_tuple_elements(value->type);
  th_type *i32 = th_type_get_int(th_builder_context(builder), 32);
  for (int i = 0; i < elements.count; i++)
    add_leaves(builder, arena, leaves,
               TH_BUILD(builder, .kind = TH_HLO_GET_TUPLE_ELEMENT, .operands = TH_VALUES(value),
                        .results = TH_TYPES(elements.at[i]),
                        .attrs = TH_NAMED_ATTRS(th_named("index", th_attr_get_integer(i32, i)))));
}

// The leaves of the op's operands, taken just before it.
static th_values unpack_operands(th_builder *builder, th_arena *arena, th_op *op) {
  th_value_list leaves = {0};
  th_builder_set_place(builder, th_before(op));
  for (int i = 0; i < op->operand_count; i++)
    add_leaves(builder, arena, &leaves, op->operands[i]);
  return (th_values){leaves.at, leaves.count};
}

// Makes a value of `type` from the next of the leaves.
static th_value *pack(th_builder *builder, th_arena *arena, th_type *type, th_values leaves,
                      int *next) {
  if (!is_tuple(type))
    return leaves.at[(*next)++];
  th_types types = th_type_tuple_elements(type);
  th_value **elements = TH_NEW_ARRAY(arena, th_value *, types.count);
  for (int i = 0; i < types.count; i++)
    elements[i] = pack(builder, arena, types.at[i], leaves, next);
  return TH_BUILD(builder, .kind = TH_HLO_TUPLE, .operands = {elements, types.count},
                  .results = TH_TYPES(type));
}

// Has the users of `values` use the same, packed from the leaves from `next` on.
static void repack(th_builder *builder, th_arena *arena, th_values values, th_values leaves,
                   int next) {
  for (int i = 0; i < values.count; i++)
    th_value_replace_uses(values.at[i], pack(builder, arena, values.at[i]->type, leaves, &next));
}

static void flatten_arguments(th_builder *builder, th_arena *arena, th_block *block) {
  int count = block->arguments.count;
  th_types types =
      th_types_flatten(arena, th_values_types(block->context, th_block_arguments(block)));
  bool *is_old = TH_NEW_ARRAY(arena, bool, count + types.count);
  memset(is_old, true, count);
  for (int i = 0; i < types.count; i++)
    th_block_add_argument(block, types.at[i], th_builder_loc(builder));
  th_builder_set_place(builder, th_at_start(block));
  repack(builder, arena, (th_values){block->arguments.at, count}, th_block_arguments(block), count);
  th_block_erase_arguments(block, is_old);
}

// A loop or a branch carries the leaves of its tuples. They are packed and unpacked at its borders,
// where the rules above then cancel them.
static bool flatten_tuples(th_builder *builder, th_op *op) {
  bool has_tuple = false, is_loop = th_op_kind(op) == TH_HLO_WHILE;
  for (int i = 0; i < op->result_count; i++)
    has_tuple |= is_tuple(op->results[i]->type);
  if (!has_tuple)
    return false;
  th_arena arena = th_context_scratch(th_op_context(op));
  for (int i = 0; i < th_op_regions(op).count; i++) {
    th_block *block = th_op_body(op, i);
    flatten_arguments(builder, &arena, block);
    if (!is_loop || i == 1)
      th_op_set_operands(block->last, unpack_operands(builder, &arena, block->last));
  }
  th_values operands = unpack_operands(builder, &arena, op);
  th_types results = th_values_types(th_op_context(op), th_op_results(op));
  th_op *flat = th_rebuild(builder, op, operands, th_types_flatten(&arena, results));
  if (flat) {
    repack(builder, &arena, th_op_results(op), th_op_results(flat), 0);
    th_op_erase(op);
  }
  th_arena_free(&arena);
  return flat;
}

const th_rule th_control_rules[] = {
    {TH_HLO_IF, TH_REWRITE(take_constant_branch), .flags = TH_RULE_ANY_TYPES | TH_RULE_EVALUATES},
    {TH_HLO_IF, TH_REWRITE(flatten_tuples), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_IF, TH_REWRITE(forward_common_results), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_CASE, TH_REWRITE(take_constant_branch), .flags = TH_RULE_ANY_TYPES | TH_RULE_EVALUATES},
    {TH_HLO_CASE, TH_REWRITE(flatten_tuples), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_CASE, TH_REWRITE(forward_common_results), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_CASE, TH_REWRITE(branch_on_boolean), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_WHILE, TH_REWRITE(skip_loop_that_never_runs),
     .flags = TH_RULE_ANY_TYPES | TH_RULE_EVALUATES},
    {TH_HLO_WHILE, TH_REWRITE(flatten_tuples), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_WHILE, TH_REWRITE(forward_invariant_state), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_WHILE, TH_REWRITE(merge_counters)},
    {TH_HLO_GET_TUPLE_ELEMENT, TH_REWRITE(take_element), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_TUPLE, TH_REWRITE(drop_repacking), .flags = TH_RULE_ANY_TYPES},
    {0},
};
