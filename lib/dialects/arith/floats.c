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

static bool fold_binary(th_op *op, th_folded *result) {
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  int kind = th_op_kind(op);
  double a, b;
  if (!th_match_float(rhs, &b))
    return lhs == rhs && kind >= TH_ARITH_MINIMUMF && th_fold_to_value(result, lhs);
  if (!th_match_float(lhs, &a))
    return is_identity(kind, b) && th_fold_to_value(result, lhs);
  // The sign of a new NaN would depend on the host.
  double number = evaluate(kind, a, b);
  return th_fold_to_float(op, result, isnan(number) && !isnan(a) && !isnan(b) ? NAN : number);
}

static bool fold_negation(th_op *op, th_folded *result) {
  th_op *inner = th_operand_op(op, 0, TH_ARITH_NEGF);
  double number;
  if (inner)
    return th_fold_to_value(result, th_op_operand(inner, 0));
  // A NaN's payload might not survive the way through a double.
  return th_match_float(th_op_operand(op, 0), &number) && !isnan(number) &&
         th_fold_to_float(op, result, -number);
}

#define BINARY(name, kind, traits)                                                                 \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES | (traits),                                                \
        .operands = "lhs:floats rhs:floats", .results = "result",                                  \
        .attributes = "fastmath?:fastmath",                                                        \
        .format = "$lhs `,` $rhs " TH_FASTMATH "attr-dict `:` type($result)", .fold = fold_binary  \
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
