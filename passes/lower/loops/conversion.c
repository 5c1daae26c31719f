// Changing one element's type, and the ops that work on a float's bits.
#include "dialects/arith/arith.h"
#include "ir/number.h"
#include "lower/loops/lowering.h"
#include "runtime/float_format.h"

static int format_of(th_type *element) {
  return th_float_infos[th_type_float_kind(element)].format;
}

th_value *th_scalar_bits(th_lowering *lowering, th_value *value) {
  th_type *integer = th_type_get_int(lowering->loops.context, th_type_width(th_value_type(value)));
  return th_loops_cast(&lowering->loops, TH_ARITH_BITCAST, value, integer);
}

th_scalar th_scalar_zero(th_lowering *lowering, th_type *element) {
  th_type *type = th_scalar_type(lowering, element);
  th_value *zero = th_type_kind(type) == TH_TYPE_FLOAT
                       ? th_loops_float(&lowering->loops, type, 0)
                       : th_loops_integer(&lowering->loops, type, 0);
  return (th_scalar){zero, th_type_is_complex(element) ? zero : NULL};
}

// ---- convert

static bool is_small_float(th_type *element) {
  return th_type_width(element) <= 8 && th_rt_mantissa_bits(format_of(element));
}

static th_value *decode(th_loops *loops, th_value *bits, th_type *element) {
  bits = th_loops_resize(loops, bits, loops->i32, true);
  if (th_type_is_float(element, TH_F16))
    return th_loops_call_scalar(loops, TH_RT_ROW(f16_to_f32), TH_VALUES(bits), loops->f32);
  if (th_type_is_float(element, TH_BF16))
    return th_loops_call_scalar(loops, TH_RT_ROW(bf16_to_f32), TH_VALUES(bits), loops->f32);
  if (is_small_float(element))
    return th_decode_small_float(loops, format_of(element), bits);
  th_value *format = th_loops_integer(loops, loops->i32, format_of(element));
  return th_loops_call_scalar(loops, TH_RT_ROW(decode_f32), TH_VALUES(format, bits), loops->f32);
}

// Gives an i32. `value` is an f32 or an f64, which is rounded only once.
static th_value *encode(th_loops *loops, th_value *value, th_type *element) {
  if (th_value_type(value) == loops->f32 && th_type_is_float(element, TH_F16))
    return th_loops_call_scalar(loops, TH_RT_ROW(f16_from_f32), TH_VALUES(value), loops->i32);
  if (th_value_type(value) == loops->f32 && th_type_is_float(element, TH_BF16))
    return th_loops_call_scalar(loops, TH_RT_ROW(bf16_from_f32), TH_VALUES(value), loops->i32);
  if (th_value_type(value) == loops->f32 && is_small_float(element))
    return th_encode_small_float(loops, format_of(element), value);
  th_value *format = th_loops_integer(loops, loops->i32, format_of(element));
  value = th_loops_cast(loops, TH_ARITH_EXTF, value, loops->f64);
  return th_loops_call_scalar(loops, TH_RT_ROW(encode_f64), TH_VALUES(format, value), loops->i32);
}

// Saturates, and gives 0 for NaN. The limits that it compares with are powers of two, hence exact.
static th_value *float_to_integer(th_loops *loops, th_value *value, th_type *to, bool is_unsigned) {
  th_type *from = th_value_type(value);
  uint64_t largest = UINT64_MAX >> (64 - th_type_width(to) + !is_unsigned);
  double above = 2 * (double)((largest >> 1) + 1), lowest = is_unsigned ? 0 : -above;
  th_value *too_high =
      th_loops_compare(loops, TH_CMPF_OGE, value, th_loops_float(loops, from, above));
  th_value *too_low =
      th_loops_compare(loops, TH_CMPF_OLE, value, th_loops_float(loops, from, lowest));
  th_value *is_nan = th_loops_compare(loops, TH_CMPF_UNO, value, value);
  th_value *result =
      th_loops_cast(loops, is_unsigned ? TH_ARITH_FPTOUI : TH_ARITH_FPTOSI, value, to);
  result = th_loops_select(loops, too_high, th_loops_integer(loops, to, (int64_t)largest), result);
  result = th_loops_select(
      loops, too_low, th_loops_integer(loops, to, is_unsigned ? 0 : (int64_t)~largest), result);
  return th_loops_select(loops, is_nan, th_loops_integer(loops, to, 0), result);
}

static th_value *convert_real(th_lowering *lowering, th_value *value, th_type *from, th_type *to) {
  th_loops *loops = &lowering->loops;
  if (from == to)
    return value;
  if (th_is_narrow_float(from))
    return convert_real(lowering, decode(loops, value, from), loops->f32, to);
  th_type *result = th_scalar_type(lowering, to);
  if (th_is_narrow_float(to)) {
    value = convert_real(lowering, value, from, from == loops->f32 ? from : loops->f64);
    return th_loops_resize(loops, encode(loops, value, to), result, true);
  }

  bool from_float = th_type_kind(from) == TH_TYPE_FLOAT,
       to_float = th_type_kind(to) == TH_TYPE_FLOAT;
  if (to == loops->i1)
    return th_loops_compare(loops, from_float ? (int)TH_CMPF_UNE : (int)TH_CMPI_NE, value,
                            th_scalar_zero(lowering, from).real);
  if (from_float && to_float)
    return th_loops_cast(loops, to == loops->f64 ? TH_ARITH_EXTF : TH_ARITH_TRUNCF, value, to);
  if (from_float)
    return float_to_integer(loops, value, result, th_type_is_unsigned(to));
  if (to_float)
    return th_loops_cast(loops, th_is_unsigned_or_bool(from) ? TH_ARITH_UITOFP : TH_ARITH_SITOFP,
                         value, to);
  return th_loops_resize(loops, value, result, th_is_unsigned_or_bool(from));
}

th_scalar th_scalar_convert(th_lowering *lowering, th_scalar scalar, th_type *from, th_type *to) {
  if (scalar.imag)
    from = th_type_complex_part(from);
  if (th_type_kind(to) != TH_TYPE_COMPLEX)
    return (th_scalar){convert_real(lowering, scalar.real, from, to), NULL};
  to = th_type_complex_part(to);
  th_value *real = convert_real(lowering, scalar.real, from, to);
  return (th_scalar){real, scalar.imag ? convert_real(lowering, scalar.imag, from, to)
                                       : th_scalar_zero(lowering, to).real};
}

th_scalar th_scalar_bitcast(th_lowering *lowering, th_scalar scalar, th_type *from, th_type *to) {
  th_loops *loops = &lowering->loops;
  th_type *type = th_scalar_type(lowering, to);
  if (scalar.imag)
    return scalar;
  // A float of less than a byte is held in a whole one.
  if (th_type_width(from) < 8)
    return (th_scalar){th_loops_resize(loops, scalar.real, type, true), NULL};
  return (th_scalar){th_loops_cast(loops, TH_ARITH_BITCAST, scalar.real, type), NULL};
}

th_value *th_scalar_clamped_index(th_lowering *lowering, th_value *integer, th_type *element,
                                  int64_t highest) {
  th_loops *loops = &lowering->loops;
  bool is_unsigned = th_is_unsigned_or_bool(element);
  th_value *index = th_loops_resize(loops, integer, loops->index, is_unsigned);
  int64_t constant;
  if (th_arith_match_int(index, &constant))
    return th_loops_index(loops, th_max(0, th_min(constant, highest)));
  if (is_unsigned)
    return th_loops_with(loops, TH_ARITH_MINUI, index, highest);
  // An index is nearly always inside, which then takes one branch to find out.
  th_value *is_below = th_loops_compare_with(loops, TH_CMPI_SLT, index, 0);
  th_value *end =
      th_loops_select(loops, is_below, loops->function.zero, th_loops_index(loops, highest));
  return th_loops_select(loops, th_loops_compare_with(loops, TH_CMPI_ULE, index, highest), index,
                         end);
}

// ---- Ops on the bits

// Rounds the mantissa to nearest even, then sends an exponent that is out of range to infinity or
// zero. --hlo-widen has left only formats with IEEE's infinities.
th_value *th_scalar_reduce_precision(th_lowering *lowering, th_op *op, th_value *operand) {
  th_loops *loops = &lowering->loops;
  int format = format_of(th_type_element(th_op_result_type(op, 0)));
  int exponent_bits = th_rt_exponent_bits(format), mantissa_bits = th_rt_mantissa_bits(format);
  int64_t kept_exponent = th_op_int(op, "exponent_bits", 0);
  int64_t dropped = mantissa_bits - th_op_int(op, "mantissa_bits", 0);
  int64_t infinity = ((INT64_C(1) << exponent_bits) - 1) << mantissa_bits;
  int64_t magnitude_mask = infinity | ((INT64_C(1) << mantissa_bits) - 1);

  th_value *bits = th_scalar_bits(lowering, operand);
  th_type *type = th_value_type(bits);
  th_value *magnitude = th_loops_with(loops, TH_ARITH_ANDI, bits, magnitude_mask);
  th_value *sign = th_loops_binary(loops, TH_ARITH_XORI, bits, magnitude);
  th_value *is_nan = th_loops_compare_with(loops, TH_CMPI_UGT, magnitude, infinity);
  if (dropped > 0) {
    th_value *odd = th_loops_with(loops, TH_ARITH_SHRUI, magnitude, dropped);
    odd = th_loops_with(loops, TH_ARITH_ANDI, odd, 1);
    magnitude = th_loops_with(loops, TH_ARITH_ADDI, magnitude, (INT64_C(1) << (dropped - 1)) - 1);
    magnitude = th_loops_binary(loops, TH_ARITH_ADDI, magnitude, odd);
    magnitude = th_loops_with(loops, TH_ARITH_ANDI, magnitude, -(INT64_C(1) << dropped));
  }
  if (kept_exponent < exponent_bits) {
    int64_t bias = th_rt_exponent_bias(format), kept_bias = (INT64_C(1) << (kept_exponent - 1)) - 1;
    th_value *overflows = th_loops_compare_with(loops, TH_CMPI_UGE, magnitude,
                                                (bias + kept_bias + 1) << mantissa_bits);
    th_value *underflows = th_loops_compare_with(loops, TH_CMPI_ULT, magnitude,
                                                 (bias - kept_bias + 1) << mantissa_bits);
    magnitude =
        th_loops_select(loops, overflows, th_loops_integer(loops, type, infinity), magnitude);
    magnitude = th_loops_select(loops, underflows, th_loops_integer(loops, type, 0), magnitude);
  }
  th_value *reduced = th_loops_binary(loops, TH_ARITH_ORI, sign, magnitude);
  // A format without a mantissa has no NaN.
  th_value *nan = dropped == mantissa_bits ? th_loops_integer(loops, type, infinity) : bits;
  return th_loops_cast(loops, TH_ARITH_BITCAST, th_loops_select(loops, is_nan, nan, reduced),
                       th_value_type(operand));
}

// A float's neighbour away from zero has the next bit pattern.
th_value *th_scalar_next_after(th_lowering *lowering, th_type *element, th_value *from,
                               th_value *toward) {
  th_loops *loops = &lowering->loops;
  th_type *real = element == loops->f64 ? element : loops->f32;
  th_value *x = convert_real(lowering, from, element, real);
  th_value *y = convert_real(lowering, toward, element, real);
  th_value *bits = th_scalar_bits(lowering, from), *target = th_scalar_bits(lowering, toward);
  th_type *type = th_value_type(bits);
  th_value *zero = th_loops_float(loops, real, 0);

  th_value *rises = th_loops_compare(loops, TH_CMPF_OLT, x, y);
  th_value *is_positive = th_loops_compare(loops, TH_CMPF_OGT, x, zero);
  th_value *grows = th_loops_compare(loops, TH_CMPI_EQ, rises, is_positive);
  th_value *step = th_loops_select(loops, grows, th_loops_integer(loops, type, 1),
                                   th_loops_integer(loops, type, -1));
  th_value *next = th_loops_binary(loops, TH_ARITH_ADDI, bits, step);

  int64_t sign_bit = (int64_t)(UINT64_C(1) << (th_type_width(element) - 1));
  th_value *smallest = th_loops_with(loops, TH_ARITH_ANDI, target, sign_bit);
  smallest = th_loops_with(loops, TH_ARITH_ORI, smallest, 1);
  next = th_loops_select(loops, th_loops_compare(loops, TH_CMPF_OEQ, x, zero), smallest, next);
  next = th_loops_select(loops, th_loops_compare(loops, TH_CMPF_UEQ, x, y), target, next);
  next = th_loops_select(loops, th_loops_compare(loops, TH_CMPF_UNO, x, x), bits, next);
  return th_loops_cast(loops, TH_ARITH_BITCAST, next, th_value_type(from));
}
