// What the integer ops tell the value-bounds analysis, of indices and of conditions.
#include "dialects/arith/families.h"

typedef struct {
  th_bounds *bounds;
  th_affine *result, *lhs, *rhs;
} binary;

static void state_result(const binary *op, th_affine_class kind) {
  th_bounds_state(op->bounds, op->result, TH_EQUAL, th_affine_get_binary(kind, op->lhs, op->rhs));
}

static void state_extreme(const binary *op, th_relation relation) {
  th_bounds_state_extreme(op->bounds, op->result, relation, TH_AFFINES(op->lhs, op->rhs));
}

static void state_sign(th_bounds *bounds, th_affine *expr, bool is_negative) {
  th_bounds_state_number(bounds, expr, is_negative ? TH_LESS : TH_GREATER_EQUAL, 0);
}

// Read as unsigned, numbers of one sign keep their order, and a negative one is above any other.
static void state_unsigned_extreme(const binary *op, bool is_minimum) {
  th_affine *operands[] = {op->lhs, op->rhs};
  for (int i = 0; i < 6; i++) {
    th_affine *chosen = operands[i % 2], *other = operands[1 - i % 2];
    bool has_one_sign = i < 4, is_negative = has_one_sign ? i < 2 : !is_minimum;
    if (i)
      th_bounds_or(op->bounds);
    th_bounds_state(op->bounds, op->result, TH_EQUAL, chosen);
    state_sign(op->bounds, chosen, is_negative);
    state_sign(op->bounds, other, has_one_sign ? is_negative : !is_negative);
    if (has_one_sign)
      th_bounds_state(op->bounds, chosen, is_minimum ? TH_LESS_EQUAL : TH_GREATER_EQUAL, other);
  }
}

// A signed quotient rounds towards zero. Of an unsigned one nothing is said unless it is the same.
static void state_division(const binary *op, bool is_signed, bool is_remainder) {
  for (int is_negative = 0; is_negative < 2; is_negative++) {
    if (is_negative)
      th_bounds_or(op->bounds);
    state_sign(op->bounds, op->lhs, is_negative);
    if (is_negative && !is_signed)
      return;
    th_affine *value = th_affine_get_binary(is_negative ? TH_AFFINE_CEIL_DIV : TH_AFFINE_FLOOR_DIV,
                                            op->lhs, op->rhs);
    if (is_remainder)
      value = th_bounds_add_scaled(op->bounds, op->lhs,
                                   th_affine_get_binary(TH_AFFINE_MUL, value, op->rhs), -1);
    th_bounds_state(op->bounds, op->result, TH_EQUAL, value);
  }
}

static void bound_index(const binary *op, int kind) {
  switch (kind) {
  case TH_ARITH_ADDI: state_result(op, TH_AFFINE_ADD); break;
  case TH_ARITH_SUBI:
    th_bounds_state(op->bounds, op->lhs, TH_EQUAL, th_affine_add(op->result, op->rhs));
    break;
  case TH_ARITH_MULI: state_result(op, TH_AFFINE_MUL); break;
  case TH_ARITH_FLOORDIVSI: state_result(op, TH_AFFINE_FLOOR_DIV); break;
  case TH_ARITH_CEILDIVSI: state_result(op, TH_AFFINE_CEIL_DIV); break;
  case TH_ARITH_DIVSI: state_division(op, true, false); break;
  case TH_ARITH_DIVUI: state_division(op, false, false); break;
  case TH_ARITH_REMSI: state_division(op, true, true); break;
  case TH_ARITH_REMUI: state_division(op, false, true); break;
  case TH_ARITH_MINSI: state_extreme(op, TH_LESS_EQUAL); break;
  case TH_ARITH_MAXSI: state_extreme(op, TH_GREATER_EQUAL); break;
  case TH_ARITH_MINUI: state_unsigned_extreme(op, true); break;
  case TH_ARITH_MAXUI: state_unsigned_extreme(op, false); break;
  default: break;
  }
}

static void bound_condition(const binary *op, int kind) {
  if (kind == TH_ARITH_ANDI || kind == TH_ARITH_ORI)
    state_extreme(op, kind == TH_ARITH_ANDI ? TH_LESS_EQUAL : TH_GREATER_EQUAL);
  else if (kind == TH_ARITH_XORI)
    th_bounds_state(op->bounds, op->result, TH_EQUAL,
                    th_affine_get_binary(TH_AFFINE_MOD, th_affine_add(op->lhs, op->rhs),
                                         th_bounds_number(op->bounds, 2)));
}

void th_arith_bound_as(th_bounds *bounds, th_value *value, int dimension, int kind) {
  th_op *op = th_value_op(value);
  binary operands = {.bounds = bounds, .result = th_bounds_get(bounds, value, dimension)};
  operands.lhs = th_bounds_get(bounds, th_op_operand(op, 0), dimension);
  operands.rhs = th_bounds_get(bounds, th_op_operand(op, 1), dimension);
  if (dimension != TH_NO_DIMENSION)
    th_bounds_state(bounds, operands.result, TH_EQUAL, operands.lhs);
  else if (th_type_kind(th_value_type(value)) == TH_TYPE_INDEX)
    bound_index(&operands, kind);
  else
    bound_condition(&operands, kind);
}
