// Questions that passes ask about HLO ops, values and regions.
#include "dialects/hlo/family.h"
#include "ir/op.h"
#include "support/text.h"

bool th_hlo_is_elementwise(th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_HLO_BITCAST_CONVERT)
    return th_type_rank(th_op_operand_type(op, 0)) == th_type_rank(th_op_result_type(op, 0));
  return (kind >= TH_HLO_ABS && kind <= TH_HLO_SELECT) ||
         (kind >= TH_HLO_EXP2 && kind <= TH_HLO_LOG2) ||
         (kind >= TH_CHLO_ACOS && kind <= TH_CHLO_ZETA);
}

bool th_hlo_calls(th_op *op, const char *target) {
  return th_op_kind(op) == TH_HLO_CUSTOM_CALL &&
         th_text_is(th_attr_text(th_op_attr(op, "call_target_name")), target);
}

bool th_hlo_is_annotation(th_op *op) {
  static const char *const targets[] = {
      "annotate_device_placement",  "LayoutConstraint",          "Sharding",
      "SPMDFullToShardShape",       "SPMDShardToFullShape",      "xla.sdy.FuncResultSharding",
      "xla.sdy.GlobalToLocalShape", "xla.sdy.LocalToGlobalShape"};
  for (int i = 0; i < TH_COUNT(targets); i++)
    if (th_hlo_calls(op, targets[i]))
      return true;
  return false;
}

// An index that is out of range takes the last branch.
int th_hlo_taken_branch(th_op *op, th_attr *selector) {
  int64_t index = th_attr_int_at(selector, 0), last = th_op_regions(op).count - 1;
  if (th_op_kind(op) == TH_HLO_IF)
    return !index;
  return (int)(index < 0 || index > last ? last : index);
}

int th_hlo_region_kind(th_region *region) {
  th_block *block = th_region_first(region);
  th_op *op = block ? th_block_first(block) : NULL;
  if (!th_hlo_is_binary(th_op_kind(op)) || th_block_arguments(block).count != 2)
    return 0;
  th_op *end = th_op_next(op);
  if (th_op_kind(end) != TH_HLO_RETURN || th_op_operands(end).count != 1 ||
      th_op_operand(end, 0) != th_op_result(op, 0))
    return 0;
  th_value *first = th_block_argument(block, 0), *second = th_block_argument(block, 1);
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  bool is_swapped = lhs == second && rhs == first && th_op_has_trait(op, TH_COMMUTATIVE);
  return (lhs == first && rhs == second) || is_swapped ? th_op_kind(op) : 0;
}

static bool keeps_splats(int kind) {
  return kind == TH_HLO_BROADCAST || kind == TH_HLO_BROADCAST_IN_DIM ||
         kind == TH_HLO_DYNAMIC_BROADCAST_IN_DIM || kind == TH_HLO_RESHAPE ||
         kind == TH_HLO_DYNAMIC_RESHAPE;
}

th_attr *th_hlo_splat_of(th_value *value) {
  // The limit keeps a pass that asks about each link of a long chain linear.
  enum { MAX_STEPS = 16 };
  for (int i = 0; i < MAX_STEPS && keeps_splats(th_op_kind(th_value_op(value))); i++)
    value = th_op_operand(th_value_op(value), 0);
  th_attr *splat = th_splat_constant(value);
  return splat && th_attr_type(splat) == th_value_type(value) ? splat : NULL;
}

bool th_hlo_constant_ints(th_value *value, th_ints *ints) {
  th_attr *constant = th_dense_constant(value);
  if (!constant || th_attr_count(constant) > (int64_t)2 * TH_MAX_RANK ||
      !th_hlo_is_tensor_of(th_value_type(value), TH_ELEMENT_INTEGER | TH_ELEMENT_INDEX))
    return false;
  *ints = th_attr_ints(constant);
  return true;
}

static bool constant_of(th_value *value, int64_t *number) {
  th_attr *splat = th_hlo_splat_of(value);
  th_type *element = th_value_element(value);
  if (!splat || th_type_kind(element) != TH_TYPE_INTEGER || th_type_width(element) < 32)
    return false;
  *number = th_attr_int_at(splat, 0);
  return *number >= 0 && *number <= INT32_MAX;
}

int64_t th_hlo_count_rounds(th_op *loop) {
  th_block *condition = th_op_body(loop, 0), *body = th_op_body(loop, 1);
  th_op *test = th_value_op(th_op_operand(th_block_last(condition), 0));
  if (th_op_kind(test) != TH_HLO_COMPARE || th_hlo_direction_of(test) != TH_HLO_LT)
    return -1;
  th_value *counter = th_op_operand(test, 0);
  if (th_value_op(counter) || th_value_block(counter) != condition)
    return -1;
  int index = th_value_index(counter);
  th_op *next = th_value_op(th_op_operand(th_block_last(body), index));
  int64_t first, end, step;
  bool counts =
      th_op_kind(next) == TH_HLO_ADD && th_op_operand(next, 0) == th_block_argument(body, index) &&
      constant_of(th_op_operand(next, 1), &step) && step == 1 &&
      constant_of(th_op_operand(loop, index), &first) && constant_of(th_op_operand(test, 1), &end);
  return counts ? end - first : -1;
}

// ---- argmax and argmin

static th_op *definer(th_value *value, int kind) {
  return value && th_op_kind(th_value_op(value)) == kind ? th_value_op(value) : NULL;
}

static bool compares(th_value *value, th_hlo_direction direction, th_value *lhs, th_value *rhs) {
  th_op *op = definer(value, TH_HLO_COMPARE);
  return op && th_hlo_direction_of(op) == direction && th_op_operand(op, 0) == lhs &&
         th_op_operand(op, 1) == rhs && th_hlo_comparison_type_of(op) != TH_HLO_COMPARE_TOTALORDER;
}

// The condition under which `value` is `yes` and not `no`, or NULL.
static th_value *condition_of(th_value *value, th_value *yes, th_value *no) {
  th_op *op = definer(value, TH_HLO_SELECT);
  return op && th_op_operand(op, 1) == yes && th_op_operand(op, 2) == no ? th_op_operand(op, 0)
                                                                         : NULL;
}

int th_hlo_extremum_of(th_block *body) {
  if (th_block_arguments(body).count != 4)
    return 0;
  th_value *const *in = th_block_arguments(body).at;
  th_value *a = in[0], *a_index = in[1], *b = in[2], *b_index = in[3];
  th_op *terminator = th_block_last(body);
  th_value *wins = condition_of(th_op_operand(terminator, 0), a, b);
  th_op *stays = definer(condition_of(th_op_operand(terminator, 1), a_index, b_index), TH_HLO_OR);
  th_op *tie = stays ? definer(th_op_operand(stays, 1), TH_HLO_AND) : NULL;
  if (!tie || th_op_operand(stays, 0) != wins ||
      !compares(th_op_operand(tie, 0), TH_HLO_EQ, a, b) ||
      !compares(th_op_operand(tie, 1), TH_HLO_LT, a_index, b_index))
    return 0;
  th_op *or_is_nan = definer(wins, TH_HLO_OR);
  if (or_is_nan && compares(th_op_operand(or_is_nan, 1), TH_HLO_NE, a, a))
    wins = th_op_operand(or_is_nan, 0);
  else if (th_type_kind(th_value_element(a)) != TH_TYPE_INTEGER)
    return 0;
  return compares(wins, TH_HLO_GT, a, b)   ? TH_HLO_MAXIMUM
         : compares(wins, TH_HLO_LT, a, b) ? TH_HLO_MINIMUM
                                           : 0;
}
