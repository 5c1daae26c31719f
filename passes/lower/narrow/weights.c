// Walks from the operand towards its stored values, through views, conversions and arithmetic with
// tensors that repeat. On the way back each op becomes a step, unless it changes no value.
#include "lower/narrow/weights.h"

#include "dialects/tinyhlo/narrow_dot.h"
#include "ir/op.h"
#include "lower/tensors/parts.h"
#include "tinyhlo/attr.h"

#include <math.h>

enum { LONGEST_PATH = 32 };

// What is known of some values: that they are integers in a range, or floats of a type.
typedef struct {
  bool are_integers;
  double lowest, highest;
  th_type *type;
} knowledge;

static bool is_integer(th_type *type) { return th_type_kind(type) == TH_TYPE_INTEGER; }

static knowledge know_type(th_type *type) {
  if (!is_integer(type))
    return (knowledge){.type = type};
  double count = ldexp(1, th_type_width(type));
  double lowest = th_type_is_unsigned(type) || th_type_width(type) == 1 ? 0 : -count / 2;
  return (knowledge){true, lowest, lowest + count - 1, NULL};
}

static knowledge know(th_value *value) {
  th_attr *splat = th_hlo_splat_of(value);
  th_type *type = th_value_element(value);
  if (!splat || th_type_width(type) > 32)
    return know_type(type);
  double number = is_integer(type) ? (double)th_attr_int_at(splat, 0) : th_attr_float_at(splat, 0);
  bool is_whole = number == floor(number) && isfinite(number) && (number || !signbit(number));
  return is_whole ? (knowledge){true, number, number, NULL} : know_type(type);
}

// Whether the type holds all such values.
static bool holds(th_type *type, knowledge known) {
  if (is_integer(type))
    return known.are_integers && known.lowest >= know_type(type).lowest &&
           known.highest <= know_type(type).highest;
  bool is_f32 = th_type_is_float(type, TH_F32), is_bf16 = th_type_is_float(type, TH_BF16);
  if (!is_f32 && !is_bf16 && !th_type_is_float(type, TH_F16))
    return false;
  if (known.are_integers)
    return fmax(-known.lowest, known.highest) <= (is_f32 ? 0x1p24 : is_bf16 ? 256 : 2048);
  int kind = th_narrow_kind(known.type);
  return known.type == type || (is_f32 && kind >= 0) ||
         (kind == TH_RT_NARROW_F8 && (is_bf16 || !th_type_is_float(known.type, TH_F8E8M0FNU)));
}

// The tensor that an operand of a step is a view or an exact conversion of.
static th_source find_origin(th_source source) {
  for (int i = 0; i < LONGEST_PATH; i++) {
    th_op *op = th_value_op(source.tensor);
    th_factors factors = source.factors;
    if (th_rearranges(op) ? !th_factors_through(&factors, op)
                          : th_op_kind(op) != TH_HLO_CONVERT ||
                                !holds(th_value_element(source.tensor), know(op->operands[0])))
      break;
    source = (th_source){op->operands[0], factors};
  }
  // A constant that is written out in full repeats all the same.
  for (int i = 0; th_hlo_splat_of(source.tensor) && i < source.factors.strides.count; i++)
    source.factors.strides.at[i] = 0;
  return source;
}

static bool add_step(th_narrow_weights *found, int64_t step, const th_source *operand) {
  if (found->step_count == TH_RT_NARROW_MAX_STEPS ||
      (operand && found->operand_count == TH_RT_NARROW_MAX_OPERANDS))
    return false;
  found->steps[found->step_count++] = step;
  if (operand)
    found->operands[found->operand_count++] = *operand;
  return true;
}

static bool follow(th_source source, int depth, th_narrow_weights *found, knowledge *known);

static bool follow_conversion(th_op *op, th_factors factors, int depth, th_narrow_weights *found,
                              knowledge *known) {
  th_type *type = th_value_element(op->results[0]);
  if (!follow((th_source){op->operands[0], factors}, depth, found, known))
    return false;
  if (holds(type, *known))
    return true;
  bool is_bf16 = th_type_is_float(type, TH_BF16);
  *known = know_type(type);
  return (is_bf16 || th_type_is_float(type, TH_F16)) &&
         add_step(found, is_bf16 ? TH_RT_STEP_ROUND_TO_BF16 : TH_RT_STEP_ROUND_TO_F16, NULL);
}

// Arithmetic is on f32, or on integers that neither wrap nor outgrow f32.
static bool follow_arithmetic(th_op *op, int64_t step, th_factors factors, int depth,
                              th_narrow_weights *found, knowledge *known) {
  int side = 1;
  th_source operand = find_origin((th_source){op->operands[1], factors});
  if (th_factors_repeats(&operand.factors) == 1 &&
      (step == TH_RT_STEP_ADD || step == TH_RT_STEP_MULTIPLY))
    operand = find_origin((th_source){op->operands[side = 0], factors});
  if (th_factors_repeats(&operand.factors) == 1 ||
      !follow((th_source){op->operands[!side], factors}, depth, found, known))
    return false;
  th_type *type = th_value_element(op->results[0]),
          *f32 = th_type_get_float(th_op_context(op), TH_F32);
  knowledge other = know(operand.tensor), result = know_type(f32);
  if (known->are_integers && other.are_integers && step == TH_RT_STEP_ADD)
    result = (knowledge){true, known->lowest + other.lowest, known->highest + other.highest, NULL};
  if (known->are_integers && other.are_integers && step == TH_RT_STEP_SUBTRACT)
    result = (knowledge){true, known->lowest - other.highest, known->highest - other.lowest, NULL};
  *known = holds(f32, result) ? result : know_type(f32);
  return (type == f32 || (is_integer(type) && holds(type, *known) && holds(f32, other))) &&
         add_step(found, step, &operand);
}

static bool follow_op(th_op *op, th_factors factors, int depth, th_narrow_weights *found,
                      knowledge *known) {
  switch (th_op_kind(op)) {
  case TH_HLO_CONVERT: return follow_conversion(op, factors, depth, found, known);
  case TH_HLO_ADD: return follow_arithmetic(op, TH_RT_STEP_ADD, factors, depth, found, known);
  case TH_HLO_SUBTRACT:
    return follow_arithmetic(op, TH_RT_STEP_SUBTRACT, factors, depth, found, known);
  case TH_HLO_MULTIPLY:
    return follow_arithmetic(op, TH_RT_STEP_MULTIPLY, factors, depth, found, known);
  case TH_HLO_DIVIDE: return follow_arithmetic(op, TH_RT_STEP_DIVIDE, factors, depth, found, known);
  default:
    return th_rearranges(op) && th_factors_through(&factors, op) &&
           th_factors_repeats(&factors) == 1 &&
           follow((th_source){op->operands[0], factors}, depth, found, known);
  }
}

// Takes the farthest narrow values that it can reach.
static bool follow(th_source source, int depth, th_narrow_weights *found, knowledge *known) {
  if (depth && follow_op(th_value_op(source.tensor), source.factors, depth - 1, found, known))
    return true;
  th_type *type = th_value_element(source.tensor);
  found->step_count = found->operand_count = 0;
  found->nibble = th_find_nibbles(&source);
  found->stored = source;
  *known = know_type(found->nibble ? found->nibble : type);
  return (found->nibble || th_narrow_kind(type) > TH_RT_NARROW_F32) &&
         !th_hlo_splat_of(source.tensor);
}

bool th_find_narrow_weights(th_source operand, th_narrow_weights *found) {
  knowledge known;
  return follow(operand, LONGEST_PATH, found, &known);
}
