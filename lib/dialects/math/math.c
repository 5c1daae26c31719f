// A row names the C function that gives an op its meaning. Constants fold through it, as doubles.
#include "dialects/math/math.h"

#include "dialects/arith/arith.h"
#include "dialects/arith/flags.h"
#include "dialects/arith/numbers.h"
#include "tinyhlo/context.h"
#include "tinyhlo/type.h"

#include <math.h>

typedef struct {
  double (*unary)(double);
  double (*binary)(double, double);
} function;

static double reciprocal_root(double x) { return 1 / sqrt(x); }

// Unlike rint, this does not depend on the host's rounding mode.
static double round_to_even(double x) { return copysign(isinf(x) ? x : x - remainder(x, 1), x); }

// A NaN is left to run time, which decides its sign and payload.
static bool store_number(th_op *op, double number, uint64_t *result) {
  *result = th_round_to_result(op, number);
  return !isnan(number);
}

static bool apply_function(th_op *op, const th_element *operands, uint64_t *result) {
  const function *meaning = th_op_definition(op)->data;
  if (meaning->unary)
    return store_number(op, meaning->unary(operands[0].real), result);
  return !isnan(operands[1].real) &&
         store_number(op, meaning->binary(operands[0].real, operands[1].real), result);
}

static bool fold_function(th_op *op, th_folded *result) {
  return th_fold_elements(op, result, apply_function);
}

static bool apply_fma(th_op *op, const th_element *operands, uint64_t *result) {
  th_type *type = th_type_element(th_op_result_type(op, 0));
  double a = operands[0].real, b = operands[1].real, c = operands[2].real;
  if (th_type_is_float(type, TH_F32))
    return store_number(op, fmaf((float)a, (float)b, (float)c), result);
  return th_type_is_float(type, TH_F64) && store_number(op, fma(a, b, c), result);
}

static bool fold_fma(th_op *op, th_folded *result) {
  return th_fold_elements(op, result, apply_fma);
}

static bool infer_fpowi(th_op *op, th_inferred *results) {
  th_type *base = th_op_operand_type(op, 0), *power = th_op_operand_type(op, 1);
  if (!th_shapes_compatible(base, power))
    return th_op_error(op, "needs operands of one shape, but has %s and %s", th_type_str(base),
                       th_type_str(power));
  return th_inferred_add(results, base);
}

// A negative power is the quotient of 1 and the positive one.
static bool integer_power(th_integer base, th_integer power, uint64_t *result) {
  bool is_unit = base.as_signed == 1 || base.as_signed == -1;
  uint64_t square = base.as_unsigned;
  *result = power.as_signed >= 0 || is_unit;
  for (uint64_t rest = power.as_unsigned; rest; rest >>= 1, square *= square)
    *result *= rest & 1 ? square : 1;
  return power.as_signed >= 0 || base.as_unsigned;
}

static bool apply_to_integers(th_op *op, const th_element *operands, uint64_t *result) {
  th_integer x = operands[0].bits;
  uint64_t bits = x.as_unsigned;
  switch (th_op_kind(op)) {
  case TH_MATH_ABSI: *result = x.as_signed < 0 ? -bits : bits; return true;
  case TH_MATH_CTLZ: *result = bits ? __builtin_clzll(bits) - (64 - x.width) : x.width; return true;
  case TH_MATH_CTTZ: *result = bits ? __builtin_ctzll(bits) : x.width; return true;
  case TH_MATH_CTPOP: *result = __builtin_popcountll(bits); return true;
  default: return integer_power(x, operands[1].bits, result);
  }
}

static bool fold_integers(th_op *op, th_folded *result) {
  return th_fold_elements(op, result, apply_to_integers);
}

#define FLOAT_OP(name, kind, list, syntax, ...)                                                    \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES,                                                           \
        .operands = (list), .results = "result", .attributes = "fastmath?:fastmath",               \
        .format = syntax " " TH_FASTMATH "attr-dict `:` type($result)", __VA_ARGS__                \
  }
#define UNARY(name, kind, meaning)                                                                 \
  FLOAT_OP(name, kind, "operand:floats", "$operand", .fold = fold_function,                        \
           .data = &(const function){.unary = (meaning)})
#define BINARY(name, kind, meaning)                                                                \
  FLOAT_OP(name, kind, "lhs:floats rhs:floats", "$lhs `,` $rhs", .fold = fold_function,            \
           .data = &(const function){.binary = (meaning)})
#define BITS(name, kind)                                                                           \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES,                                                           \
        .operands = "operand:ints_or_indices", .results = "result",                                \
        .format = "$operand attr-dict `:` type($result)", .fold = fold_integers                    \
  }

static const th_op_def ops[] = {
    UNARY("absf", TH_MATH_ABSF, fabs),
    UNARY("acos", TH_MATH_ACOS, acos),
    UNARY("acosh", TH_MATH_ACOSH, acosh),
    UNARY("asin", TH_MATH_ASIN, asin),
    UNARY("asinh", TH_MATH_ASINH, asinh),
    UNARY("atan", TH_MATH_ATAN, atan),
    UNARY("atanh", TH_MATH_ATANH, atanh),
    UNARY("cbrt", TH_MATH_CBRT, cbrt),
    UNARY("ceil", TH_MATH_CEIL, ceil),
    UNARY("cos", TH_MATH_COS, cos),
    UNARY("cosh", TH_MATH_COSH, cosh),
    UNARY("erf", TH_MATH_ERF, erf),
    UNARY("exp", TH_MATH_EXP, exp),
    UNARY("exp2", TH_MATH_EXP2, exp2),
    UNARY("expm1", TH_MATH_EXPM1, expm1),
    UNARY("floor", TH_MATH_FLOOR, floor),
    UNARY("log", TH_MATH_LOG, log),
    UNARY("log10", TH_MATH_LOG10, log10),
    UNARY("log1p", TH_MATH_LOG1P, log1p),
    UNARY("log2", TH_MATH_LOG2, log2),
    UNARY("round", TH_MATH_ROUND, round),
    UNARY("roundeven", TH_MATH_ROUNDEVEN, round_to_even),
    UNARY("rsqrt", TH_MATH_RSQRT, reciprocal_root),
    UNARY("sin", TH_MATH_SIN, sin),
    UNARY("sinh", TH_MATH_SINH, sinh),
    UNARY("sqrt", TH_MATH_SQRT, sqrt),
    UNARY("tan", TH_MATH_TAN, tan),
    UNARY("tanh", TH_MATH_TANH, tanh),
    UNARY("trunc", TH_MATH_TRUNC, trunc),

    BINARY("atan2", TH_MATH_ATAN2, atan2),
    BINARY("copysign", TH_MATH_COPYSIGN, copysign),
    BINARY("powf", TH_MATH_POWF, pow),
    FLOAT_OP("fma", TH_MATH_FMA, "a:floats b:floats c:floats", "$a `,` $b `,` $c",
             .fold = fold_fma),
    {"fpowi", TH_MATH_FPOWI, TH_PURE, .operands = "lhs:floats rhs:ints_or_indices",
     .results = "result", .attributes = "fastmath?:fastmath",
     .format = "$lhs `,` $rhs " TH_FASTMATH "attr-dict `:` type($lhs) `,` type($rhs)",
     .infer = infer_fpowi},

    BITS("absi", TH_MATH_ABSI),
    BITS("ctlz", TH_MATH_CTLZ),
    BITS("ctpop", TH_MATH_CTPOP),
    BITS("cttz", TH_MATH_CTTZ),
    {"ipowi", TH_MATH_IPOWI, TH_PURE | TH_SAME_TYPES,
     .operands = "lhs:ints_or_indices rhs:ints_or_indices", .results = "result",
     .format = "$lhs `,` $rhs attr-dict `:` type($result)", .fold = fold_integers},
};

static void load(th_dialect *dialect) {
  th_arith_add_constraints(dialect);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_math_dialect = {"math", TH_KINDS_MATH, .load = load,
                                        .create_constant = th_arith_create_constant};
