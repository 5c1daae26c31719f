// The arithmetic ops on floats. Constants are combined as doubles and rounded once more, which for
// these ops gives the correctly rounded result in every narrower type too. An identity is used only
// if it keeps every value: x + -0.0 is x, but x + 0.0 is not.
#include "dialects/arith/families.h"

#include <math.h>

static double extreme(double a, double b, bool is_minimum, bool skips_nan) {
  if (isnan(a) || isnan(b))
    return (isnan(a) != 0) == skips_nan ? b : a;
  bool is_less = a < b || (a == b && signbit(a));
  return is_less == is_minimum ? a : b;
}

static double evaluate(int kind, double a, double b) {
  switch (kind) {
  case TH_ARITH_ADDF: return a + b;
  case TH_ARITH_SUBF: return a - b;
  case TH_ARITH_MULF: return a * b;
  case TH_ARITH_DIVF: return a / b;
  case TH_ARITH_REMF: return fmod(a, b);
  case TH_ARITH_MINIMUMF: return extreme(a, b, true, false);
  case TH_ARITH_MAXIMUMF: return extreme(a, b, false, false);
  case TH_ARITH_MINNUMF: return extreme(a, b, true, true);
  default: return extreme(a, b, false, true);
  }
}

static bool is_identity(int kind, double rhs) {
  switch (kind) {
  case TH_ARITH_ADDF: return rhs == 0 && signbit(rhs);
  case TH_ARITH_SUBF: return rhs == 0 && !signbit(rhs);
  case TH_ARITH_MULF:
  case TH_ARITH_DIVF: return rhs == 1;
  case TH_ARITH_MINIMUMF: return rhs == INFINITY;
  case TH_ARITH_MAXIMUMF: return rhs == -INFINITY;
  default: return false;
  }
}

static bool combine(th_op *op, const th_element *operands, uint64_t *result) {
  double a = operands[0].real, b = operands[1].real, number = evaluate(th_op_kind(op), a, b);
  // The sign of a new NaN would depend on the host.
  *result = th_round_to_result(op, isnan(number) && !isnan(a) && !isnan(b) ? NAN : number);
  return true;
}

static bool fold_binary(th_op *op, th_folded *result) {
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  int kind = th_op_kind(op);
  double b;
  if (th_fold_elements(op, result, combine))
    return true;
  bool keeps_lhs =
      th_match_float(rhs, &b) ? is_identity(kind, b) : lhs == rhs && kind >= TH_ARITH_MINIMUMF;
  return keeps_lhs && th_fold_to_value(result, lhs);
}

// A NaN's payload might not survive the way through a double.
static bool negate(th_op *op, const th_element *operand, uint64_t *result) {
  *result = th_round_to_result(op, -operand->real);
  return !isnan(operand->real);
}

static bool fold_negation(th_op *op, th_folded *result) {
  th_op *inner = th_operand_op(op, 0, TH_ARITH_NEGF);
  return inner ? th_fold_to_value(result, th_op_operand(inner, 0))
               : th_fold_elements(op, result, negate);
}

// -x * -y  =>  x * y, and likewise for a quotient
static bool cancel_signs(th_builder *builder, th_op *op) {
  (void)builder;
  if ((th_op_kind(op) != TH_ARITH_MULF && th_op_kind(op) != TH_ARITH_DIVF) ||
      !th_operand_op(op, 0, TH_ARITH_NEGF) || !th_operand_op(op, 1, TH_ARITH_NEGF))
    return false;
  th_op_set_operands(op, TH_VALUES(th_operand_source(op, 0), th_operand_source(op, 1)));
  return true;
}

#define BINARY(name, kind, traits)                                                                 \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES | (traits),                                                \
        .operands = "lhs:floats rhs:floats", .results = "result",                                  \
        .attributes = "fastmath?:fastmath",                                                        \
        .format = "$lhs `,` $rhs " TH_FASTMATH "attr-dict `:` type($result)", .fold = fold_binary, \
        .canonicalize = cancel_signs                                                               \
  }

static const th_op_def ops[] = {
    {"negf", TH_ARITH_NEGF, TH_PURE | TH_SAME_TYPES, .operands = "operand:floats",
     .results = "result", .attributes = "fastmath?:fastmath",
     .format = "$operand " TH_FASTMATH "attr-dict `:` type($result)", .fold = fold_negation},
    BINARY("addf", TH_ARITH_ADDF, TH_COMMUTATIVE),
    BINARY("subf", TH_ARITH_SUBF, 0),
    BINARY("mulf", TH_ARITH_MULF, TH_COMMUTATIVE),
    BINARY("divf", TH_ARITH_DIVF, 0),
    BINARY("remf", TH_ARITH_REMF, 0),
    BINARY("minimumf", TH_ARITH_MINIMUMF, TH_COMMUTATIVE),
    BINARY("maximumf", TH_ARITH_MAXIMUMF, TH_COMMUTATIVE),
    BINARY("minnumf", TH_ARITH_MINNUMF, TH_COMMUTATIVE),
    BINARY("maxnumf", TH_ARITH_MAXNUMF, TH_COMMUTATIVE),
};

void th_arith_add_floats(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
