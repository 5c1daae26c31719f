// The math dialect: MLIR's elementary functions and bit counts. Build its ops with th_arith_unary
// and th_arith_binary.
#ifndef TINYHLO_DIALECTS_MATH_H
#define TINYHLO_DIALECTS_MATH_H

#include "dialects/kinds.h"

enum {
  // Of one float.
  TH_MATH_ABSF = TH_KINDS_MATH,
  TH_MATH_ACOS,
  TH_MATH_ACOSH,
  TH_MATH_ASIN,
  TH_MATH_ASINH,
  TH_MATH_ATAN,
  TH_MATH_ATANH,
  TH_MATH_CBRT,
  TH_MATH_CEIL,
  TH_MATH_COS,
  TH_MATH_COSH,
  TH_MATH_ERF,
  TH_MATH_EXP,
  TH_MATH_EXP2,
  TH_MATH_EXPM1,
  TH_MATH_FLOOR,
  TH_MATH_LOG,
  TH_MATH_LOG10,
  TH_MATH_LOG1P,
  TH_MATH_LOG2,
  TH_MATH_ROUND, // halves away from zero
  TH_MATH_ROUNDEVEN,
  TH_MATH_RSQRT,
  TH_MATH_SIN,
  TH_MATH_SINH,
  TH_MATH_SQRT,
  TH_MATH_TAN,
  TH_MATH_TANH,
  TH_MATH_TRUNC,

  // Of several floats.
  TH_MATH_ATAN2,
  TH_MATH_COPYSIGN,
  TH_MATH_POWF,
  TH_MATH_FMA,
  TH_MATH_FPOWI, // a float to an integer power

  // Of integers.
  TH_MATH_ABSI,
  TH_MATH_CTLZ,
  TH_MATH_CTPOP,
  TH_MATH_CTTZ,
  TH_MATH_IPOWI,
};

extern const th_dialect_def th_math_dialect;

#endif
