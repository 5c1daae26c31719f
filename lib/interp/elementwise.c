// Elementwise ops. The regular ones apply their row of scalar.c; the rest are written out here.
#include "interp/scalar.h"
#include "interp/step.h"
#include "ir/number.h"
#include "runtime/float_format.h"

#include <math.h>

// Makes the result in the shape of operand `model`. Every operand must have that shape, except
// that those whose bits are set in `may_be_scalar` may have rank 0.
static th_array *start(th_step *step, int model, unsigned may_be_scalar) {
  th_ints shape = step->operands[model]->shape;
  for (int i = 0; i < step->operand_count; i++) {
    th_ints other = step->operands[i]->shape;
    if (!th_ints_equal(other, shape) && !(other.count == 0 && may_be_scalar >> i & 1))
      th_step_fail(step, "needs operands of one shape, but got %s and %s",
                   th_ints_str(th_op_context(step->op), shape),
                   th_ints_str(th_op_context(step->op), other));
  }
  return th_step_result(step, 0, shape);
}

static th_array_number operand_at(th_step *step, int index, int64_t place) {
  th_array *operand = step->operands[index];
  return th_array_get(operand, operand->shape.count ? place : 0);
}

// ---- Regular ops

static void apply_to_each(int kind, th_array *result, th_array *lhs, th_array *rhs) {
  const th_scalar_meaning *meaning = th_scalar_meaning_of(kind);
  for (int64_t i = 0; i < result->count; i++) {
    th_array_number x = th_array_get(lhs, i), y = rhs ? th_array_get(rhs, i) : x;
    th_array_set(result, i, th_scalar_apply(meaning, &lhs->element, x, y));
  }
}

static void regular(th_step *step) {
  apply_to_each(th_op_kind(step->op), start(step, 0, 0), step->operands[0],
                step->operand_count > 1 ? step->operands[1] : NULL);
}

static const char *lacks_meaning(th_op *op) {
  th_array_element element = th_array_element_of(th_type_element(th_op_operand_type(op, 0)));
  if (th_scalar_accepts(th_scalar_meaning_of(th_op_kind(op)), &element))
    return NULL;
  return th_context_format(th_op_context(op), "it has no meaning for %s",
                           th_type_str(element.type));
}

const th_step_rule *th_step_scalar_rule(int kind) {
  static const th_step_rule RULE = {.run = regular, .objection = lacks_meaning};
  return th_scalar_meaning_of(kind) ? &RULE : NULL;
}

// ---- Comparison

typedef enum { LESS = -1, EQUAL, GREATER, UNORDERED } ordering;

static ordering order_reals(double x, double y, bool is_total) {
  if (!is_total)
    return x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
  // As integers, floats are a sign and a magnitude.
  int64_t left = (th_array_number){.real = x}.integer, right = (th_array_number){.real = y}.integer;
  left ^= left < 0 ? INT64_MAX : 0;
  right ^= right < 0 ? INT64_MAX : 0;
  return left < right ? LESS : left > right ? GREATER : EQUAL;
}

static ordering order(const th_array_element *element, th_array_number x, th_array_number y,
                      bool is_total) {
  if (element->kind == TH_ARRAY_SIGNED)
    return x.integer < y.integer ? LESS : x.integer > y.integer ? GREATER : EQUAL;
  if (th_array_is_integer(element))
    return x.bits < y.bits ? LESS : x.bits > y.bits ? GREATER : EQUAL;
  ordering by_real = order_reals(x.real, y.real, is_total);
  return by_real == EQUAL ? order_reals(x.imag, y.imag, is_total) : by_real;
}

int th_array_total_order(const th_array *array, int64_t left, int64_t right) {
  return order(&array->element, th_array_get(array, left), th_array_get(array, right), true);
}

static void compare(th_step *step) {
  th_array *result = start(step, 0, 0);
  th_hlo_direction direction = th_hlo_direction_of(step->op);
  bool is_total = th_hlo_comparison_type_of(step->op) == TH_HLO_COMPARE_TOTALORDER;
  for (int64_t i = 0; i < result->count; i++) {
    ordering found = order(&step->operands[0]->element, operand_at(step, 0, i),
                           operand_at(step, 1, i), is_total);
    bool holds[] = {
        [TH_HLO_EQ] = found == EQUAL,   [TH_HLO_NE] = found != EQUAL,
        [TH_HLO_GT] = found == GREATER, [TH_HLO_GE] = found == GREATER || found == EQUAL,
        [TH_HLO_LT] = found == LESS,    [TH_HLO_LE] = found == LESS || found == EQUAL,
    };
    th_array_set(result, i, (th_array_number){.bits = holds[direction]});
  }
}

static void select_elements(th_step *step) {
  th_array *result = start(step, 1, 1 << 0);
  for (int64_t i = 0; i < result->count; i++)
    th_array_copy(result, i, step->operands[operand_at(step, 0, i).bits ? 1 : 2], i);
}

static void clamp(th_step *step) {
  th_array *result = start(step, 1, 1 << 0 | 1 << 2);
  for (int64_t i = 0; i < result->count; i++) {
    th_array_number raised = th_scalar_apply(th_scalar_meaning_of(TH_HLO_MAXIMUM), &result->element,
                                             operand_at(step, 1, i), operand_at(step, 0, i));
    th_array_set(result, i,
                 th_scalar_apply(th_scalar_meaning_of(TH_HLO_MINIMUM), &result->element, raised,
                                 operand_at(step, 2, i)));
  }
}

static void is_finite(th_step *step) {
  th_array *result = start(step, 0, 0);
  for (int64_t i = 0; i < result->count; i++)
    th_array_set(result, i, (th_array_number){.bits = isfinite(operand_at(step, 0, i).real) != 0});
}

// ---- Changes of type and precision

th_array *th_step_convert(th_step *step, th_array *operand, th_type *element) {
  th_array *result = th_step_array(step, element, operand->shape);
  if (element == operand->element.type)
    memcpy(result->data, operand->data, (size_t)(result->count * result->element.size));
  else
    for (int64_t i = 0; i < result->count; i++)
      th_array_copy(result, i, operand, i);
  return result;
}

static void convert(th_step *step) {
  th_type *element = th_type_element(th_op_result_type(step->op, 0));
  step->results[0] = th_step_convert(step, step->operands[0], element);
}

static void make_complex(th_step *step) {
  th_array *result = start(step, 0, 0);
  for (int64_t i = 0; i < result->count; i++)
    th_array_set(result, i,
                 (th_array_number){.real = operand_at(step, 0, i).real,
                                   .imag = operand_at(step, 1, i).real});
}

// Where bit number `bit` of an array's packed elements is stored, counting in bits.
static int64_t stored_bit(const th_array *array, int64_t bit) {
  return bit / array->element.width * array->element.size * 8 + bit % array->element.width;
}

// The first of the narrower elements are the low bits of a wider one.
static void bitcast_convert(th_step *step) {
  th_array *operand = step->operands[0];
  th_array_element from = operand->element;
  th_array_element to = th_array_element_of(th_type_element(th_op_result_type(step->op, 0)));
  th_dims shape = th_dims_from(operand->shape);
  if (to.width < from.width && shape.count < TH_MAX_RANK)
    th_dims_add(&shape, from.width / to.width);
  else if (to.width != from.width &&
           (!shape.count || shape.at[--shape.count] != to.width / from.width))
    th_step_fail(step, "cannot regroup a tensor of %s with the shape %s as %s",
                 th_type_str(from.type), th_ints_str(th_op_context(step->op), operand->shape),
                 th_type_str(to.type));

  if (from.width * to.size == to.width * from.size &&
      (from.width == to.width || from.width == 8 * from.size)) {
    step->results[0] = th_step_view(step, to.type, th_dims_ints(&shape), operand->data, operand);
    return;
  }
  th_array *result = th_step_result(step, 0, th_dims_ints(&shape));
  for (int64_t bit = 0; bit < th_min(result->count * to.width, operand->count * from.width);
       bit++) {
    int64_t source = stored_bit(operand, bit), target = stored_bit(result, bit);
    unsigned value = (unsigned char)operand->data[source / 8] >> source % 8 & 1;
    ((unsigned char *)result->data)[target / 8] |= value << target % 8;
  }
}

// Rounds to nearest even. Below the format's least normal number the spacing stays the same.
static double round_mantissa(double x, int format, int mantissa_bits) {
  int least_exponent = 1 - th_rt_exponent_bias(format);
  if (fabs(x) < ldexp(1, least_exponent))
    return ldexp(nearbyint(ldexp(x, mantissa_bits - least_exponent)),
                 least_exponent - mantissa_bits);
  th_array_number number = {.real = x};
  uint64_t unit = UINT64_C(1) << (52 - mantissa_bits);
  number.bits = (number.bits + unit / 2 - 1 + (number.bits / unit & 1)) & -unit;
  return number.real;
}

static void reduce_precision(th_step *step) {
  th_array *result = start(step, 0, 0);
  int format = th_float_infos[result->element.float_kind].format;
  // Types of one byte are rounded as f32, in which their subnormal numbers are normal.
  int rounding_format = result->element.width < 16 ? th_float_infos[TH_F32].format : format;
  int64_t exponent_bits = th_op_int(step->op, "exponent_bits", 0);
  int64_t mantissa_bits = th_op_int(step->op, "mantissa_bits", 0);
  for (int64_t i = 0; i < result->count; i++) {
    double x = operand_at(step, 0, i).real;
    if (isnan(x) && mantissa_bits == 0) // without a mantissa, a NaN is an infinity
      x = INFINITY;
    if (isfinite(x) && mantissa_bits < th_rt_mantissa_bits(format))
      x = round_mantissa(x, rounding_format, (int)mantissa_bits);
    if (exponent_bits < th_rt_exponent_bits(format)) {
      int bias = (1 << (exponent_bits - 1)) - 1;
      if (fabs(x) >= ldexp(1, bias + 1))
        x = copysign(INFINITY, x);
      else if (fabs(x) < ldexp(1, 1 - bias))
        x = copysign(0, x);
    }
    th_array_set(result, i, (th_array_number){.real = x});
  }
}

// Neighbouring floats of one sign are neighbouring integers.
static double step_toward(th_float_kind kind, double x, double y) {
  if (isnan(x) || isnan(y) || x == y)
    return isnan(x) ? x : y;
  if (x == 0)
    return copysign(th_float_from_bits(kind, 1), y);
  uint64_t magnitude = th_float_to_bits(kind, fabs(x)) + ((x < y) == (x > 0) ? 1 : UINT64_MAX);
  return copysign(th_float_from_bits(kind, magnitude), x);
}

static void next_after(th_step *step) {
  th_array *result = start(step, 0, 0);
  for (int64_t i = 0; i < result->count; i++) {
    double next = step_toward(result->element.float_kind, operand_at(step, 0, i).real,
                              operand_at(step, 1, i).real);
    th_array_set(result, i, (th_array_number){.real = next});
  }
}

// A sum in f64 is exact for narrow floats, unless `c` is far below the product. It then only breaks
// a tie, as any small number of its sign does.
static double sticky(const th_array *result, double product, double c) {
  double least = fabs(product) * 0x1p-30;
  bool is_lost =
      result->element.float_kind != TH_F64 && c != 0 && fabs(c) < least && isfinite(least);
  return is_lost ? copysign(least, c) : c;
}

static void multiply_add(th_step *step) {
  th_array *result = start(step, 0, 0);
  for (int64_t i = 0; i < result->count; i++) {
    double a = operand_at(step, 0, i).real, b = operand_at(step, 1, i).real;
    double c = operand_at(step, 2, i).real;
    double sum = result->element.float_kind == TH_F32 ? fmaf((float)a, (float)b, (float)c)
                                                      : fma(a, b, sticky(result, a * b, c));
    th_array_set(result, i, (th_array_number){.real = sum});
  }
}

const th_step_rule th_step_elementwise_rules[] = {
    {TH_HLO_BITCAST_CONVERT, .run = bitcast_convert},
    {TH_HLO_CLAMP, .run = clamp},
    {TH_HLO_COMPARE, .run = compare},
    {TH_HLO_COMPLEX, .run = make_complex},
    {TH_HLO_CONVERT, .run = convert},
    {TH_HLO_FMA, .run = multiply_add},
    {TH_HLO_IS_FINITE, .run = is_finite},
    {TH_HLO_REDUCE_PRECISION, .run = reduce_precision},
    {TH_HLO_SELECT, .run = select_elements},
    {TH_CHLO_NEXT_AFTER, .run = next_after},
    {0},
};
