// What each elementwise op does to one element, in arith and math. HLO defines the cases that those
// leave undefined, so division and shifts are guarded here.
//
// Earlier passes have left no arithmetic on complex numbers or on narrow floats.
#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "dialects/math/math.h"
#include "lower/loops/lowering.h"

// The ops that are one op at the loop level, or for floats one function of libm. Booleans go as
// unsigned integers.
static const struct {
  int kind, on_float, on_signed, on_unsigned;
  const th_rt_kernel *f32_function, *f64_function;
} direct_ops[] = {
    {TH_HLO_ADD, TH_ARITH_ADDF, TH_ARITH_ADDI, TH_ARITH_ADDI, NULL, NULL},
    {TH_HLO_MULTIPLY, TH_ARITH_MULF, TH_ARITH_MULI, TH_ARITH_MULI, NULL, NULL},
    {TH_HLO_SUBTRACT, TH_ARITH_SUBF, TH_ARITH_SUBI, TH_ARITH_SUBI, NULL, NULL},
    {TH_HLO_MAXIMUM, TH_ARITH_MAXIMUMF, TH_ARITH_MAXSI, TH_ARITH_MAXUI, NULL, NULL},
    {TH_HLO_MINIMUM, TH_ARITH_MINIMUMF, TH_ARITH_MINSI, TH_ARITH_MINUI, NULL, NULL},
    {TH_HLO_AND, .on_signed = TH_ARITH_ANDI, TH_ARITH_ANDI},
    {TH_HLO_OR, .on_signed = TH_ARITH_ORI, TH_ARITH_ORI},
    {TH_HLO_XOR, .on_signed = TH_ARITH_XORI, TH_ARITH_XORI},
    {TH_HLO_POPCNT, .on_signed = TH_MATH_CTPOP, TH_MATH_CTPOP},
    {TH_HLO_COUNT_LEADING_ZEROS, .on_signed = TH_MATH_CTLZ, TH_MATH_CTLZ},
    {TH_HLO_ABS, .on_float = TH_MATH_ABSF, TH_MATH_ABSI},
    {TH_HLO_DIVIDE, .on_float = TH_ARITH_DIVF},
    {TH_HLO_REMAINDER, .on_float = TH_ARITH_REMF},
    {TH_HLO_NEGATE, .on_float = TH_ARITH_NEGF},
    {TH_HLO_ATAN2, .on_float = TH_MATH_ATAN2},
    {TH_HLO_CBRT, .on_float = TH_MATH_CBRT},
    {TH_HLO_EXP2, .on_float = TH_MATH_EXP2},
    {TH_HLO_FMA, .on_float = TH_MATH_FMA},
    {TH_HLO_LOG2, .on_float = TH_MATH_LOG2},
    {TH_HLO_CEIL, .on_float = TH_MATH_CEIL},
    {TH_HLO_COSINE, .on_float = TH_MATH_COS},
    {TH_HLO_EXPONENTIAL, .on_float = TH_MATH_EXP},
    {TH_HLO_EXPONENTIAL_MINUS_ONE, .on_float = TH_MATH_EXPM1},
    {TH_HLO_FLOOR, .on_float = TH_MATH_FLOOR},
    {TH_HLO_LOG, .on_float = TH_MATH_LOG},
    {TH_HLO_LOG_PLUS_ONE, .on_float = TH_MATH_LOG1P},
    {TH_HLO_POWER, .on_float = TH_MATH_POWF},
    {TH_HLO_ROUND_NEAREST_AFZ, .on_float = TH_MATH_ROUND},
    {TH_HLO_ROUND_NEAREST_EVEN, .on_float = TH_MATH_ROUNDEVEN},
    {TH_HLO_RSQRT, .on_float = TH_MATH_RSQRT},
    {TH_HLO_SINE, .on_float = TH_MATH_SIN},
    {TH_HLO_SQRT, .on_float = TH_MATH_SQRT},
    {TH_HLO_TAN, .on_float = TH_MATH_TAN},
    {TH_HLO_TANH, .on_float = TH_MATH_TANH},
    {TH_CHLO_ACOS, .on_float = TH_MATH_ACOS},
    {TH_CHLO_ACOSH, .on_float = TH_MATH_ACOSH},
    {TH_CHLO_ASIN, .on_float = TH_MATH_ASIN},
    {TH_CHLO_ASINH, .on_float = TH_MATH_ASINH},
    {TH_CHLO_ATAN, .on_float = TH_MATH_ATAN},
    {TH_CHLO_ATANH, .on_float = TH_MATH_ATANH},
    {TH_CHLO_COSH, .on_float = TH_MATH_COSH},
    {TH_CHLO_ERF, .on_float = TH_MATH_ERF},
    {TH_CHLO_SINH, .on_float = TH_MATH_SINH},
    {TH_CHLO_TAN, .on_float = TH_MATH_TAN},
    {TH_HLO_LOGISTIC, .f32_function = TH_RT_ROW(logistic_f32)},
    {TH_CHLO_ERFC, .f32_function = TH_RT_ROW(erfc_f32), TH_RT_ROW(erfc)},
    {TH_CHLO_LGAMMA, .f64_function = TH_RT_ROW(lgamma)}, // lgammaf can be 5 ULP off
};

bool th_is_unsigned_or_bool(th_type *element) {
  return th_type_is_unsigned(element) || th_type_is_int(element, 1);
}

// NULL if the table has nothing for this op and type.
static th_value *apply_directly(th_loops *loops, int kind, th_type *element, th_values operands) {
  if (element == loops->i1 && kind == TH_HLO_ADD)
    kind = TH_HLO_OR;
  int row = 0;
  while (row < TH_COUNT(direct_ops) && direct_ops[row].kind != kind)
    row++;
  if (row == TH_COUNT(direct_ops))
    return NULL;
  int loop_kind =
      th_is_unsigned_or_bool(element) ? direct_ops[row].on_unsigned : direct_ops[row].on_signed;
  if (th_type_kind(element) == TH_TYPE_FLOAT) {
    const th_rt_kernel *function =
        element == loops->f32 ? direct_ops[row].f32_function : direct_ops[row].f64_function;
    if (function)
      return th_loops_call_scalar(loops, function, operands, element);
    if (direct_ops[row].f64_function) {
      th_value *wide = th_loops_cast(loops, TH_ARITH_EXTF, operands.at[0], loops->f64);
      return th_loops_cast(loops, TH_ARITH_TRUNCF,
                           apply_directly(loops, kind, loops->f64, TH_VALUES(wide)), element);
    }
    loop_kind = direct_ops[row].on_float;
  }
  return loop_kind ? TH_BUILD(loops->builder, .kind = loop_kind, .operands = operands,
                              .results = TH_TYPES(th_value_type(operands.at[0])))
                   : NULL;
}

static th_value *integer_like(th_loops *loops, th_value *value, int64_t number) {
  return th_loops_integer(loops, th_value_type(value), number);
}

static th_value *negate_integer(th_loops *loops, th_value *value) {
  return th_loops_binary(loops, TH_ARITH_SUBI, integer_like(loops, value, 0), value);
}

// x / 0 is all ones and x % 0 is x. Dividing by -1 is negating, which wraps.
static th_value *divide_integers(th_loops *loops, bool is_quotient, bool is_unsigned, th_value *lhs,
                                 th_value *rhs) {
  int kind = is_quotient ? (is_unsigned ? TH_ARITH_DIVUI : TH_ARITH_DIVSI)
                         : (is_unsigned ? TH_ARITH_REMUI : TH_ARITH_REMSI);
  int64_t divisor;
  if (th_arith_match_int(rhs, &divisor) && divisor > 0)
    return th_loops_binary(loops, kind, lhs, rhs);
  th_value *by_zero = th_loops_compare_with(loops, TH_CMPI_EQ, rhs, 0), *is_special = by_zero;
  th_value *by_minus_one = is_unsigned ? NULL : th_loops_compare_with(loops, TH_CMPI_EQ, rhs, -1);
  if (by_minus_one)
    is_special = th_loops_binary(loops, TH_ARITH_ORI, by_zero, by_minus_one);
  th_value *safe = th_loops_select(loops, is_special, integer_like(loops, rhs, 1), rhs);
  th_value *result = th_loops_binary(loops, kind, lhs, safe);
  if (by_minus_one && is_quotient)
    result = th_loops_select(loops, by_minus_one, negate_integer(loops, lhs), result);
  return th_loops_select(loops, by_zero, is_quotient ? integer_like(loops, lhs, -1) : lhs, result);
}

static th_value *shift(th_loops *loops, int kind, th_value *value, th_value *amount) {
  int width = th_type_width(th_value_type(value));
  int64_t constant;
  if (th_arith_match_int(amount, &constant) && constant >= 0 && constant < width)
    return th_loops_binary(loops, kind, value, amount);
  th_value *limited = th_loops_with(loops, TH_ARITH_MINUI, amount, width - 1);
  th_value *shifted = th_loops_binary(loops, kind, value, limited);
  if (kind == TH_ARITH_SHRSI)
    return shifted;
  return th_loops_select(loops, th_loops_compare(loops, TH_CMPI_EQ, amount, limited), shifted,
                         integer_like(loops, value, 0));
}

// By squaring. A negative power is 0 unless the base is 1 or -1, for which the bits give it anyway.
static th_value *integer_power(th_loops *loops, bool is_unsigned, th_value *base,
                               th_value *exponent) {
  int width = th_type_width(th_value_type(base));
  th_op *loop = th_loops_begin_for(loops, th_loops_index(loops, width),
                                   TH_VALUES(integer_like(loops, base, 1), base, exponent));
  th_values carried = th_loops_carried(loop);
  th_value *product = carried.at[0], *square = carried.at[1], *bits = carried.at[2];
  th_value *is_odd = th_loops_cast(loops, TH_ARITH_TRUNCI, bits, loops->i1);
  product = th_loops_select(loops, is_odd, th_loops_binary(loops, TH_ARITH_MULI, product, square),
                            product);
  square = th_loops_binary(loops, TH_ARITH_MULI, square, square);
  th_loops_end(loops, TH_VALUES(product, square, th_loops_with(loops, TH_ARITH_SHRUI, bits, 1)));
  if (is_unsigned)
    return th_op_result(loop, 0);
  th_value *is_fraction = th_loops_compare_with(loops, TH_CMPI_SLT, exponent, 0);
  th_value *magnitude = th_loops_unary(loops, TH_MATH_ABSI, base);
  is_fraction =
      th_loops_both(loops, is_fraction, th_loops_compare_with(loops, TH_CMPI_NE, magnitude, 1));
  return th_loops_select(loops, is_fraction, integer_like(loops, base, 0), th_op_result(loop, 0));
}

static th_value *apply_to_integers(th_loops *loops, int kind, bool is_unsigned, th_value *x,
                                   th_value *y) {
  switch (kind) {
  case TH_HLO_ABS: return x;
  case TH_HLO_NEGATE: return negate_integer(loops, x);
  case TH_HLO_NOT: return th_loops_with(loops, TH_ARITH_XORI, x, -1);
  case TH_HLO_SIGN:
    return is_unsigned ? th_loops_with(loops, TH_ARITH_MINUI, x, 1)
                       : th_loops_with(loops, TH_ARITH_MAXSI,
                                       th_loops_with(loops, TH_ARITH_MINSI, x, 1), -1);
  case TH_HLO_DIVIDE: return divide_integers(loops, true, is_unsigned, x, y);
  case TH_HLO_REMAINDER: return divide_integers(loops, false, is_unsigned, x, y);
  case TH_HLO_SHIFT_LEFT: return shift(loops, TH_ARITH_SHLI, x, y);
  case TH_HLO_SHIFT_RIGHT_LOGICAL: return shift(loops, TH_ARITH_SHRUI, x, y);
  case TH_HLO_SHIFT_RIGHT_ARITHMETIC: return shift(loops, TH_ARITH_SHRSI, x, y);
  case TH_HLO_POWER: return integer_power(loops, is_unsigned, x, y);
  default: return NULL;
  }
}

static th_value *apply_to_float(th_loops *loops, int kind, th_value *x) {
  th_type *type = th_value_type(x);
  switch (kind) {
  case TH_HLO_IS_FINITE:
    return th_loops_compare(loops, TH_CMPF_OLT, th_loops_unary(loops, TH_MATH_ABSF, x),
                            th_loops_float(loops, type, __builtin_inf()));
  case TH_HLO_SIGN: {
    th_value *unit = th_loops_binary(loops, TH_MATH_COPYSIGN, th_loops_float(loops, type, 1), x);
    th_value *is_nonzero = th_loops_compare(loops, TH_CMPF_ONE, x, th_loops_float(loops, type, 0));
    return th_loops_select(loops, is_nonzero, unit, x);
  }
  case TH_HLO_LOGISTIC: {
    // exp(-|x|) cannot overflow.
    th_value *one = th_loops_float(loops, type, 1);
    th_value *small = th_loops_unary(loops, TH_ARITH_NEGF, th_loops_unary(loops, TH_MATH_ABSF, x));
    small = th_loops_unary(loops, TH_MATH_EXP, small);
    th_value *is_negative = th_loops_compare(loops, TH_CMPF_OLT, x, th_loops_float(loops, type, 0));
    th_value *numerator = th_loops_select(loops, is_negative, small, one);
    return th_loops_binary(loops, TH_ARITH_DIVF, numerator,
                           th_loops_binary(loops, TH_ARITH_ADDF, one, small));
  }
  default: return NULL;
  }
}

static th_value *arithmetic(th_loops *loops, int kind, th_type *element, th_values operands) {
  bool is_integer = th_type_kind(element) == TH_TYPE_INTEGER;
  if (!is_integer && element != loops->f32 && element != loops->f64)
    return NULL;
  th_value *result = apply_directly(loops, kind, element, operands);
  if (result)
    return result;
  return is_integer ? apply_to_integers(loops, kind, th_is_unsigned_or_bool(element),
                                        operands.at[0], operands.at[operands.count - 1])
                    : apply_to_float(loops, kind, operands.at[0]);
}

th_value *th_scalar_binary(th_lowering *lowering, int kind, th_type *element, th_value *lhs,
                           th_value *rhs) {
  return arithmetic(&lowering->loops, kind, element, TH_VALUES(lhs, rhs));
}

// An integer that orders as the float does in the total order: a negative float has all bits but
// its sign flipped.
static th_value *total_order_key(th_lowering *lowering, th_value *value) {
  th_loops *loops = &lowering->loops;
  th_value *bits = th_scalar_bits(lowering, value);
  th_value *sign =
      th_loops_with(loops, TH_ARITH_SHRSI, bits, th_type_width(th_value_type(bits)) - 1);
  return th_loops_binary(loops, TH_ARITH_XORI, bits, th_loops_with(loops, TH_ARITH_SHRUI, sign, 1));
}

static th_value *compare(th_lowering *lowering, th_op *op, th_type *element, th_value *lhs,
                         th_value *rhs) {
  // In the order of th_hlo_direction.
  static const int on_float[] = {TH_CMPF_OEQ, TH_CMPF_UNE, TH_CMPF_OGE,
                                 TH_CMPF_OGT, TH_CMPF_OLE, TH_CMPF_OLT};
  static const int on_signed[] = {TH_CMPI_EQ,  TH_CMPI_NE,  TH_CMPI_SGE,
                                  TH_CMPI_SGT, TH_CMPI_SLE, TH_CMPI_SLT};
  static const int on_unsigned[] = {TH_CMPI_EQ,  TH_CMPI_NE,  TH_CMPI_UGE,
                                    TH_CMPI_UGT, TH_CMPI_ULE, TH_CMPI_ULT};
  th_loops *loops = &lowering->loops;
  const int *predicates = th_is_unsigned_or_bool(element) ? on_unsigned : on_signed;
  if (th_type_kind(element) != TH_TYPE_INTEGER) {
    if (element != loops->f32 && element != loops->f64)
      return NULL;
    if (th_hlo_comparison_type_of(op) == TH_HLO_COMPARE_TOTALORDER) {
      lhs = total_order_key(lowering, lhs);
      rhs = total_order_key(lowering, rhs);
    } else {
      predicates = on_float;
    }
  }
  return th_loops_compare(loops, predicates[th_hlo_direction_of(op)], lhs, rhs);
}

th_scalar th_scalar_select(th_lowering *lowering, th_value *condition, th_scalar yes,
                           th_scalar no) {
  th_value *real = th_loops_select(&lowering->loops, condition, yes.real, no.real);
  return (th_scalar){
      real, yes.imag ? th_loops_select(&lowering->loops, condition, yes.imag, no.imag) : NULL};
}

// The ops whose result is never complex.
static th_value *apply_real(th_lowering *lowering, th_op *op, th_type *element,
                            const th_scalar *in) {
  th_loops *loops = &lowering->loops;
  switch (th_op_kind(op)) {
  case TH_HLO_REAL: return in[0].real;
  case TH_HLO_IMAG: return in[0].imag ? in[0].imag : th_scalar_zero(lowering, element).real;
  case TH_HLO_COMPARE: return compare(lowering, op, element, in[0].real, in[1].real);
  case TH_HLO_REDUCE_PRECISION: return th_scalar_reduce_precision(lowering, op, in[0].real);
  case TH_CHLO_NEXT_AFTER: return th_scalar_next_after(lowering, element, in[0].real, in[1].real);
  case TH_HLO_CLAMP: {
    th_value *raised = th_scalar_binary(lowering, TH_HLO_MAXIMUM, element, in[1].real, in[0].real);
    return raised ? th_scalar_binary(lowering, TH_HLO_MINIMUM, element, raised, in[2].real) : NULL;
  }
  default: {
    int count = th_op_operands(op).count;
    th_value *operands[3];
    for (int i = 0; i < count; i++)
      operands[i] = in[i].real;
    return arithmetic(loops, th_op_kind(op), element, (th_values){operands, count});
  }
  }
}

th_scalar th_scalar_of_op(th_lowering *lowering, th_op *op, const th_scalar *operands) {
  th_type *from = th_type_element(th_op_operand_type(op, 0));
  th_type *to = th_type_element(th_op_result_type(op, 0));
  switch (th_op_kind(op)) {
  case TH_HLO_SELECT: return th_scalar_select(lowering, operands[0].real, operands[1], operands[2]);
  case TH_HLO_COMPLEX: return (th_scalar){operands[0].real, operands[1].real};
  case TH_HLO_CONVERT: return th_scalar_convert(lowering, operands[0], from, to);
  case TH_HLO_BITCAST_CONVERT: return th_scalar_bitcast(lowering, operands[0], from, to);
  default: break;
  }
  th_value *result = apply_real(lowering, op, from, operands);
  if (!result)
    th_op_error(op, "cannot be compiled for elements of type %s", th_type_str(from));
  return (th_scalar){result, NULL};
}
