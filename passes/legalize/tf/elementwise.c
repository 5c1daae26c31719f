// TensorFlow's elementwise arithmetic. Most ops are one op of HLO or CHLO, after broadcasting.
#include "legalize/tf/rules.h"

#include "ir/number.h"
#include "runtime/float_format.h"

// ---- One operand

static th_value *unary(th_tf_op *tf) { return th_hlo_unary(tf->builder, tf->variant, tf->in[0]); }

static th_value *round_to_even(th_tf_op *tf) {
  return holds(tf->in[0], TH_TYPE_INTEGER) ? tf->in[0] : UNARY(ROUND_NEAREST_EVEN, tf->in[0]);
}

static th_value *square(th_tf_op *tf) { return MUL(tf->in[0], tf->in[0]); }
static th_value *reciprocal(th_tf_op *tf) { return DIV(NUMBER(tf->in[0], 1), tf->in[0]); }
static th_value *is_nan(th_tf_op *tf) { return IS(tf->in[0], NE, tf->in[0]); }
static th_value *conjugate(th_tf_op *tf) { return th_tf_conjugate(tf, tf->in[0]); }

// Of a float or complex type, or -1.
static int mantissa_bits(th_type *type) {
  type = th_type_kind(type) == TH_TYPE_COMPLEX ? th_type_complex_part(type) : type;
  return th_type_kind(type) == TH_TYPE_FLOAT
             ? th_rt_mantissa_bits(th_float_infos[th_type_float_kind(type)].format)
             : -1;
}

// Clears the lowest `count` bits of all floats but NaN, which could become infinite.
static th_value *clear_low_bits(th_tf_op *tf, th_value *x, int count) {
  if (holds(x, TH_TYPE_COMPLEX)) {
    th_value *real = clear_low_bits(tf, UNARY(REAL, x), count);
    return BINARY(COMPLEX, real, clear_low_bits(tf, UNARY(IMAG, x), count));
  }
  th_value *bits = th_hlo_bitcast_convert(
      tf->builder, x, th_type_get_int(tf->context, th_type_width(element_of(x))));
  bits = BINARY(AND, bits, NUMBER(bits, -(double)(INT64_C(1) << count)));
  th_value *cleared = th_hlo_bitcast_convert(tf->builder, bits, element_of(x));
  return SELECT(IS(x, EQ, x), cleared, x);
}

// `Truncate` clears the bits that would be rounded away. To bf16, TensorFlow does so only from f32.
static th_value *cast(th_tf_op *tf) {
  th_value *x = tf->in[0];
  int kept = mantissa_bits(tf->element), lost = mantissa_bits(element_of(x)) - kept;
  if (th_op_int(tf->op, "Truncate", false) && kept >= 0 && lost > 0 &&
      (!th_type_is_float(tf->element, TH_BF16) || th_type_is_float(element_of(x), TH_F32)))
    x = clear_low_bits(tf, x, lost);
  return CONVERT(x, tf->element);
}

static th_value *bitcast(th_tf_op *tf) {
  return th_hlo_bitcast_convert(tf->builder, tf->in[0], tf->element);
}

static th_value *angle(th_tf_op *tf) {
  return BINARY(ATAN2, UNARY(IMAG, tf->in[0]), UNARY(REAL, tf->in[0]));
}

static th_value *population_count(th_tf_op *tf) {
  return CONVERT(UNARY(POPCNT, tf->in[0]), tf->element);
}

static th_value *filled_like(th_tf_op *tf) {
  th_tf_extents shape = th_tf_extents_of(tf, tf->in[0]);
  return th_tf_fill(tf, NUMBER(tf->in[0], tf->variant), &shape);
}

// ---- Two operands

static th_value *binary(th_tf_op *tf) {
  return th_tf_binary(tf, tf->variant, tf->in[0], tf->in[1]);
}

static th_value *compare(th_tf_op *tf) {
  return th_tf_compare(tf, tf->variant, tf->in[0], tf->in[1]);
}

// Where TensorFlow cannot tell that shapes will not broadcast, the shapes that it states for the
// result, and for all that follows from it, are wrong.
static void forget_stated_shapes(th_tf_op *tf) {
  TH_VECTOR(th_op *) pending = {0};
  TH_PUSH(tf->arena, &pending, tf->op);
  while (pending.count) {
    th_values results = th_op_results(TH_POP(&pending));
    for (int i = 0; i < results.count; i++) {
      if (rank_of(results.at[i]) < 0)
        continue;
      th_value_set_type(results.at[i], th_type_get_unranked_tensor(element_of(results.at[i])));
      TH_EACH_USE (use, results.at[i])
        if (th_tf_is_tf(th_use_op(use)))
          TH_PUSH(tf->arena, &pending, th_use_op(use));
    }
  }
}

// Python's == and != take tensors whose shapes do not broadcast to be unequal.
static th_value *equality(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  if (th_op_int(tf->op, "incompatible_shape_error", true) || !th_type_is_static(tf->in[0]->type) ||
      !th_type_is_static(tf->in[1]->type) ||
      th_tf_broadcast_shapes(tf, &shape, shape_of(tf->in[1])))
    return compare(tf);
  if (rank_of(tf->op->results[0]) > 0)
    forget_stated_shapes(tf);
  return th_expand_scalar(tf->builder, th_type_get_int(tf->context, 1), tf->variant == TH_HLO_NE);
}

// Fails the call unless operand 1, if it holds integers, has that relation to 0 throughout.
static bool require_of_integers(th_tf_op *tf, th_hlo_direction relation, const char *message) {
  th_value *y = tf->in[1];
  if (!holds(y, TH_TYPE_INTEGER) || is_empty(tf->in[0]))
    return true;
  th_value *fits = th_tf_compare(tf, relation, y, NUMBER(y, 0));
  return th_tf_require(tf, th_tf_reduce_all(tf, TH_HLO_AND, fits), message, (th_values){0});
}

// The variant is TH_HLO_DIVIDE or TH_HLO_REMAINDER.
static th_value *division(th_tf_op *tf) {
  return require_of_integers(tf, TH_HLO_NE, "integer division by zero") ? binary(tf) : NULL;
}

static th_value *power(th_tf_op *tf) {
  return require_of_integers(tf, TH_HLO_GE, "an integer is raised to a negative power")
             ? BINARY(POWER, tf->in[0], tf->in[1])
             : NULL;
}

static th_value *approximate_equal(th_tf_op *tf) {
  th_value *distance = UNARY(ABS, SUB(tf->in[0], tf->in[1]));
  return IS(distance, LT, NUMBER(distance, th_tf_float(tf, "tolerance", 1e-5F)));
}

static th_value *squared_difference(th_tf_op *tf) {
  th_value *difference = SUB(tf->in[0], tf->in[1]);
  return MUL(th_tf_conjugate(tf, difference), difference);
}

// Whether truncating division rounded up: the remainder is not 0, and its sign is not y's.
static th_value *was_rounded_up(th_tf_op *tf, th_value *remainder, th_value *y) {
  th_value *zero = NUMBER(y, 0);
  return BINARY(AND, IS(remainder, NE, zero), IS(IS(remainder, LT, zero), NE, IS(y, LT, zero)));
}

static th_value *floor_div(th_tf_op *tf) {
  th_value *x = tf->in[0], *y = tf->in[1], *quotient = division(tf);
  if (!holds(quotient, TH_TYPE_INTEGER))
    return UNARY(FLOOR, quotient);
  return SELECT(was_rounded_up(tf, BINARY(REMAINDER, x, y), y), SUB(quotient, NUMBER(x, 1)),
                quotient);
}

static th_value *floor_mod(th_tf_op *tf) {
  th_value *y = tf->in[1], *remainder = division(tf);
  return SELECT(was_rounded_up(tf, remainder, y), ADD(remainder, y), remainder);
}

static th_value *truncate_div(th_tf_op *tf) {
  th_value *quotient = division(tf);
  if (!holds(quotient, TH_TYPE_FLOAT))
    return quotient;
  return SELECT(IS(quotient, LT, NUMBER(quotient, 0)), UNARY(CEIL, quotient),
                UNARY(FLOOR, quotient));
}

// TensorFlow clamps the distance of a shift to below the width.
static th_value *shift(th_tf_op *tf) {
  th_value *x = tf->in[0];
  th_value *distance = th_hlo_clamp(tf->builder, NUMBER(x, 0), tf->in[1],
                                    NUMBER(x, th_type_width(element_of(x)) - 1));
  bool is_logical = tf->variant != TH_HLO_SHIFT_LEFT && th_type_is_unsigned(element_of(x));
  return th_tf_binary(tf, is_logical ? TH_HLO_SHIFT_RIGHT_LOGICAL : tf->variant, x, distance);
}

// 0 where `guard` is 0, even if `value` is NaN there.
static th_value *unless_zero(th_tf_op *tf, th_value *guard, th_value *value) {
  th_value *zero = NUMBER(guard, 0);
  return SELECT(IS(guard, EQ, zero), zero, value);
}

static th_value *no_nan(th_tf_op *tf) { return unless_zero(tf, tf->in[1], binary(tf)); }
static th_value *x_div_y(th_tf_op *tf) { return unless_zero(tf, tf->in[0], binary(tf)); }

static th_value *x_log_y(th_tf_op *tf) {
  return unless_zero(tf, tf->in[0],
                     MUL(tf->in[0], th_hlo_unary(tf->builder, tf->variant, tf->in[1])));
}

// ---- More operands

static th_value *add_n(th_tf_op *tf) {
  th_value *sum = tf->in[0];
  for (int i = 1; i < tf->op->operand_count; i++)
    sum = ADD(sum, tf->in[i]);
  return sum;
}

static th_value *clip(th_tf_op *tf) {
  for (int i = 1; i < 3; i++)
    if (rank_of(tf->in[i]) && !th_tf_check_same_shape(tf, i, 0))
      return NULL;
  return BINARY(MAXIMUM, BINARY(MINIMUM, tf->in[0], tf->in[2]), tf->in[1]);
}

static th_value *select_v2(th_tf_op *tf) { return SELECT(tf->in[0], tf->in[1], tf->in[2]); }

// In the first Select, a vector of conditions chooses along the first dimension.
static th_value *select_v1(th_tf_op *tf) {
  th_value *condition = tf->in[0];
  if (!th_tf_check_same_shape(tf, 2, 1) ||
      (rank_of(condition) > 1 && !th_tf_check_same_shape(tf, 1, 0)))
    return NULL;
  if (rank_of(condition) == 1 && !th_tf_check_rank(tf, 1, 1, TH_TF_MAX_RANK))
    return NULL;
  if (rank_of(condition) == 1 &&
      !th_ints_equal(th_value_shape(condition), th_value_shape(tf->in[1])))
    condition = th_tf_spread(tf, condition, tf->in[1], 0);
  return th_hlo_select(tf->builder, condition, tf->in[1], tf->in[2]);
}

const th_tf_rule th_tf_elementwise_rules[] = {
    {"Abs", 1, unary, TH_HLO_ABS, ANY_SHAPE},
    {"Acos", 1, unary, TH_CHLO_ACOS, ANY_SHAPE},
    {"Acosh", 1, unary, TH_CHLO_ACOSH, ANY_SHAPE},
    {"Asin", 1, unary, TH_CHLO_ASIN, ANY_SHAPE},
    {"Asinh", 1, unary, TH_CHLO_ASINH, ANY_SHAPE},
    {"Atan", 1, unary, TH_CHLO_ATAN, ANY_SHAPE},
    {"Atanh", 1, unary, TH_CHLO_ATANH, ANY_SHAPE},
    {"BesselI1e", 1, unary, TH_CHLO_BESSEL_I1E, ANY_SHAPE},
    {"Ceil", 1, unary, TH_HLO_CEIL, ANY_SHAPE},
    {"ComplexAbs", 1, unary, TH_HLO_ABS, ANY_SHAPE},
    {"Cos", 1, unary, TH_HLO_COSINE, ANY_SHAPE},
    {"Cosh", 1, unary, TH_CHLO_COSH, ANY_SHAPE},
    {"Digamma", 1, unary, TH_CHLO_DIGAMMA, ANY_SHAPE},
    {"Erf", 1, unary, TH_CHLO_ERF, ANY_SHAPE},
    {"Erfc", 1, unary, TH_CHLO_ERFC, ANY_SHAPE},
    {"Erfinv", 1, unary, TH_CHLO_ERF_INV, ANY_SHAPE},
    {"Exp", 1, unary, TH_HLO_EXPONENTIAL, ANY_SHAPE},
    {"Expm1", 1, unary, TH_HLO_EXPONENTIAL_MINUS_ONE, ANY_SHAPE},
    {"Floor", 1, unary, TH_HLO_FLOOR, ANY_SHAPE},
    {"Imag", 1, unary, TH_HLO_IMAG, ANY_SHAPE},
    {"Invert", 1, unary, TH_HLO_NOT, ANY_SHAPE},
    {"IsFinite", 1, unary, TH_HLO_IS_FINITE, ANY_SHAPE},
    {"IsInf", 1, unary, TH_CHLO_IS_INF, ANY_SHAPE},
    {"Lgamma", 1, unary, TH_CHLO_LGAMMA, ANY_SHAPE},
    {"Log", 1, unary, TH_HLO_LOG, ANY_SHAPE},
    {"Log1p", 1, unary, TH_HLO_LOG_PLUS_ONE, ANY_SHAPE},
    {"LogicalNot", 1, unary, TH_HLO_NOT, ANY_SHAPE},
    {"Neg", 1, unary, TH_HLO_NEGATE, ANY_SHAPE},
    {"Real", 1, unary, TH_HLO_REAL, ANY_SHAPE},
    {"Rsqrt", 1, unary, TH_HLO_RSQRT, ANY_SHAPE},
    {"Sigmoid", 1, unary, TH_HLO_LOGISTIC, ANY_SHAPE},
    {"Sign", 1, unary, TH_HLO_SIGN, ANY_SHAPE},
    {"Sin", 1, unary, TH_HLO_SINE, ANY_SHAPE},
    {"Sinh", 1, unary, TH_CHLO_SINH, ANY_SHAPE},
    {"Sqrt", 1, unary, TH_HLO_SQRT, ANY_SHAPE},
    {"Tan", 1, unary, TH_HLO_TAN, ANY_SHAPE},
    {"Tanh", 1, unary, TH_HLO_TANH, ANY_SHAPE},
    {"Angle", 1, angle, ANY_SHAPE},
    {"Cast", 1, cast, ANY_SHAPE},
    {"Conj", 1, conjugate, ANY_SHAPE},
    {"Inv", 1, reciprocal, ANY_SHAPE},
    {"IsNan", 1, is_nan, ANY_SHAPE},
    {"PopulationCount", 1, population_count, ANY_SHAPE},
    {"Reciprocal", 1, reciprocal, ANY_SHAPE},
    {"Rint", 1, round_to_even, ANY_SHAPE},
    {"Round", 1, round_to_even, ANY_SHAPE},
    {"Square", 1, square, ANY_SHAPE},
    {"Bitcast", 1, bitcast, ANY_SHAPE},
    {"OnesLike", 1, filled_like, .variant = 1, ANY_SHAPE},
    {"ZerosLike", 1, filled_like, .variant = 0, ANY_SHAPE},

    {"Add", 2, binary, TH_HLO_ADD, ANY_SHAPE},
    {"AddV2", 2, binary, TH_HLO_ADD, ANY_SHAPE},
    {"Atan2", 2, binary, TH_HLO_ATAN2, ANY_SHAPE},
    {"BitwiseAnd", 2, binary, TH_HLO_AND, ANY_SHAPE},
    {"BitwiseOr", 2, binary, TH_HLO_OR, ANY_SHAPE},
    {"BitwiseXor", 2, binary, TH_HLO_XOR, ANY_SHAPE},
    {"Complex", 2, binary, TH_HLO_COMPLEX, ANY_SHAPE},
    {"Div", 2, division, TH_HLO_DIVIDE, ANY_SHAPE},
    {"LogicalAnd", 2, binary, TH_HLO_AND, ANY_SHAPE},
    {"LogicalOr", 2, binary, TH_HLO_OR, ANY_SHAPE},
    {"Maximum", 2, binary, TH_HLO_MAXIMUM, ANY_SHAPE},
    {"Minimum", 2, binary, TH_HLO_MINIMUM, ANY_SHAPE},
    {"Mod", 2, division, TH_HLO_REMAINDER, ANY_SHAPE},
    {"Mul", 2, binary, TH_HLO_MULTIPLY, ANY_SHAPE},
    {"NextAfter", 2, binary, TH_CHLO_NEXT_AFTER, ANY_SHAPE},
    {"Polygamma", 2, binary, TH_CHLO_POLYGAMMA, ANY_SHAPE},
    {"Pow", 2, power, ANY_SHAPE},
    {"RealDiv", 2, binary, TH_HLO_DIVIDE, ANY_SHAPE},
    {"Sub", 2, binary, TH_HLO_SUBTRACT, ANY_SHAPE},
    {"TruncateMod", 2, division, TH_HLO_REMAINDER, ANY_SHAPE},
    {"Zeta", 2, binary, TH_CHLO_ZETA, ANY_SHAPE},
    {"Equal", 2, equality, TH_HLO_EQ, ANY_SHAPE},
    {"Greater", 2, compare, TH_HLO_GT, ANY_SHAPE},
    {"GreaterEqual", 2, compare, TH_HLO_GE, ANY_SHAPE},
    {"Less", 2, compare, TH_HLO_LT, ANY_SHAPE},
    {"LessEqual", 2, compare, TH_HLO_LE, ANY_SHAPE},
    {"NotEqual", 2, equality, TH_HLO_NE, ANY_SHAPE},
    {"LeftShift", 2, shift, TH_HLO_SHIFT_LEFT, ANY_SHAPE},
    {"RightShift", 2, shift, TH_HLO_SHIFT_RIGHT_ARITHMETIC, ANY_SHAPE},
    {"DivNoNan", 2, no_nan, TH_HLO_DIVIDE, ANY_SHAPE},
    {"MulNoNan", 2, no_nan, TH_HLO_MULTIPLY, ANY_SHAPE},
    {"Xdivy", 2, x_div_y, TH_HLO_DIVIDE, ANY_SHAPE},
    {"Xlog1py", 2, x_log_y, TH_HLO_LOG_PLUS_ONE, ANY_SHAPE},
    {"Xlogy", 2, x_log_y, TH_HLO_LOG, ANY_SHAPE},
    {"ApproximateEqual", 2, approximate_equal, ANY_SHAPE, SAME_SHAPES},
    {"FloorDiv", 2, floor_div, TH_HLO_DIVIDE, ANY_SHAPE},
    {"FloorMod", 2, floor_mod, TH_HLO_REMAINDER, ANY_SHAPE},
    {"SquaredDifference", 2, squared_difference, ANY_SHAPE},
    {"TruncateDiv", 2, truncate_div, TH_HLO_DIVIDE, ANY_SHAPE},

    {"AddN", AT_LEAST(1), add_n, ANY_SHAPE, SAME_SHAPES},
    {"ClipByValue", 3, clip, ANY_SHAPE},
    {"SelectV2", 3, select_v2, ANY_SHAPE},
    {"Select", 3, select_v1, ANY_SHAPE},
    {0},
};
