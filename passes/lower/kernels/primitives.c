// Looks up the primitive for an op by what it does and by its element type.
#include "lower/kernels/primitives.h"

#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "lower/loops/lowering.h"

enum { CHEAP = 2 }; // the cycles of most ops

static th_rt_type type_of(th_type *element, bool ignores_sign) {
  static const th_rt_type integers[][2] = {[1] = {TH_RT_TYPE_i8, TH_RT_TYPE_u8},
                                           [2] = {TH_RT_TYPE_i16, TH_RT_TYPE_u16},
                                           [4] = {TH_RT_TYPE_i32, TH_RT_TYPE_u32},
                                           [8] = {TH_RT_TYPE_i64, TH_RT_TYPE_u64}};
  static const th_rt_type floats[] = {[TH_F64] = TH_RT_TYPE_f64,
                                      [TH_F32] = TH_RT_TYPE_f32,
                                      [TH_F16] = TH_RT_TYPE_f16,
                                      [TH_BF16] = TH_RT_TYPE_bf16};
  if (th_type_kind(element) == TH_TYPE_FLOAT)
    return th_type_float_kind(element) <= TH_BF16 ? floats[th_type_float_kind(element)]
                                                  : TH_RT_NO_TYPE;
  if (th_type_is_int(element, 1))
    return TH_RT_TYPE_bool;
  if (th_type_kind(element) != TH_TYPE_INTEGER ||
      th_type_width(element) != 8 * th_type_size(element))
    return TH_RT_NO_TYPE;
  return integers[th_type_size(element)][th_type_is_unsigned(element) && !ignores_sign];
}

static th_rt_operation operation_of(int kind) {
  switch (kind) {
  case TH_HLO_ABS: return TH_RT_OP_abs;
  case TH_HLO_ADD: return TH_RT_OP_add;
  case TH_HLO_AND: return TH_RT_OP_and;
  case TH_HLO_ATAN2: return TH_RT_OP_atan2;
  case TH_HLO_CBRT: return TH_RT_OP_cbrt;
  case TH_HLO_CEIL: return TH_RT_OP_ceil;
  case TH_HLO_CLAMP: return TH_RT_OP_clamp;
  case TH_HLO_COSINE: return TH_RT_OP_cosine;
  case TH_HLO_COUNT_LEADING_ZEROS: return TH_RT_OP_count_leading_zeros;
  case TH_HLO_DIVIDE: return TH_RT_OP_divide;
  case TH_HLO_EXP2: return TH_RT_OP_exp2;
  case TH_HLO_EXPONENTIAL: return TH_RT_OP_exponential;
  case TH_HLO_EXPONENTIAL_MINUS_ONE: return TH_RT_OP_exponential_minus_one;
  case TH_HLO_FLOOR: return TH_RT_OP_floor;
  case TH_HLO_FMA: return TH_RT_OP_fma;
  case TH_HLO_IS_FINITE: return TH_RT_OP_is_finite;
  case TH_HLO_LOG: return TH_RT_OP_log;
  case TH_HLO_LOG2: return TH_RT_OP_log2;
  case TH_HLO_LOG_PLUS_ONE: return TH_RT_OP_log_plus_one;
  case TH_HLO_LOGISTIC: return TH_RT_OP_logistic;
  case TH_HLO_MAXIMUM: return TH_RT_OP_maximum;
  case TH_HLO_MINIMUM: return TH_RT_OP_minimum;
  case TH_HLO_MULTIPLY: return TH_RT_OP_multiply;
  case TH_HLO_NEGATE: return TH_RT_OP_negate;
  case TH_HLO_NOT: return TH_RT_OP_not;
  case TH_HLO_OR: return TH_RT_OP_or;
  case TH_HLO_POPCNT: return TH_RT_OP_popcnt;
  case TH_HLO_POWER: return TH_RT_OP_power;
  case TH_HLO_REMAINDER: return TH_RT_OP_remainder;
  case TH_HLO_ROUND_NEAREST_AFZ: return TH_RT_OP_round_nearest_afz;
  case TH_HLO_ROUND_NEAREST_EVEN: return TH_RT_OP_round_nearest_even;
  case TH_HLO_RSQRT: return TH_RT_OP_rsqrt;
  case TH_HLO_SHIFT_LEFT: return TH_RT_OP_shift_left;
  case TH_HLO_SHIFT_RIGHT_ARITHMETIC: return TH_RT_OP_shift_right_arithmetic;
  case TH_HLO_SHIFT_RIGHT_LOGICAL: return TH_RT_OP_shift_right_logical;
  case TH_HLO_SIGN: return TH_RT_OP_sign;
  case TH_HLO_SINE: return TH_RT_OP_sine;
  case TH_HLO_SQRT: return TH_RT_OP_sqrt;
  case TH_HLO_SUBTRACT: return TH_RT_OP_subtract;
  case TH_HLO_TAN: return TH_RT_OP_tan;
  case TH_HLO_TANH: return TH_RT_OP_tanh;
  case TH_HLO_XOR: return TH_RT_OP_xor;
  case TH_CHLO_ACOS: return TH_RT_OP_acos;
  case TH_CHLO_ASIN: return TH_RT_OP_asin;
  case TH_CHLO_ATAN: return TH_RT_OP_atan;
  case TH_CHLO_ACOSH: return TH_RT_OP_acosh;
  case TH_CHLO_ASINH: return TH_RT_OP_asinh;
  case TH_CHLO_ATANH: return TH_RT_OP_atanh;
  case TH_CHLO_COSH: return TH_RT_OP_cosh;
  case TH_CHLO_ERF: return TH_RT_OP_erf;
  case TH_CHLO_ERFC: return TH_RT_OP_erfc;
  case TH_CHLO_LGAMMA: return TH_RT_OP_lgamma;
  case TH_CHLO_SINH: return TH_RT_OP_sinh;
  case TH_CHLO_TAN: return TH_RT_OP_tan;
  default: return TH_RT_NO_OP;
  }
}

static bool ignores_sign(int kind) {
  switch (kind) {
  case TH_HLO_ABS:
  case TH_HLO_CLAMP:
  case TH_HLO_DIVIDE:
  case TH_HLO_MAXIMUM:
  case TH_HLO_MINIMUM:
  case TH_HLO_POWER:
  case TH_HLO_REMAINDER:
  case TH_HLO_SIGN: return false;
  default: return true;
  }
}

typedef struct {
  th_rt_operation operation;
  th_rt_type type;
} typed_operation;

// Booleans are the bytes 0 and 1, on which some ops of bytes do the right thing.
static typed_operation typed_operation_of(int kind, th_type *element) {
  if (!th_type_is_int(element, 1) || kind == TH_HLO_NOT)
    return (typed_operation){operation_of(kind), type_of(element, ignores_sign(kind))};
  bool is_or = kind == TH_HLO_OR || kind == TH_HLO_ADD || kind == TH_HLO_MAXIMUM;
  bool is_and = kind == TH_HLO_AND || kind == TH_HLO_MULTIPLY || kind == TH_HLO_MINIMUM;
  return (typed_operation){is_or                ? TH_RT_OP_or
                           : is_and             ? TH_RT_OP_and
                           : kind == TH_HLO_XOR ? TH_RT_OP_xor
                                                : TH_RT_NO_OP,
                           TH_RT_TYPE_i8};
}

static void find_comparison(th_op *op, th_type *element, th_strip *strip) {
  static const th_rt_operation operations[] = {
      [TH_HLO_EQ] = TH_RT_OP_eq, [TH_HLO_NE] = TH_RT_OP_ne, [TH_HLO_GE] = TH_RT_OP_le,
      [TH_HLO_GT] = TH_RT_OP_lt, [TH_HLO_LE] = TH_RT_OP_le, [TH_HLO_LT] = TH_RT_OP_lt};
  th_hlo_direction direction = th_hlo_direction_of(op);
  th_rt_operation operation = operations[direction];
  th_rt_type type =
      th_type_is_int(element, 1) ? TH_RT_TYPE_i8 : type_of(element, direction <= TH_HLO_NE);
  if (th_hlo_comparison_type_of(op) == TH_HLO_COMPARE_TOTALORDER) {
    if (type != TH_RT_TYPE_f32)
      return;
    if (direction <= TH_HLO_NE)
      type = TH_RT_TYPE_i32;
    else
      operation = operation == TH_RT_OP_lt ? TH_RT_OP_lt_total : TH_RT_OP_le_total;
  }
  strip->primitive = th_rt_find_strip(operation, type);
  if (strip->primitive && (direction == TH_HLO_GE || direction == TH_HLO_GT)) {
    strip->operands[0] = th_op_operand(op, 1);
    strip->operands[1] = th_op_operand(op, 0);
  }
}

static const th_rt_kernel *find_conversion(th_type *from, th_type *to) {
  bool between_integers =
      th_type_kind(from) == TH_TYPE_INTEGER && th_type_kind(to) == TH_TYPE_INTEGER;
  bool extends = th_type_width(from) < th_type_width(to);
  th_rt_type target = type_of(to, between_integers);
  const th_rt_kernel *found =
      th_rt_find_conversion(type_of(from, between_integers && !extends), target);
  return !found && th_type_is_int(from, 1) ? th_rt_find_conversion(TH_RT_TYPE_u8, target) : found;
}

static bool keeps_bits(th_op *op, th_type *from, th_type *to) {
  bool between_integers =
      th_type_kind(from) == TH_TYPE_INTEGER && th_type_kind(to) == TH_TYPE_INTEGER;
  return th_op_kind(op) == TH_HLO_BITCAST_CONVERT ||
         (th_op_kind(op) == TH_HLO_CONVERT &&
          (from == to || (between_integers && th_type_width(from) == th_type_width(to))));
}

th_strip th_strip_for(th_op *op) {
  static const th_rt_type widths[] = {[1] = TH_RT_TYPE_b8,
                                      [2] = TH_RT_TYPE_b16,
                                      [4] = TH_RT_TYPE_b32,
                                      [8] = TH_RT_TYPE_b64,
                                      [16] = TH_RT_TYPE_b128};
  th_type *from = th_type_element(th_op_operand_type(op, 0));
  th_type *to = th_type_element(th_op_result_type(op, 0));
  int kind = th_op_kind(op);
  th_strip strip = {.operand_count = op->operand_count};
  memcpy(strip.operands, op->operands, sizeof *op->operands * op->operand_count);
  if (keeps_bits(op, from, to) || ((kind == TH_HLO_REAL || kind == TH_HLO_IMAG) && from != to)) {
    strip.primitive = th_copy_primitive(to);
  } else if (kind == TH_HLO_COMPLEX) {
    strip.primitive = th_rt_find_strip(TH_RT_OP_complex, type_of(from, false));
    strip.primitive = strip.primitive ? strip.primitive : th_copy_primitive(from);
  } else if (kind == TH_HLO_COMPARE) {
    find_comparison(op, from, &strip);
  } else if (kind == TH_HLO_CONVERT) {
    strip.primitive = find_conversion(from, to);
  } else if (kind == TH_HLO_SELECT) {
    strip.primitive = th_rt_find_strip(TH_RT_OP_select, widths[th_type_size(to)]);
  } else {
    typed_operation wanted = typed_operation_of(kind, from);
    strip.primitive = th_rt_find_strip(wanted.operation, wanted.type);
  }
  return strip;
}

bool th_primitive_beats_compiler(th_op *op) {
  return th_op_kind(op) == TH_HLO_FMA ||
         (th_op_kind(op) == TH_HLO_CONVERT &&
          (th_type_is_float(th_value_element(op->operands[0]), TH_F16) ||
           th_type_is_float(th_value_element(op->results[0]), TH_F16)));
}

bool th_takes_few_instructions(th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_HLO_DIVIDE)
    return th_type_kind(th_value_element(op->results[0])) == TH_TYPE_FLOAT;
  return kind == TH_HLO_SQRT || (th_primitive_cycles(op) == CHEAP && kind != TH_HLO_POPCNT &&
                                 kind != TH_HLO_COUNT_LEADING_ZEROS);
}

const th_rt_kernel *th_reduction_primitive(th_op *reduce, th_rt_operation direction) {
  th_type *element = th_type_element(th_op_operand_type(reduce, 0));
  int kind = th_hlo_region_kind(th_block_region(th_op_body(reduce, 0)));
  if (!kind || element != th_type_element(th_op_result_type(reduce, 0)))
    return NULL;
  typed_operation wanted = typed_operation_of(kind, element);
  return th_rt_find_pair(direction, wanted.operation, wanted.type);
}

bool th_reduction_has_primitive(th_op *reduce) {
  return th_op_results(reduce).count == 1 && th_reduction_primitive(reduce, TH_RT_OP_reduce_rows);
}

int th_primitive_cycles(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_CHLO_NEXT_AFTER:
  case TH_HLO_DIVIDE:
  case TH_HLO_RSQRT:
  case TH_HLO_SQRT: return 5;
  case TH_HLO_COSINE:
  case TH_HLO_EXP2:
  case TH_HLO_EXPONENTIAL:
  case TH_HLO_EXPONENTIAL_MINUS_ONE:
  case TH_HLO_LOG:
  case TH_HLO_LOG2:
  case TH_HLO_LOG_PLUS_ONE:
  case TH_HLO_LOGISTIC:
  case TH_HLO_SINE:
  case TH_HLO_TANH:
  case TH_CHLO_ERF: return 12;
  case TH_HLO_ATAN2:
  case TH_HLO_CBRT:
  case TH_HLO_POWER:
  case TH_HLO_REMAINDER:
  case TH_HLO_TAN: return 100;
  default: return th_hlo_is_hlo(th_op_kind(op)) ? CHEAP : 100;
  }
}
