// Elementwise formulas, written as expressions in which a plain number may stand for a tensor:
//
//   static th_term *softsign(th_term *x) { return DIV(x, ADD(ABS(x), 1)); }
//
// An expression first becomes a graph of terms, and only what the result needs becomes ops. So
// their order does not depend on the order in which a C compiler evaluates arguments.
#ifndef TINYHLO_LEGALIZE_EXPAND_FORMULA_H
#define TINYHLO_LEGALIZE_EXPAND_FORMULA_H

#include "tinyhlo/hlo.h"

#include <math.h>

typedef struct th_term th_term;

// What a formula computes floats in. Its result is rounded once, at the end.
typedef enum { TH_FORMULA_AS_GIVEN, TH_FORMULA_AT_LEAST_F32, TH_FORMULA_IN_F64 } th_formula_width;

// What ops of one kind mean, as a function of one operand or of two. A list ends in {0}.
typedef struct {
  int kind;
  th_formula_width width;
  th_term *(*unary)(th_term *x);
  th_term *(*binary)(th_term *x, th_term *y);
} th_formula;

// The entry of `list` for that kind, or NULL.
const th_formula *th_formula_find(const th_formula *list, int kind);
// Replaces `op` with the formula of its operands. For use in a pattern.
bool th_formula_rewrite(th_builder *builder, th_op *op, const th_formula *formula);
// The type that `width` has a real type computed in.
th_type *th_formula_element(th_type *element, th_formula_width width);

// The op that is being replaced.
th_op *th_term_op(th_term *term);
th_type *th_term_element(th_term *term);
// Whether the formula computes in a wider type than the op has.
bool th_term_is_widened(th_term *term);

// ---- What the vocabulary is made of

// A term, or else a number of the same type as the operand beside it.
typedef struct {
  th_term *term;
  double number;
} th_term_operand;

static inline th_term_operand th_term_given(th_term *term) { return (th_term_operand){term, 0}; }
static inline th_term_operand th_term_number(double number) {
  return (th_term_operand){NULL, number};
}
#define TH_TERM(x) _Generic((x), th_term * : th_term_given, default : th_term_number)(x)

th_term *th_term_like(th_term *like, double number);
// REAL and IMAG of a COMPLEX term are its operands.
th_term *th_term_unary(int kind, th_term *x);
th_term *th_term_binary(int kind, th_term_operand x, th_term_operand y);
th_term *th_term_compare(th_hlo_direction direction, th_term_operand x, th_term_operand y);
// Two numbers take the type that the formula computes in.
th_term *th_term_select(th_term *predicate, th_term_operand on_true, th_term_operand on_false);
// `kind` is TH_HLO_CONVERT or TH_HLO_BITCAST_CONVERT.
th_term *th_term_cast(int kind, th_term *x, th_type *element);
// A float's bits, as a signed integer.
th_term *th_term_bits(th_term *x);
// The first coefficient is that of the highest power.
th_term *th_term_polynomial(th_term *x, const double *coefficients, int count);
// These two are for f64. The first is an even power of 2 that takes x and y to where products of
// two neither overflow nor underflow. The second is the square root of x^2 + y^2.
th_term *th_term_scale(th_term *x, th_term *y);
th_term *th_term_hypot(th_term *x, th_term *y);

// ---- The vocabulary

#define TH_TERM_BINARY(kind, x, y) th_term_binary(TH_HLO_##kind, TH_TERM(x), TH_TERM(y))
#define TH_TERM_COMPARE(direction, x, y) th_term_compare(TH_HLO_##direction, TH_TERM(x), TH_TERM(y))

#define ABS(x) th_term_unary(TH_HLO_ABS, x)
#define COS(x) th_term_unary(TH_HLO_COSINE, x)
#define EXP(x) th_term_unary(TH_HLO_EXPONENTIAL, x)
#define EXPM1(x) th_term_unary(TH_HLO_EXPONENTIAL_MINUS_ONE, x)
#define FLOOR(x) th_term_unary(TH_HLO_FLOOR, x)
#define IMAG(x) th_term_unary(TH_HLO_IMAG, x)
#define LOG(x) th_term_unary(TH_HLO_LOG, x)
#define LOG1P(x) th_term_unary(TH_HLO_LOG_PLUS_ONE, x)
#define NEG(x) th_term_unary(TH_HLO_NEGATE, x)
#define REAL(x) th_term_unary(TH_HLO_REAL, x)
#define ROUND(x) th_term_unary(TH_HLO_ROUND_NEAREST_EVEN, x)
#define SIGN(x) th_term_unary(TH_HLO_SIGN, x)
#define SIN(x) th_term_unary(TH_HLO_SINE, x)
#define SQRT(x) th_term_unary(TH_HLO_SQRT, x)
#define TAN(x) th_term_unary(TH_HLO_TAN, x)

#define ADD(x, y) TH_TERM_BINARY(ADD, x, y)
#define AND(x, y) TH_TERM_BINARY(AND, x, y)
#define ATAN2(y, x) TH_TERM_BINARY(ATAN2, y, x)
#define COMPLEX(x, y) TH_TERM_BINARY(COMPLEX, x, y)
#define DIV(x, y) TH_TERM_BINARY(DIVIDE, x, y)
#define MAXIMUM(x, y) TH_TERM_BINARY(MAXIMUM, x, y)
#define MINIMUM(x, y) TH_TERM_BINARY(MINIMUM, x, y)
#define MUL(x, y) TH_TERM_BINARY(MULTIPLY, x, y)
#define OR(x, y) TH_TERM_BINARY(OR, x, y)
#define POW(x, y) TH_TERM_BINARY(POWER, x, y)
#define REM(x, y) TH_TERM_BINARY(REMAINDER, x, y)
#define SUB(x, y) TH_TERM_BINARY(SUBTRACT, x, y)

#define EQ(x, y) TH_TERM_COMPARE(EQ, x, y)
#define GE(x, y) TH_TERM_COMPARE(GE, x, y)
#define GT(x, y) TH_TERM_COMPARE(GT, x, y)
#define LE(x, y) TH_TERM_COMPARE(LE, x, y)
#define LT(x, y) TH_TERM_COMPARE(LT, x, y)
#define NE(x, y) TH_TERM_COMPARE(NE, x, y)

#define SELECT(predicate, x, y) th_term_select(predicate, TH_TERM(x), TH_TERM(y))
#define POLYNOMIAL(x, array) th_term_polynomial(x, array, TH_COUNT(array))
#define HYPOT(x, y) th_term_hypot(x, y)

static inline th_term *square_of(th_term *x) { return MUL(x, x); }
static inline th_term *is_nan(th_term *x) { return NE(x, x); }
static inline th_term *is_infinite(th_term *x) { return EQ(ABS(x), INFINITY); }
static inline th_term *has_sign_bit(th_term *x) { return LT(th_term_bits(x), 0); }
// -x where `sign` is negative or -0, and else x.
static inline th_term *times_sign_of(th_term *x, th_term *sign) {
  return SELECT(has_sign_bit(sign), NEG(x), x);
}
static inline th_term *times_i(th_term *z) { return COMPLEX(NEG(IMAG(z)), REAL(z)); }
static inline th_term *over_i(th_term *z) { return COMPLEX(IMAG(z), NEG(REAL(z))); }

#endif
