// Chooses the strips of a fusion. A pass over a tile is bound by its loads and stores, so a
// primitive that does two or three ops takes little longer than one that does one.
//
// In order, each op tries to take over the ops that make its operands. The kernel table lists such
// a primitive by the ops that it does, so a new one needs no change here.
#include "dialects/hlo/hlo.h"
#include "lower/fusion/fusion.h"

typedef struct {
  th_arena *arena;
  th_map strips; // by the value that each makes
} combiner;

// The strip of one op on two operands that makes `value` for one reader alone, or NULL.
static th_strip *private_strip(combiner *combine, th_value *value) {
  th_strip *strip = th_map_get(&combine->strips, value);
  return strip && strip->readers == 1 && strip->primitive && strip->operand_count == 2 ? strip
                                                                                       : NULL;
}

static void become(th_strip *strip, const th_rt_kernel *primitive, th_values operands) {
  strip->primitive = primitive;
  strip->operand_count = operands.count;
  for (int i = 0; i < operands.count; i++)
    strip->operands[i] = operands.at[i];
}

// op(inner(a, b), c, d), where `d` may be NULL
static bool take_over(th_strip *strip, th_strip *inner, th_rt_operation operation, th_value *c,
                      th_value *d) {
  const th_rt_kernel *primitive =
      th_rt_find_pair(inner->primitive->operation, operation, inner->primitive->type);
  if (!primitive)
    return false;
  th_value *operands[] = {inner->operands[0], inner->operands[1], c, d};
  become(strip, primitive, (th_values){operands, d ? 4 : 3});
  inner->readers = 0;
  return true;
}

// The constant by which a shift in a fusion shifts, or -1.
static int64_t shift_amount(th_op *fusion, const th_strip *shift) {
  th_value *amount = shift->operands[1];
  th_attr *splat =
      th_value_op(amount) ? NULL : th_hlo_splat_of(th_op_operand(fusion, th_value_index(amount)));
  return splat ? th_attr_int_at(splat, 0) : -1;
}

static bool does(const th_strip *strip, th_rt_operation operation) {
  return strip && strip->primitive->operation == operation;
}

// x << n | x >> (32 - n)
static bool is_rotation(th_op *op, const th_strip *left, const th_strip *right) {
  if (th_op_kind(op) != TH_HLO_OR || !does(left, TH_RT_OP_shift_left) ||
      !does(right, TH_RT_OP_shift_right_logical) || left->primitive->type != TH_RT_TYPE_i32)
    return false;
  int64_t up = shift_amount(th_op_parent(op), left), down = shift_amount(th_op_parent(op), right);
  return left->operands[0] == right->operands[0] && up > 0 && down > 0 && up + down == 32;
}

static void combine_binary(combiner *combine, th_op *op, th_strip *strip) {
  th_strip *inner[2] = {0};
  for (int i = 0; i < 2; i++) {
    inner[i] = private_strip(combine, strip->operands[i]);
    if (inner[i] && inner[i]->primitive->type != strip->primitive->type)
      inner[i] = NULL;
  }
  th_strip *left = inner[0], *right = inner[1];
  if (is_rotation(op, left, right)) {
    become(strip, TH_RT_ROW(strip_rotate_left_i32), (th_values){left->operands, 2});
    left->readers = right->readers = 0;
    return;
  }
  int kind = th_op_kind(op);
  bool subtracts = kind == TH_HLO_SUBTRACT;
  if (left && does(right, TH_RT_OP_multiply) && (subtracts || kind == TH_HLO_ADD) &&
      take_over(strip, left, subtracts ? TH_RT_OP_multiply_subtract : TH_RT_OP_multiply_add,
                right->operands[0], right->operands[1])) {
    right->readers = 0;
    return;
  }
  if (left && take_over(strip, left, strip->primitive->operation, strip->operands[1], NULL))
    return;
  if (right && (subtracts || th_op_has_trait(op, TH_COMMUTATIVE)))
    take_over(strip, right, subtracts ? TH_RT_OP_subtract_from : strip->primitive->operation,
              strip->operands[0], NULL);
}

static void combine_select(combiner *combine, th_op *op, th_strip *strip) {
  th_strip *comparison = private_strip(combine, strip->operands[0]);
  if (comparison && th_type_size(th_value_element(comparison->operands[0])) ==
                        th_type_size(th_type_element(th_op_result_type(op, 0))))
    take_over(strip, comparison, TH_RT_OP_select, strip->operands[1], strip->operands[2]);
}

// convert(convert(x : f32) : narrow) : f32, as between any two ops on a narrow float
static void combine_conversions(combiner *combine, th_op *op, th_strip *strip) {
  th_value *narrow = strip->operands[0];
  th_type *element = th_value_element(narrow), *wide = th_type_element(th_op_result_type(op, 0));
  th_op *rounding = th_value_op(narrow);
  bool is_half = th_type_is_float(element, TH_F16);
  if (th_op_kind(rounding) != TH_HLO_CONVERT || !th_type_is_float(wide, TH_F32) ||
      th_value_element(th_op_operand(rounding, 0)) != wide ||
      !(is_half || th_type_is_float(element, TH_BF16)))
    return;
  become(strip,
         is_half ? TH_RT_ROW(strip_round_trip_f16_f32) : TH_RT_ROW(strip_round_trip_bf16_f32),
         th_op_operands(rounding));
  ((th_strip *)th_map_get(&combine->strips, narrow))->readers--;
}

th_map th_choose_strips(th_arena *arena, th_block *body, bool prefers_loops) {
  combiner combine = {.arena = arena};
  TH_EACH_OP (op, body) {
    if (!th_hlo_is_elementwise(op))
      continue;
    th_strip *strip = TH_NEW(arena, th_strip);
    *strip = prefers_loops && !th_primitive_beats_compiler(op) ? th_no_strip(op) : th_strip_for(op);
    TH_EACH_USE (use, th_op_result(op, 0))
      strip->readers++;
    th_map_put(arena, &combine.strips, th_op_result(op, 0), strip);
    if (!strip->primitive)
      continue;
    if (th_op_kind(op) == TH_HLO_SELECT)
      combine_select(&combine, op, strip);
    else if (th_op_kind(op) == TH_HLO_CONVERT)
      combine_conversions(&combine, op, strip);
    else if (strip->operand_count == 2)
      combine_binary(&combine, op, strip);
  }
  return combine.strips;
}
