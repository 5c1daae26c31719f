// How often a counted loop runs, and what follows for the values that it carries.
#include "dialects/scf/counted.h"

#include "dialects/arith/arith.h"
#include "dialects/scf/regions.h"
#include "tinyhlo/type.h"

enum { AFFINE_FOR_INITIAL = 2 }; // an operand group

// An i1 counter is signed, but its constants read as 0 or 1.
static bool match_constant(th_mixed mixed, int64_t *constant) {
  *constant = mixed.constant;
  return !mixed.value || (!th_type_is_int(th_value_type(mixed.value), 1) &&
                          th_arith_match_int(mixed.value, constant));
}

// Whether `upper` is `lower` plus a constant. Only for an index is that taken not to wrap.
static bool match_distance(th_mixed lower, th_mixed upper, int64_t *distance) {
  th_op *sum = upper.value ? th_value_op(upper.value) : NULL;
  return th_op_kind(sum) == TH_ARITH_ADDI && th_op_operand(sum, 0) == lower.value &&
         th_type_kind(th_value_type(upper.value)) == TH_TYPE_INDEX &&
         th_arith_match_int(th_op_operand(sum, 1), distance);
}

th_trips th_count_trips(th_mixed lower, th_mixed upper, th_mixed step) {
  int64_t start = 0, end, stride;
  if (lower.value && lower.value == upper.value)
    return TH_NO_TRIP;
  if (!match_distance(lower, upper, &end) &&
      !(match_constant(lower, &start) && match_constant(upper, &end)))
    return TH_UNKNOWN_TRIPS;
  if (start >= end)
    return TH_NO_TRIP;
  return match_constant(step, &stride) && stride > 0 &&
                 (uint64_t)end - (uint64_t)start <= (uint64_t)stride
             ? TH_ONE_TRIP
             : TH_SOME_TRIPS;
}

// A carried value that never changes is its initial one, and one that nothing reads need not be
// carried. If the loop runs, a result that it does not compute is known beforehand.
bool th_simplify_carried(th_builder *builder, th_op *loop, th_trips trips,
                         bool (*may_forward)(th_value *carried, th_value *initial)) {
  th_context *context = th_op_context(loop);
  th_block *body = th_op_body(loop, 0);
  th_values operands = th_op_operands(loop);
  th_drops drops = {.count = th_op_results(loop).count};
  th_values initial = th_values_after(operands, operands.count - drops.count);
  if (trips == TH_NO_TRIP) {
    th_op_replace(loop, initial);
    return true;
  }
  bool has_changed = false;
  for (int i = 0; i < initial.count; i++) {
    th_value *carried = th_block_argument(body, i + 1), *result = th_op_result(loop, i);
    th_value *next = th_op_yielded(loop, 0).at[i];
    bool is_fixed = next == carried || next == initial.at[i];
    if (th_value_is_used(result) &&
        (is_fixed || (trips != TH_UNKNOWN_TRIPS && th_is_defined_outside(loop, next)))) {
      th_value_replace_uses(result, is_fixed ? initial.at[i] : next);
      has_changed = true;
    }
    if (th_value_is_used(carried) && (is_fixed || trips == TH_ONE_TRIP) &&
        (!may_forward || may_forward(carried, initial.at[i]))) {
      th_value_replace_uses(carried, initial.at[i]);
      has_changed = true;
    }
    if (!th_value_is_used(carried) && !th_value_is_used(result))
      th_drop(context, &drops, i);
  }
  if (!drops.is_dropped)
    return has_changed;

  th_drop_operands(th_block_last(body), drops);
  th_drop_arguments(body, drops);
  if (th_op_has_trait(loop, TH_OPERAND_SEGMENTS))
    th_set_operand_group(loop, AFFINE_FOR_INITIAL, th_values_drop(context, initial, drops));
  else
    th_drop_operands(loop, drops);
  return th_drop_results(builder, loop, drops);
}

void th_flow_counted_loop(th_flow *flow, th_op *op, th_op *from) {
  th_values operands = th_op_operands(from);
  th_values carried = th_values_after(operands, operands.count - th_op_results(op).count);
  th_flow_to_region(flow, 0, carried);
  th_flow_to_results(flow, carried);
}

bool th_never_traps(th_op *op) {
  (void)op;
  return false;
}
